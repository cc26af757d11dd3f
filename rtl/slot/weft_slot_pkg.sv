// What the parts of a slot region share.
package weft_slot_pkg;
  import weft_protocol_pkg::*;
  import weft_pkg::*;

  typedef logic [4:0] cause_t;
  localparam cause_t NoCause = cause_t'(CAUSE_NONE);

  typedef enum logic [1:0] {
    ProtocolHandshake,  // ap_ctrl_hs
    ProtocolChain,      // ap_ctrl_chain: done holds until continue
    ProtocolNone        // ap_ctrl_none and user_managed: a call only writes registers
  } protocol_e;

  // What each of a kernel's ports tells its slot.
  typedef struct packed {
    cause_t cause;  // of a fault; it stands until the kernel is reset
    cause_t blocked_by;  // what to blame if nothing moves again
    logic strayed;  // it has just dropped a stray write, which a lenient window allows
    logic moved;  // in the last cycle
    logic unfinished;  // it still has something for memory
    logic reading;  // it has read bursts that have passed the firewall, and that memory has not been asked for
    logic writing;  // it has writes that have passed the firewall, and that it has not answered
  } port_status_t;

  localparam port_status_t WriteIsOpen = '{blocked_by: cause_t'(CAUSE_WRITE_OPEN), unfinished: 1'b1, default: '0};

  // What each slot tells the region of the course of its calls.
  typedef struct packed {
    logic starts;
    logic running;
    logic reporting;
    logic overrun;
    logic listening;  // its kernel is out of reset
    logic resets_group;  // all slots that streams link it to must reset their kernels now
    logic busy;  // its control changes within a few cycles, even if nothing stirs it
  } slot_status_t;

  // The REPORT words, with the cycle in the place of the age.
  typedef struct packed {
    cycle_t cycle;
    logic [63:0] address;
    word_t cause;
  } failure_t;

  // What the host asks of a slot. An access stands until it is answered, and the other two last a cycle.
  typedef struct packed {
    logic accesses;
    logic resets;
    logic takes_failure;
  } host_order_t;

  typedef struct packed {
    logic  writes;
    word_t offset, value;
  } host_access_t;

  typedef struct packed {
    logic  valid, refused;
    word_t value;
  } host_answer_t;

  // Counts a slot's calls, of which a few may overlap.
  localparam int ChainedCalls = 4;
  typedef logic [$clog2(ChainedCalls):0] call_count_t;

  // The record's word, for a fault in a packet that started in that cycle.
  function automatic word_t report_word(failure_t failure, cycle_t start, record_index_t index);
    cycle_t age = failure.cycle - start;
    case (32'(index))
      REPORT_CAUSE: return failure.cause;
      REPORT_ADDRESS: return failure.address[31:0];
      REPORT_ADDRESS + 1: return failure.address[63:32];
      REPORT_AGE: return age[31:0];
      REPORT_AGE + 1: return age[63:32];
      default: return '0;
    endcase
  endfunction

  // What a kernel offers on an AXI address channel, less the id, whose width is the kernel's choice.
  typedef struct packed {
    logic [1:0]  burst;
    logic [2:0]  size;
    logic [7:0]  len;
    logic [63:0] addr;
  } kernel_burst_t;

  // One that has passed the firewall. The address is a multiple of the beat's size.
  typedef struct packed {
    logic [2:0] size;
    logic [7:0] length;
    word_t address;
  } burst_t;

  // A stall for each of a port's channels. No two ports of a slot get the same ones.
  // `holds` stalls the address channels.
  function automatic logic [4:0] stalls_of(word_t stalls, logic holds, int port);
    logic [63:0] twice = {2{stalls}};
    return twice[5*port%32+:5] | {2'b0, holds, 1'b0, holds};
  endfunction
endpackage

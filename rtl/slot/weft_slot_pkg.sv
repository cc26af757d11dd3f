// What the parts of a slot region share.
package weft_slot_pkg;
  import weft_protocol_pkg::*;
  import weft_pkg::*;

  typedef logic [4:0] cause_t;
  localparam cause_t NoCause = cause_t'(CAUSE_NONE);

  typedef enum logic [1:0] {
    ProtocolHandshake,  // ap_ctrl_hs
    ProtocolChain,      // ap_ctrl_chain: done holds until continue
    ProtocolNone        // ap_ctrl_none: free-running
  } protocol_e;

  // What each of a kernel's ports tells its slot.
  typedef struct packed {
    cause_t cause;  // of a fault; it stands until the kernel is reset
    cause_t blocked_by;  // what to blame if nothing moves again
    logic strayed;  // it has just dropped a stray write, which a lenient window allows
    logic moved;  // in the last cycle
    logic unfinished;  // it still has something for memory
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
  function automatic logic [4:0] stalls_of(word_t stalls, int port);
    logic [63:0] twice = {2{stalls}};
    return twice[5*port%32+:5];
  endfunction
endpackage

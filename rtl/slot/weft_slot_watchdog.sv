// Finds the first thing that goes wrong with a slot's kernel, and keeps it until the kernel is reset.
module weft_slot_watchdog
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int Ports = 1,
    parameter bit HasStreams = 1
) (
    input  logic  clk_i,
    output logic  awake_o,
    input  logic  rst_i,
    input  logic  enable_i,  // high for the length of a call
    input  logic  clk_body_i,
    input  body_t body_i,

    input port_status_t ports_i     [Ports],
    input logic [63:0]  addresses_i [Ports],
    input logic [Ports-1:0] writes_offered_i,
    input logic         halt_i,
    input logic         bus_error_i,
    input logic         control_silent_i,
    input logic         control_refused_i,
    input logic         kernel_done_i,
    input logic         anything_moved_i,
    input logic         any_unhindered_i,

    output logic        moved_o,
    output logic        unhindered_o,
    output cycle_t      age_o,
    output cause_t      cause_o,
    output logic [ 7:0] port_o,
    // Of the fault; with none, that of the call's first stray write that was dropped, or 0. After a halt it is the
    // cause that held the kernel up, if any, since a simulator also halts a call that it has found to hang.
    output logic [63:0] address_o
);
  typedef struct packed {
    logic [7:0] port;
    cause_t cause;
  } blockage_t;

  cycle_t max_cycles_q;
  word_t idle_q, stuck_q;
  // A limit of 0 is none, so it gets an upper bit that no count reaches.
  logic [32:0] idle_cycles_q, deadlock_cycles_q;

  logic has_news;
  always_comb begin
    {moved_o, has_news} = {1'b0, halt_i};
    for (int i = 0; i < Ports; i++) begin
      moved_o |= ports_i[i].moved;
      has_news |= ports_i[i].strayed || ports_i[i].cause != NoCause;
    end
  end

  // The causes of a blockage are numbered from the most telling on.
  function automatic blockage_t blockage();
    blockage_t found = '0;
    for (int i = 0; i < Ports; i++) begin
      /* verilator lint_off UNUSEDSIGNAL */  // It reads two fields.
      port_status_t port = ports_i[i] | (writes_offered_i[i] ? WriteIsOpen : '0);
      /* verilator lint_on UNUSEDSIGNAL */
      if (port.blocked_by != NoCause && (found.cause == NoCause || port.blocked_by < found.cause)
          && (!kernel_done_i || port.unfinished))
        found = '{port: 8'(i), cause: port.blocked_by};
    end
    return found;
  endfunction

  function automatic cause_t cause_of_call(cause_t blocked_by);
    if (bus_error_i) return cause_t'(CAUSE_BUS);
    if (control_refused_i) return cause_t'(CAUSE_CONTROL_ERROR);
    // A kernel that has been still for half of its time is more likely held up than slow.
    if (age_o == max_cycles_q)
      return blocked_by != NoCause && 64'(idle_q) > age_o >> 1 ? blocked_by : cause_t'(CAUSE_CYCLE_LIMIT);
    if (33'(idle_q) == idle_cycles_q) return blocked_by != NoCause ? blocked_by : cause_t'(CAUSE_IDLE);
    return 33'(stuck_q) == deadlock_cycles_q ? blocked_by : NoCause;
  endfunction

  always_ff @(posedge clk_i) begin
    if (cause_o == NoCause) begin
      if (!enable_i) begin
        {address_o, port_o} <= '0;
      end else if (has_news || bus_error_i || control_refused_i || age_o == max_cycles_q
          || 33'(idle_q) == idle_cycles_q || 33'(stuck_q) == deadlock_cycles_q) begin
        automatic blockage_t blocked = blockage();
        if (control_silent_i) blocked.cause = cause_t'(CAUSE_CONTROL_SILENT);
        cause_o <= cause_of_call(blocked.cause);
        port_o  <= blocked.port;
        if (halt_i) address_o <= 64'(blocked.cause);
      end
      if (has_news) begin
        if (halt_i) cause_o <= cause_t'(CAUSE_HALTED);
        for (int i = 0; i < Ports; i++) if (ports_i[i].strayed && address_o == '0) address_o <= addresses_i[i];
        for (int i = Ports - 1; i >= 0; i--)
          if (ports_i[i].cause != NoCause) {cause_o, port_o, address_o} <= {ports_i[i].cause, 8'(i), addresses_i[i]};
      end
    end
    if (rst_i) cause_o <= NoCause;

    unhindered_o <= enable_i && !control_silent_i && !kernel_done_i;
    // A kernel with an idle limit is not Weft's own, and may hold its ready high all through a long computation.
    if (HasStreams && idle_cycles_q[32]) begin
      automatic cause_t blocked_by = cause_t'(blockage());
      if (blocked_by == cause_t'(CAUSE_STREAM_FULL) || blocked_by == cause_t'(CAUSE_STREAM_EMPTY))
        unhindered_o <= 1'b0;
    end

    if (enable_i) begin
      age_o   <= age_o + 1'b1;
      idle_q  <= anything_moved_i ? '0 : idle_q + 1'b1;
      stuck_q <= anything_moved_i || any_unhindered_i ? '0 : stuck_q + 1'b1;
    end else begin
      {age_o, idle_q, stuck_q} <= '0;
    end
  end

  always_ff @(posedge clk_body_i) begin
    if (body_i.valid) begin
      case (32'(body_i.index))
        CALL_MAX_CYCLES_LO: max_cycles_q[31:0] <= body_i.word;
        CALL_MAX_CYCLES_HI: max_cycles_q[63:32] <= body_i.word;
        CALL_IDLE_CYCLES: idle_cycles_q <= {body_i.word == '0, body_i.word};
        CALL_DEADLOCK_CYCLES: deadlock_cycles_q <= {body_i.word == '0, body_i.word};
        default: ;
      endcase
    end
  end

  assign awake_o = enable_i || has_news;
endmodule

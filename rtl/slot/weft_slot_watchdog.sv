// Finds the first thing that goes wrong with a slot's kernel, and keeps it until the kernel is reset.
module weft_slot_watchdog
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int Ports = 1
) (
    input logic  clk_i,
    input logic  rst_i,
    input logic  enable_i,  // high for the length of a call
    input body_t body_i,

    input port_status_t ports_i     [Ports],
    input logic [63:0]  addresses_i [Ports],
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
    // Of the fault; with none, that of the call's first stray write that was dropped, or 0.
    output logic [63:0] address_o
);
  cycle_t max_cycles_q;
  word_t idle_cycles_q, deadlock_cycles_q, idle_q, stuck_q;

  always_ff @(posedge clk_i) begin
    automatic cause_t blocked_by = NoCause, cause = NoCause;
    automatic logic [7:0] blocked_port = '0, port = '0;
    automatic logic moved = 1'b0, on_stream = 1'b0;

    if (body_i.valid) begin
      case (32'(body_i.index))
        CALL_MAX_CYCLES_LO: max_cycles_q[31:0] <= body_i.word;
        CALL_MAX_CYCLES_HI: max_cycles_q[63:32] <= body_i.word;
        CALL_IDLE_CYCLES: idle_cycles_q <= body_i.word;
        CALL_DEADLOCK_CYCLES: deadlock_cycles_q <= body_i.word;
        default: ;
      endcase
    end

    // The causes of a blockage are numbered from the most telling on.
    for (int i = 0; i < Ports; i++) begin
      moved |= ports_i[i].moved;
      if (ports_i[i].blocked_by != NoCause && (blocked_by == NoCause || ports_i[i].blocked_by < blocked_by)
          && (!kernel_done_i || ports_i[i].unfinished)) begin
        blocked_by = ports_i[i].blocked_by;
        blocked_port = 8'(i);
      end
    end
    on_stream = blocked_by == cause_t'(CAUSE_STREAM_FULL) || blocked_by == cause_t'(CAUSE_STREAM_EMPTY);
    if (control_silent_i) blocked_by = cause_t'(CAUSE_CONTROL_SILENT);
    moved_o <= moved;
    unhindered_o <= enable_i && !(on_stream || control_silent_i || kernel_done_i);

    age_o   <= enable_i ? age_o + 1'b1 : '0;
    idle_q  <= enable_i && !anything_moved_i ? idle_q + 1'b1 : '0;
    stuck_q <= enable_i && !anything_moved_i && !any_unhindered_i ? stuck_q + 1'b1 : '0;
    if (enable_i) begin
      port = blocked_port;
      if (deadlock_cycles_q != '0 && stuck_q == deadlock_cycles_q) cause = blocked_by;
      if (idle_cycles_q != '0 && idle_q == idle_cycles_q)
        cause = blocked_by != NoCause ? blocked_by : cause_t'(CAUSE_IDLE);
      // A kernel that has been still for half of its time is more likely held up than slow.
      if (age_o == max_cycles_q)
        cause = blocked_by != NoCause && 64'(idle_q) > age_o >> 1 ? blocked_by : cause_t'(CAUSE_CYCLE_LIMIT);
      if (control_refused_i) cause = cause_t'(CAUSE_CONTROL_ERROR);
      if (bus_error_i) cause = cause_t'(CAUSE_BUS);
    end
    if (halt_i) cause = cause_t'(CAUSE_HALTED);

    if (cause_o == NoCause) begin
      if (!enable_i) address_o <= '0;
      for (int i = 0; i < Ports; i++) if (ports_i[i].strayed && address_o == '0) address_o <= addresses_i[i];
      for (int i = Ports - 1; i >= 0; i--) begin
        if (ports_i[i].cause != NoCause) begin
          cause = ports_i[i].cause;
          port  = 8'(i);
          address_o <= addresses_i[i];
        end
      end
      cause_o <= cause;
      port_o  <= port;
    end
    if (rst_i) cause_o <= NoCause;
  end
endmodule

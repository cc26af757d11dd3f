// Feeds a core's input stream from a buffer. The data goes straight from the bus to the core.
module weft_core_source
  import weft_core_pkg::*;
#(
    parameter int Bits = 32
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        start_i,
    input  logic        stop_i,     // the call ends early, and the beats that are on their way are dropped
    input  logic        pause_i,    // offer no new beat
    input  logic [63:0] address_i,
    input  logic [31:0] count_i,
    output logic        busy_o,
    output logic [31:0] moved_o,
    output logic        valid_o,
    input  logic        ready_i,
    output logic        last_o,
    output logic        arvalid_o,
    input  logic        arready_i,
    output logic [63:0] araddr_o,
    output logic [ 7:0] arlen_o,
    input  logic        rvalid_i,
    output logic        rready_o
);
  localparam int Beats = burst_beats(Bits), Shift = $clog2(Bits / 8);

  logic [31:0] asked_q, arrived_q;
  logic stopped_q, paused_q;

  assign valid_o  = rvalid_i && !stopped_q && !paused_q;
  assign rready_o = (ready_i && !paused_q) || stopped_q;
  assign last_o   = arrived_q + 1'b1 == count_i;

  always_ff @(posedge clk_i) begin
    if (busy_o) begin
      automatic logic asks = asked_q != count_i && !stopped_q;
      if (arready_i) arvalid_o <= 1'b0;
      if (asks && !arvalid_o) begin
        automatic logic [63:0] address = address_i + (64'(asked_q) << Shift);
        automatic logic [31:0] beats = Beats - (address[31:0] >> Shift) % Beats;
        if (beats > count_i - asked_q) beats = count_i - asked_q;
        {arvalid_o, araddr_o, arlen_o} <= {1'b1, address, 8'(beats - 1)};
        asked_q <= asked_q + beats;
      end
      if (rvalid_i && rready_o) arrived_q <= arrived_q + 1'b1;
      if (valid_o && ready_i) moved_o <= moved_o + 1'b1;
      if (!valid_o || ready_i) paused_q <= pause_i;
      if (stop_i) stopped_q <= 1'b1;
      if (!asks && arrived_q == asked_q) busy_o <= 1'b0;
    end
    if (start_i || rst_i) begin
      {asked_q, arrived_q, moved_o, stopped_q, paused_q, arvalid_o} <= '0;
      busy_o <= !rst_i;
    end
  end
endmodule

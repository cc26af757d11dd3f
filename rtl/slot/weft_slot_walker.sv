// Queues bursts, and walks through each in steps: a step is a beat, or a line of a beat that is wider.
module weft_slot_walker
  import weft_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int DataBits = 32,
    parameter int IdBits = 1,
    parameter int Depth = 128
) (
    input logic clk_i,
    input logic rst_i,

    input  logic              push_i,
    input  burst_t            burst_i,
    input  logic [IdBits-1:0] id_i,
    output logic              has_room_o,  // for all that can be on its way through the firewall
    output logic              empty_o,

    output logic              valid_o,
    output word_t             address_o,
    output logic [IdBits-1:0] id_o,
    output logic              ends_beat_o,
    output logic              ends_line_o,
    output logic              ends_burst_o,
    input  logic              step_i
);
  localparam int Slack = 8;
  localparam bit HasWideBeats = DataBits > $bits(line_t);

  // Within a page, as no burst leaves its own.
  typedef logic [11:0] offset_t;

  burst_t burst;
  logic [$clog2(Depth):0] backlog;
  offset_t walked_q, here, stride, next;
  logic [7:0] beat_q;

  assign has_room_o = 32'(backlog) < Depth - Slack;
  assign empty_o = !valid_o && backlog == '0;

  assign here = burst.address[11:0] + walked_q;
  assign stride = offset_t'(1) << (HasWideBeats && 32'(burst.size) > LineShift ? LineShift : 32'(burst.size));
  assign next = here + stride;
  assign address_o = {burst.address[31:12], here};
  assign ends_beat_o = !HasWideBeats || (next & ~(offset_t'('1) << burst.size)) == '0;
  assign ends_burst_o = ends_beat_o && beat_q == burst.length;
  assign ends_line_o = ends_burst_o || next[LineShift-1:0] == '0;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      walked_q <= walked_q + stride;
      beat_q   <= beat_q + 8'(ends_beat_o);
    end
    if (rst_i || (step_i && ends_burst_o)) begin
      walked_q <= '0;
      beat_q   <= '0;
    end
  end

  weft_fifo #(
      .Width(IdBits + $bits(burst_t)),
      .Depth(Depth)
  ) u_bursts (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i({id_i, burst_i}),
      .pop_i(step_i && ends_burst_o),
      .valid_o,
      .data_o({id_o, burst}),
      .backlog_o(backlog)
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    BeatFitsTheBus : assert (push_i -> 8 << burst_i.size <= DataBits);
    BurstIsAligned : assert (push_i -> (burst_i.address & ~('1 << burst_i.size)) == '0);
    BurstStaysInItsPage :
    assert (push_i -> (burst_i.address & PageMask) + (32'(burst_i.length) << burst_i.size) <= PageMask);
    StepIsWithinABurst : assert (step_i -> valid_o);
  end
`endif
endmodule

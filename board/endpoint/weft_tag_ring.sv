// Hands out tags in order, lets their requests end in any order, and retires them in order again.
module weft_tag_ring
  import weft_pcie_pkg::*;
#(
    parameter int unsigned InfoBits = 1
) (
    input logic clk_i,
    input logic rst_i,

    output logic                free_o,
    output tag_t                tag_o,
    input  logic                take_i,
    input  logic                take_waits_i,  // a request goes out; otherwise the tag has already ended
    input  logic                take_fails_i,
    input  logic [InfoBits-1:0] info_i,

    output tag_set_t waiting_o,
    input  tag_set_t end_i,
    input  tag_set_t fail_i,

    output logic                oldest_ended_o,
    output tag_t                oldest_o,
    output logic                oldest_failed_o,
    output logic [InfoBits-1:0] oldest_info_o,
    input  logic                retire_i,
    output logic                empty_o
);
  logic [InfoBits-1:0] infos[Tags];
  logic [$bits(tag_t):0] taken_q;
  tag_set_t failed_q;

  assign free_o = !taken_q[$bits(tag_t)];
  assign empty_o = taken_q == '0;
  assign oldest_ended_o = !empty_o && !waiting_o[oldest_o];
  assign oldest_failed_o = failed_q[oldest_o];
  assign oldest_info_o = infos[oldest_o];

  always_ff @(posedge clk_i) begin
    waiting_o <= waiting_o & ~end_i;
    failed_q  <= failed_q | (waiting_o & fail_i);
    if (take_i) begin
      infos[tag_o] <= info_i;
      waiting_o[tag_o] <= take_waits_i;
      failed_q[tag_o] <= take_fails_i;
      tag_o <= tag_o + 1'b1;
    end
    if (retire_i) oldest_o <= oldest_o + 1'b1;
    if (take_i != retire_i) taken_q <= take_i ? taken_q + 1'b1 : taken_q - 1'b1;
    if (rst_i) {waiting_o, tag_o, oldest_o, taken_q} <= '0;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    TakesOnlyAFreeTag : assert (take_i -> free_o && !waiting_o[tag_o]);
    RetiresOnlyAnEndedTag : assert (retire_i -> oldest_ended_o);
    CountMatchesThePointers : assert (tag_t'(taken_q) == tag_t'(tag_o - oldest_o) && 32'(taken_q) <= Tags);
    OnlyTakenTagsWait : assert ($countones(waiting_o) <= 32'(taken_q));
  end
`endif
endmodule

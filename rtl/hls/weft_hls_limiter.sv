// Counts the tokens in a stretch of a pipeline, so that its entrance can keep them to Most.
module weft_hls_limiter #(
    parameter int Most = 1
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic enters_i,
    input  logic leaves_i,
    output logic room_o
);
  typedef logic [$clog2(Most+1)-1:0] count_t;

  count_t inside_q;

  assign room_o = inside_q != count_t'(Most);

  always_ff @(posedge clk_i) inside_q <= rst_i ? '0 : inside_q + count_t'(enters_i) - count_t'(leaves_i);
endmodule

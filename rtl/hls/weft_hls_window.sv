// Lets a token into a hyperblock only when none inside has the same low bits. Those bits can then index
// the tables that only this hyperblock uses, which makes them much smaller.
module weft_hls_window #(
    parameter int TokenBits  = 8,
    parameter int WindowBits = 6
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  valid_i,
    input  logic [ TokenBits-1:0] token_i,
    input  logic                  leaves_i,
    input  logic [WindowBits-1:0] leaving_i,
    output logic                  valid_o,
    output logic [ TokenBits-1:0] token_o
);
  logic waiting, enters;
  logic [TokenBits-1:0] oldest;
  logic [2**WindowBits-1:0] inside_q;

  weft_hls_queue #(
      .Width(TokenBits),
      .Depth(2 ** TokenBits)
  ) tokens (
      .clk_i,
      .rst_i,
      .push_i (valid_i),
      .data_i (token_i),
      .pop_i  (enters),
      .valid_o(waiting),
      .data_o (oldest)
  );

  assign enters = waiting && !inside_q[oldest[WindowBits-1:0]];

  always_ff @(posedge clk_i) begin
    valid_o <= enters && !rst_i;
    token_o <= oldest;
    if (leaves_i) inside_q[leaving_i] <= 1'b0;
    if (enters) inside_q[oldest[WindowBits-1:0]] <= 1'b1;
    if (rst_i) inside_q <= '0;
  end
endmodule

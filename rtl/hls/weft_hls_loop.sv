// The head of a loop that many work-items share. A token that comes round again goes first, and new
// ones fill the gaps.
module weft_hls_loop #(
    parameter int TokenBits = 7
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 valid_i,
    input  logic [TokenBits-1:0] token_i,
    input  logic                 admits_i,
    input  logic                 again_i,
    input  logic [TokenBits-1:0] again_token_i,
    output logic                 enters_o,
    output logic                 valid_o,
    output logic [TokenBits-1:0] token_o,
    output logic                 first_o
);
  logic waiting;
  logic [TokenBits-1:0] newcomer;

  assign enters_o = waiting && admits_i && !again_i;

  weft_hls_queue #(
      .Width(TokenBits),
      .Depth(2 ** TokenBits)
  ) newcomers (
      .clk_i,
      .rst_i,
      .push_i (valid_i),
      .data_i (token_i),
      .pop_i  (enters_o),
      .valid_o(waiting),
      .data_o (newcomer)
  );

  always_ff @(posedge clk_i) begin
    valid_o <= (again_i || enters_o) && !rst_i;
    token_o <= again_i ? again_token_i : newcomer;
    first_o <= !again_i;
  end
endmodule

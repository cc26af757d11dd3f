// Lets several requests share a memory. When it chooses one, the lanes load their requests, which then
// stand until the memory is ready. The memory returns the tag with its answer, in order.
module weft_hls_port
  import weft_pkg::*;
#(
    parameter int TokenBits = 7,
    parameter int Requests  = 2,
    parameter int IndexBits = 1
) (
    input  logic                           clk_i,
    input  logic                           rst_i,
    input  logic [           Requests-1:0] requests_i,
    input  logic [          TokenBits-1:0] tokens_i  [Requests],
    output logic                           chooses_o,
    output logic [          IndexBits-1:0] choice_o,
    output logic [          TokenBits-1:0] token_o,
    output logic                           valid_o,
    output logic [IndexBits+TokenBits-1:0] tag_o,
    input  logic                           ready_i
);
  logic [Requests-1:0] unused_grant;
  logic [index_bits(Requests)-1:0] choice;

  assign chooses_o = requests_i != '0 && (!valid_o || ready_i);

  weft_round_robin #(
      .Count(Requests)
  ) arbiter (
      .clk_i,
      .rst_i,
      .requests_i,
      .advance_i(chooses_o),
      .grant_o(unused_grant),
      .index_o(choice)
  );

  assign choice_o = IndexBits'(choice);
  assign token_o = tokens_i[choice];

  always_ff @(posedge clk_i) begin
    valid_o <= (chooses_o || (valid_o && !ready_i)) && !rst_i;
    if (chooses_o) tag_o <= {choice_o, token_o};
  end
endmodule

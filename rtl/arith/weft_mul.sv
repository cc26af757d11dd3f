// Integer multiplication: the low or the high word of a 32 by 32 bit product, to which a word may be added.
module weft_mul
  import weft_arith_pkg::*;
#(
    parameter int Lanes = 8
) (
    input  logic                      clk_i,
    input  logic                      rst_i,
    input  logic                      valid_i,
    input  mul_op_e                   op_i,
    input  logic    [Lanes-1:0][31:0] a_i,
    input  logic    [Lanes-1:0][31:0] b_i,
    input  logic    [Lanes-1:0][31:0] c_i,
    output logic    [Lanes-1:0][31:0] result_o
);

  // A register's number is the stage that writes it.
  logic [MulLatency-1:1] valid_q;
  logic [1:0] op1_q;
  logic high2_q;
  logic [Lanes-1:0][31:0] a1_q, b1_q, c1_q, c2_q;
  logic [Lanes-1:0][63:0] product2_q;

  // Signs do not matter to the low word, which is by far the most used.
  function automatic logic [63:0] product(logic [1:0] op, logic [31:0] a, logic [31:0] b);
    logic a_negative = 1'b0, b_negative = 1'b0;
    if (op != MulLow[1:0] && op != MulHighUnsigned[1:0]) begin
      a_negative = a[31];
      b_negative = b[31] && op == MulHigh[1:0];
    end
    return signed'({{32{a_negative}}, a}) * signed'({{32{b_negative}}, b});
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_q[2]) begin
      for (int l = 0; l < Lanes; l++) result_o[l] <= 32'(product2_q[l] + 64'(c2_q[l]) >> {high2_q, 5'b0});
    end
    if (valid_q[1]) begin
      for (int l = 0; l < Lanes; l++) product2_q[l] <= product(op1_q, a1_q[l], b1_q[l]);
      c2_q <= c1_q;
      high2_q <= op1_q != MulLow[1:0];
    end
    if (valid_i) begin
      a1_q  <= a_i;
      b1_q  <= b_i;
      if (op_i >= MulAddLow) c1_q <= c_i;
      else c1_q <= '0;
      op1_q <= op_i[1:0];
    end
    valid_q <= rst_i ? '0 : {valid_q[1], valid_i};
  end

endmodule

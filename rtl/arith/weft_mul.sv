// Integer multiplication: the low or the high word of a 32 by 32 bit product.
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
    output logic    [Lanes-1:0][31:0] result_o
);

  // A register's number is the stage that writes it.
  logic [MulLatency-1:1] valid_q;
  mul_op_e op1_q, op2_q;
  logic [Lanes-1:0][31:0] a1_q, b1_q;
  logic [Lanes-1:0][1:0][31:0] product2_q;

  // Signs do not matter to the low word, which is by far the most used.
  function automatic logic [63:0] product(mul_op_e op, logic [31:0] a, logic [31:0] b);
    logic a_negative = 1'b0, b_negative = 1'b0;
    if (op != MulLow) begin
      a_negative = a[31] && op != MulHighUnsigned;
      b_negative = b[31] && op == MulHigh;
    end
    return signed'({{32{a_negative}}, a}) * signed'({{32{b_negative}}, b});
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_q[2]) begin
      if (op2_q == MulLow) for (int l = 0; l < Lanes; l++) result_o[l] <= product2_q[l][0];
      else for (int l = 0; l < Lanes; l++) result_o[l] <= product2_q[l][1];
    end
    if (valid_q[1]) begin
      for (int l = 0; l < Lanes; l++) product2_q[l] <= product(op1_q, a1_q[l], b1_q[l]);
      op2_q <= op1_q;
    end
    if (valid_i) begin
      a1_q  <= a_i;
      b1_q  <= b_i;
      op1_q <= op_i;
    end
    valid_q <= rst_i ? '0 : {valid_q[1], valid_i};
  end

endmodule

// All four operators in one model, with shared operands. The divider takes lane 0's.
module weft_arith_bench
  import weft_arith_pkg::*;
#(
    parameter int Lanes = 4
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic [      3:0]       valid_i,
    input  logic [      3:0]       op_i,
    input  logic [      2:0]       rounding_i,
    input  logic [      7:0]       tag_i,
    input  logic [Lanes-1:0][31:0] a_i,
    input  logic [Lanes-1:0][31:0] b_i,
    input  logic [Lanes-1:0][31:0] c_i,
    output logic [Lanes-1:0][31:0] fma_o,
    output logic [Lanes-1:0][31:0] mul_o,
    output logic [Lanes-1:0][31:0] float_misc_o,
    output logic [     31:0]       divider_o,
    output logic                   valid_o,
    output logic [      7:0]       tag_o,
    output logic [      3:0][ 7:0] latencies_o
);

  assign latencies_o = {8'(DividerLatency), 8'(FloatMiscLatency), 8'(MulLatency), 8'(FmaLatency)};

  weft_fma #(
      .Lanes(Lanes)
  ) u_fma (
      .valid_i (valid_i[0]),
      .op_i    (fma_op_e'(op_i[2:0])),
      .result_o(fma_o),
      .*
  );

  weft_mul #(
      .Lanes(Lanes)
  ) u_mul (
      .valid_i (valid_i[1]),
      .op_i    (mul_op_e'(op_i[1:0])),
      .result_o(mul_o),
      .*
  );

  weft_float_misc #(
      .Lanes(Lanes)
  ) u_float_misc (
      .valid_i (valid_i[2]),
      .op_i    (float_op_e'(op_i)),
      .result_o(float_misc_o),
      .*
  );

  weft_divider #(
      .TagBits(8)
  ) u_divider (
      .valid_i (valid_i[3]),
      .op_i    (div_op_e'(op_i[2:0])),
      .a_i     (a_i[0]),
      .b_i     (b_i[0]),
      .result_o(divider_o),
      .*
  );

endmodule

// All the operations in double precision. Quotients and roots pass both halves, so their latency is longer. No other
// operation may start so that its result would come in the same cycle as one of theirs.
module weft_double
  import weft_arith_pkg::*;
  import weft_double_pkg::*;
#(
    parameter int TagBits = 8
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  logic                     valid_i,
    input  double_op_e               op_i,
    input  logic       [        2:0] rounding_i,  // for conversions
    // For sums, products and quotients: which of a, b and c, from bit 0 up, are floats. In DoubleFma, a may be one only
    // if a factor is too, as a denormal float and a product of 106 bits would not both fit the window.
    input  logic       [        2:0] floats_i,
    input  long_t                    a_i,
    input  long_t                    b_i,
    input  long_t                    c_i,
    input  logic       [TagBits-1:0] tag_i,
    output logic                     valid_o,
    output long_t                    result_o,
    output logic       [TagBits-1:0] tag_o
);
  logic quotient_valid;
  long_t quotient;
  unrounded_t unrounded;
  logic [TagBits-1:0] quotient_tag;

  weft_double_divider #(
      .TagBits(TagBits)
  ) u_divider (
      .clk_i,
      .rst_i,
      .valid_i(valid_i && double_divides(op_i)),
      .root_i(op_i == DoubleSqrt),
      .floats_i(floats_i[1:0]),
      .a_i,
      .b_i,
      .tag_i,
      .valid_o(quotient_valid),
      .significand_o(quotient),
      .unrounded_o(unrounded),
      .tag_o(quotient_tag)
  );

  weft_double_fma #(
      .TagBits(TagBits)
  ) u_fma (
      .clk_i,
      .rst_i,
      .valid_i(valid_i && !double_divides(op_i)),
      .op_i,
      .rounding_i,
      .floats_i,
      .a_i,
      .b_i,
      .c_i,
      .tag_i,
      .quotient_valid_i(quotient_valid),
      .quotient_i(quotient),
      .unrounded_i(unrounded),
      .quotient_tag_i(quotient_tag),
      .valid_o,
      .result_o,
      .tag_o
  );
endmodule

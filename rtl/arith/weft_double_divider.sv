// The quotient a / b or the square root of a, in double precision, up to the rounding, which weft_double_fma does.
module weft_double_divider
  import weft_arith_pkg::*;
  import weft_float_pkg::*;
  import weft_double_pkg::*;
#(
    parameter int TagBits = 8
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  logic                     valid_i,
    input  logic                     root_i,
    input  logic       [        1:0] floats_i,
    input  long_t                    a_i,
    input  long_t                    b_i,
    input  logic       [TagBits-1:0] tag_i,
    output logic                     valid_o,
    output long_t                    significand_o,
    output unrounded_t               unrounded_o,
    output logic       [TagBits-1:0] tag_o
);
  typedef struct packed {
    logic [TagBits-1:0] tag;
    unrounded_t         result;
    logic               zero;
    logic               root;
  } info_t;

  // A register's number is the stage that writes it.
  logic [2:1] valid_q;
  logic valid14;
  long_t a1_q, b1_q, remainder2_q, divisor2_q, quotient14, remainder14, divisor14;
  logic [5:0] a_zeros1_q, b_zeros1_q;
  info_t info1_q, info2_q, info14;

  // Of the 53 bits of a significand; any number for zero.
  function automatic logic [5:0] significand_zeros(logic [62:0] x);
    if (x[62:52] != '0) return '0;
    if (x[51:21] != '0) return {1'b0, leading_zeros(32'(x[51:21]))};
    return {1'b1, leading_zeros({x[20:0], 11'b0})};
  endfunction

  // The next stage takes the leading zeros into the exponent, and halves a root's.
  task automatic accept();
    long_t a = spread_if(floats_i[0] && !root_i, a_i), b = spread_if(floats_i[1], b_i);
    wide_exponent_t bias = float_bias(floats_i[0]) - float_bias(floats_i[1]) + 13'd1022;
    unrounded_t result = '0;
    logic zero = double_is_zero(a);
    result.infinite = double_is_special(a);
    result.nan = double_is_nan(a);
    if (root_i) begin
      result.negative = a[63];
      result.nan |= a[63] && !zero;
      result.exponent = double_exponent(a) + 13'd1023;
    end else begin
      result.negative = a[63] ^ b[63];
      result.infinite |= double_is_zero(b);
      zero |= double_is_special(b);
      result.nan |= double_is_nan(b) || (result.infinite && zero);
      result.exponent = double_exponent(a) - double_exponent(b) + bias;
    end
    a1_q <= double_significand(a);
    b1_q <= double_significand(b);
    a_zeros1_q <= significand_zeros(a[62:0]);
    b_zeros1_q <= significand_zeros(b[62:0]);
    info1_q <= {tag_i, result, zero, root_i};
  endtask

  // A dividend goes to the top bit. A radicand stays one below it if that makes its exponent even.
  task automatic normalize();
    info_t info = info1_q;
    wide_exponent_t scale = info.result.exponent - 13'(a_zeros1_q);
    info.result.exponent = info.root ? scale >> 1 : scale + 13'(b_zeros1_q);
    remainder2_q <= 64'(54'(a1_q << 6'(a_zeros1_q + {5'b0, !info.root | scale[0]}))) << 10;
    divisor2_q <= 64'(53'(b1_q << b_zeros1_q)) << 1;
    info2_q <= info;
  endtask

  // The quotient has 54 or 55 bits, and the root 54.
  weft_long_division #(
      .Bits(54),
      .Digits(5),
      .Places({8'd40, 8'd29, 8'd18, 8'd7, 8'd0}),
      .DivisorZeros(1),
      .InfoBits($bits(info_t))
  ) u_division (
      .clk_i,
      .rst_i,
      .valid_i(valid_q[2]),
      .remainder_i(remainder2_q),
      .divisor_i(divisor2_q),
      .info_i(info2_q),
      .valid_o(valid14),
      .quotient_o(quotient14),
      .remainder_o(remainder14),
      .divisor_o(divisor14),
      .info_o(info14)
  );

  task automatic correct();
    long_t step = 64'(divisor14[54:0]) | 64'(info14.root);
    logic [54:0] quotient = quotient14[54:0] + 55'(remainder14 >= step);
    significand_o <= info14.zero ? '0 : 64'({quotient, (remainder14 != '0) & (remainder14 != step)});
    unrounded_o <= info14.result;
    tag_o <= info14.tag;
  endtask

  always_ff @(posedge clk_i) begin
    if (valid14) correct();
    if (valid_q[1]) normalize();
    if (valid_i) accept();
    valid_o <= valid14 && !rst_i;
    valid_q <= rst_i ? '0 : {valid_q[1], valid_i};
  end

  logic unused_bits;
  assign unused_bits = ^{quotient14[63:55], divisor14[63:55]};
endmodule

// The IEEE-754 double-precision format, and what the two halves of weft_double pass between them.
package weft_double_pkg;

  typedef logic [63:0] long_t;
  // Signed, with room for that of any product or quotient.
  typedef logic [12:0] wide_exponent_t;

  // verilator lint_off UNUSED
  // No operator needs every constant, and most functions read only some fields of a double.
  localparam long_t DoubleSign = 64'h8000_0000_0000_0000;
  localparam long_t DoubleOne = 64'h3ff0_0000_0000_0000;
  localparam long_t DoubleInfinity = 64'h7ff0_0000_0000_0000;
  localparam long_t DoubleNan = 64'h7ff8_0000_0000_0000;

  // Goes with a significand of 56 bits, whose last says that more would follow. The magnitude is
  // significand * 2 ** (exponent - 1077).
  typedef struct packed {
    logic           nan;
    logic           infinite;
    logic           negative;
    wide_exponent_t exponent;
  } unrounded_t;

  function automatic logic double_is_zero(long_t x);
    return x[62:0] == '0;
  endfunction

  // An infinity or a NaN.
  function automatic logic double_is_special(long_t x);
    return x[62:52] == '1;
  endfunction

  function automatic logic double_is_nan(long_t x);
    return double_is_special(x) && x[51:0] != '0;
  endfunction

  // A finite x is double_significand(x) * 2 ** (double_exponent(x) - 1075).
  function automatic long_t double_significand(long_t x);
    return {11'b0, x[62:52] != '0, x[51:0]};
  endfunction

  function automatic wide_exponent_t double_exponent(long_t x);
    return {2'b0, x[62:52]} | 13'(x[62:52] == '0);
  endfunction

  // Gives a float in the low word the layout of a double. Its exponent keeps its bias, so a denormal needs no shift,
  // but float_bias is missing from it.
  function automatic long_t spread_if(logic is_float, long_t x);
    return is_float ? {x[31], {3{x[30:23] == '1}}, x[30:0], 29'b0} : x;
  endfunction

  function automatic wide_exponent_t float_bias(logic is_float);
    return is_float ? 13'd896 : '0;
  endfunction
  // verilator lint_on UNUSED

endpackage

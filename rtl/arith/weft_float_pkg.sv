// The IEEE-754 single-precision format, and the steps that several operators share.
package weft_float_pkg;

  typedef logic [31:0] word_t;

  // verilator lint_off UNUSED
  // No operator needs every constant, and most functions read only some fields of a float.
  localparam word_t SignBit = 32'h8000_0000;
  localparam word_t Infinity = 32'h7f80_0000;
  localparam word_t CanonicalNan = 32'h7fc0_0000;

  // RISC-V's rounding modes.
  localparam logic [2:0] RoundNearestEven = 3'd0;
  localparam logic [2:0] RoundDown = 3'd2;
  localparam logic [2:0] RoundUp = 3'd3;
  localparam logic [2:0] RoundNearestAway = 3'd4;

  // A mask is a condition in all bits of a word.
  function automatic word_t mask(logic condition);
    return {32{condition}};
  endfunction

  function automatic word_t sign_mask(word_t x);
    return {32{x[31]}};
  endfunction

  function automatic word_t choose(word_t condition, word_t if_set, word_t if_clear);
    return (if_set & condition) | (if_clear & ~condition);
  endfunction

  function automatic logic is_zero(word_t x);
    return x[30:0] == '0;
  endfunction

  // An infinity or a NaN.
  function automatic logic is_special(word_t x);
    return x[30:23] == '1;
  endfunction

  function automatic logic is_infinite(word_t x);
    return is_special(x) && x[22:0] == '0;
  endfunction

  function automatic logic is_nan(word_t x);
    return is_special(x) && x[22:0] != '0;
  endfunction

  function automatic word_t nan_mask(word_t x);
    return mask(is_special(x)) & ~mask(x[22:0] == '0);
  endfunction

  // A finite x is significand(x) * 2 ** (exponent(x) - 150).
  function automatic word_t significand(word_t x);
    return {8'b0, x[30:23] != '0, x[22:0]};
  endfunction

  function automatic word_t exponent(word_t x);
    return {24'b0, x[30:23]} | 32'(x[30:23] == '0);
  endfunction

  // Tables become the same gates as the expressions in them, and simulate in one load.
  typedef logic [2:0] byte_zeros_t[256];
  typedef logic [63:0] low_bits_t[64];

  function automatic byte_zeros_t tabulate_byte_zeros();
    byte_zeros_t counts;
    for (int x = 0; x < 256; x++) counts[x] = 3'(8 - $clog2((x | 1) + 1));
    return counts;
  endfunction

  function automatic low_bits_t tabulate_low_bits();
    low_bits_t masks;
    for (int n = 0; n < 64; n++) masks[n] = (64'd1 << n) - 1;
    return masks;
  endfunction

  // The leading zeros of a byte; 7 for zero.
  localparam byte_zeros_t ByteZeros = tabulate_byte_zeros();

  // The bits that a shift to the right by so many places loses.
  localparam low_bits_t LowBits = tabulate_low_bits();

  // Gives 31 for zero.
  function automatic logic [4:0] leading_zeros(word_t x);
    if (x[31:24] != '0) return {2'd0, ByteZeros[x[31:24]]};
    if (x[23:16] != '0) return {2'd1, ByteZeros[x[23:16]]};
    if (x[15:8] != '0) return {2'd2, ByteZeros[x[15:8]]};
    return {2'd3, ByteZeros[x[7:0]]};
  endfunction

  function automatic word_t negate_if(logic condition, word_t x);
    return (x ^ mask(condition)) + 32'(condition);
  endfunction
  // verilator lint_on UNUSED

endpackage

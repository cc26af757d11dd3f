// How a division of 32 bits begins and ends, whether in weft_divider or in weft_serial_divider.
package weft_divider_pkg;
  import weft_arith_pkg::*;
  import weft_float_pkg::*;

  // What the operation and the operands' signs and classes say about the result.
  typedef struct packed {
    logic negative;
    logic nan;
    logic infinite;  // for an integer quotient: all ones
    logic zero;
    logic is_float;
    logic wants_remainder;
    logic root;
  } outcome_t;

  function automatic logic is_signed(div_op_e op);
    return op inside {DivSigned, RemSigned};
  endfunction

  function automatic outcome_t outcome_of(div_op_e op, word_t a, word_t b);
    outcome_t outcome = '0;
    if (op == DivSqrt) begin
      outcome.is_float = 1'b1;
      outcome.root = 1'b1;
      outcome.negative = a[31];
      outcome.infinite = is_special(a);
      outcome.zero = is_zero(a);
      outcome.nan = is_nan(a) || (a[31] && !is_zero(a));
    end else if (op == DivFloat) begin
      outcome.is_float = 1'b1;
      outcome.negative = a[31] ^ b[31];
      outcome.infinite = is_special(a) || is_zero(b);
      outcome.zero = is_zero(a) || is_special(b);
      outcome.nan = is_nan(a) || is_nan(b) || (outcome.infinite && outcome.zero);
    end else begin
      outcome.wants_remainder = op inside {RemSigned, RemUnsigned};
      outcome.negative = is_signed(op) && (op == RemSigned ? a[31] : a[31] ^ b[31]);
      outcome.infinite = b == '0 && !outcome.wants_remainder;
    end
    return outcome;
  endfunction

  // An integer's magnitude, or a float's significand.
  function automatic word_t magnitude_of(div_op_e op, word_t x);
    return negate_if(is_signed(op) & x[31], op >= DivFloat ? significand(x) : x);
  endfunction

  // A float's leading one will add one to its exponent. For an integer, the exponent must be zero.
  function automatic word_t result_of(outcome_t outcome, word_t magnitude, logic [8:0] scale, logic rounds_up);
    logic negate = outcome.negative & !outcome.is_float;
    logic carry = outcome.is_float ? rounds_up : negate;
    word_t sum = (magnitude ^ mask(negate)) + {scale, 23'b0} + 32'(carry);
    logic unused_operation = outcome.root ^ outcome.wants_remainder;
    if (!outcome.is_float) return sum | mask(outcome.infinite);
    if (outcome.nan) return CanonicalNan;
    if (outcome.zero) return {outcome.negative, 31'b0};
    if (outcome.infinite || sum[31] || is_special(sum)) return {outcome.negative, Infinity[30:0]};
    return {outcome.negative, sum[30:0]};
  endfunction
endpackage

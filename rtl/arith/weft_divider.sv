// Integer division and remainder, float division and square root, in one pipeline.
//
// All are long division of a 64-bit remainder by a 32-bit divisor whose top bit is set. Three
// digits of about 11 good bits each come from multiplying by a reciprocal. That is never too high,
// so the remainder stays positive, and the quotient ends at most one too low. For a square root,
// the divisor is twice the root so far plus the new digit.
module weft_divider
  import weft_arith_pkg::*;
  import weft_float_pkg::*;
  import weft_reciprocal_pkg::*;
#(
    parameter int TagBits = 8
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  valid_i,
    input  div_op_e               op_i,
    input  logic    [       31:0] a_i,
    input  logic    [       31:0] b_i,
    input  logic    [TagBits-1:0] tag_i,
    output logic                  valid_o,
    output logic    [       31:0] result_o,
    output logic    [TagBits-1:0] tag_o
);

  typedef struct packed {
    div_op_e    op;
    logic       negative;
    logic       nan;
    logic       infinite;   // for an integer quotient: all ones
    logic       zero;
    logic [2:0] padding;
    logic [5:0] shift;      // of the divisor to the left, and later of the result to the right
    logic [5:0] a_shift;    // of the dividend to the left
    logic [9:0] exponent;   // signed; of the quotient's bit 30
  } info_t;

  // Fields fill whole words, which simulate fastest. Synthesis drops the bits that no stage reads.
  typedef struct packed {
    logic [TagBits-1:0] tag;
    info_t              info;
    word_t              reciprocal;
    word_t              digit;
    word_t              quotient;
    logic [63:0]        divisor;
    logic [63:0]        remainder;
  } state_t;

  localparam int ReciprocalPoint = 48;  // the fraction bits of a reciprocal

  // For each digit: the place of its lowest bit, and the bits of the remainder before and after it.
  localparam int DigitPlace[3] = '{16, 6, 0};
  localparam int RemainderBits[4] = '{64, 54, 44, 34};

  // A register's number is the stage that writes it.
  logic [DividerLatency:1] valid_q;
  state_t state1_q, state2_q, state3_q, state4_q, state5_q, state6_q, state7_q;
  state_t state8_q, state9_q, state10_q, state11_q, state12_q, state13_q;

  function automatic logic is_float(div_op_e op);
    return op >= DivFloat;
  endfunction

  function automatic state_t accept_integers(div_op_e op, word_t a, word_t b);
    state_t state = '0;
    logic is_signed = op inside {DivSigned, RemSigned};
    logic a_negative = is_signed & a[31];
    logic b_negative = is_signed & b[31];
    state.remainder = 64'(negate_if(a_negative, a));
    state.divisor = 64'(negate_if(b_negative, b));
    state.info.negative = op == RemSigned ? a_negative : a_negative ^ b_negative;
    state.info.infinite = b == '0 && op inside {DivSigned, DivUnsigned};
    return state;
  endfunction

  // Later stages take the leading zeros into the exponent, and halve a root's.
  function automatic state_t accept_floats(div_op_e op, word_t a, word_t b);
    state_t state = '0;
    state.remainder = 64'(significand(a));
    if (op == DivSqrt) begin
      state.divisor = 64'(significand(a));
      state.info.exponent = 10'(exponent(a)) + 10'd133;
      state.info.negative = a[31];
      state.info.infinite = is_special(a);
      state.info.zero = is_zero(a);
      state.info.nan = is_nan(a) || (a[31] && !is_zero(a));
    end else begin
      state.divisor = 64'(significand(b));
      state.info.exponent = 10'(exponent(a)) - 10'(exponent(b)) + 10'd126;
      state.info.negative = a[31] ^ b[31];
      state.info.infinite = is_special(a) || is_zero(b);
      state.info.zero = is_zero(a) || is_special(b);
      state.info.nan = is_nan(a) || is_nan(b) || (state.info.infinite && state.info.zero);
    end
    return state;
  endfunction

  function automatic state_t accept(div_op_e op, word_t a, word_t b, logic [TagBits-1:0] tag);
    state_t state;
    if (is_float(op)) state = accept_floats(op, a, b);
    else state = accept_integers(op, a, b);
    state.info.op = op;
    state.tag = tag;
    return state;
  endfunction

  // Integers move left together, but not if the divisor is zero, which leaves the dividend as the
  // remainder. A float dividend goes to bit 62, or to 63 to make a radicand's exponent even.
  function automatic state_t count_shifts(state_t state);
    state.info.shift = state.divisor[31:0] == '0 ? '0 : 6'(leading_zeros(state.divisor[31:0]));
    state.info.a_shift = state.info.shift;
    if (is_float(state.info.op)) begin
      logic [4:0] zeros = leading_zeros(32'(state.remainder[23:0]));
      state.info.exponent -= 10'(zeros);
      state.info.a_shift = 6'(zeros) + 6'd31 + 6'(state.info.op == DivSqrt && state.info.exponent[0]);
    end
    return state;
  endfunction

  function automatic state_t normalize(state_t state);
    state.remainder = 64'(state.remainder[31:0]) << state.info.a_shift;
    state.divisor = {32'b0, state.divisor[31:0] << state.info.shift[4:0]};
    if (state.info.op == DivFloat) state.info.exponent += 10'(state.info.shift);
    if (state.info.op == DivSqrt) state.info.exponent >>= 1;
    return state;
  endfunction

  // Leaves a line in the reciprocal, and the place on it in the digit.
  function automatic state_t look_up(state_t state);
    logic root = state.info.op == DivSqrt;
    key_t key = {1'b0, state.divisor[30:15]};
    if (root) key = {1'b1, state.remainder[63], state.divisor[30:16]};
    state.reciprocal = 32'(line_of(key.segment));
    state.digit = 32'(key.offset);
    if (root) state.divisor = '0;
    return state;
  endfunction

  function automatic state_t refine(state_t state);
    state.reciprocal = 32'(interpolate(line_t'(state.reciprocal), state.digit[9:0]));
    return state;
  endfunction

  // The first digit of a root is x / sqrt(x), and the later ones are remainder / (2 * sqrt(x)).
  function automatic state_t estimate(state_t state, int step);
    logic root = state.info.op == DivSqrt;
    int dropped = RemainderBits[step] - 17;
    logic [63:0] product = 64'(17'(state.remainder >> dropped)) * 64'(state.reciprocal[16:0]);
    if (root && step == 0) product <<= 1;
    state.digit = 32'(16'(product >> (ReciprocalPoint - dropped + DigitPlace[step])));
    if (root) state.divisor += 64'(state.digit) << DigitPlace[step];
    return state;
  endfunction

  function automatic state_t subtract(state_t state, int step);
    logic [63:0] product = 64'(state.digit[15:0]) * 64'(state.divisor[32:0]);
    state.remainder -= product << DigitPlace[step];
    state.remainder &= (64'd1 << RemainderBits[step+1]) - 1;
    state.quotient += 32'(state.digit[15:0]) << DigitPlace[step];
    if (state.info.op == DivSqrt) state.divisor += 64'(state.digit[15:0]) << DigitPlace[step];
    return state;
  endfunction

  // Leaves the wanted value in the quotient, and works out how far it must go to the right:
  // 7 places bring bit 30 to a float's leading one.
  function automatic state_t correct(state_t state);
    logic [32:0] step = state.divisor[32:0] | 33'(state.info.op == DivSqrt);
    logic [34:0] less = 35'(state.remainder[33:0]) - 35'(step);
    logic [9:0] denormal_shift = 10'd8 - state.info.exponent;
    state.quotient += 32'(!less[34]);
    if (!less[34]) state.remainder = 64'(less[33:0]);
    if (is_float(state.info.op)) begin
      state.info.shift = 6'd7;
      if (state.info.exponent[9] || state.info.exponent == '0) begin
        state.info.shift = denormal_shift[9:6] != '0 ? '1 : denormal_shift[5:0];
        state.info.exponent = '0;
      end
    end else if (state.info.op inside {RemSigned, RemUnsigned}) begin
      state.quotient = state.remainder[31:0];
    end else begin
      state.info.shift = '0;
    end
    return state;
  endfunction

  // Leaves in the digit whether to round up. A float's leading one will add one to its exponent.
  function automatic state_t shift_right(state_t state);
    logic normal = state.info.exponent != '0;
    logic [5:0] shift = state.info.shift;
    logic [63:0] value = 64'(state.quotient) << 1;
    logic sticky;
    if (normal && state.quotient[31]) shift = 6'd8;
    else if (normal) state.info.exponent -= 10'd1;
    sticky = (value & LowBits[shift]) != '0 || state.remainder[33:0] != '0;
    value >>= shift;
    state.quotient = value[32:1];
    state.digit = 32'(1'(value[0] & (value[1] | sticky)));
    return state;
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  // Most of the state has served its purpose by now.
  function automatic word_t finish(state_t state);
    info_t info = state.info;
    // verilator lint_on UNUSEDSIGNAL
    logic negate = info.negative & !is_float(info.op);
    logic carry = is_float(info.op) ? state.digit[0] : negate;
    word_t sum = (state.quotient ^ mask(negate)) + {info.exponent[8:0], 23'b0} + 32'(carry);
    if (!is_float(info.op)) return sum | mask(info.infinite);
    if (info.nan) return CanonicalNan;
    if (info.zero) return {info.negative, 31'b0};
    if (info.infinite || sum[31] || is_special(sum)) return {info.negative, Infinity[30:0]};
    return {info.negative, sum[30:0]};
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_q != '0) begin
      if (valid_q[13]) begin
        result_o <= finish(state13_q);
        tag_o <= state13_q.tag;
      end
      if (valid_q[12]) state13_q <= shift_right(state12_q);
      if (valid_q[11]) state12_q <= correct(state11_q);
      if (valid_q[10]) state11_q <= subtract(state10_q, 2);
      if (valid_q[9]) state10_q <= estimate(state9_q, 2);
      if (valid_q[8]) state9_q <= subtract(state8_q, 1);
      if (valid_q[7]) state8_q <= estimate(state7_q, 1);
      if (valid_q[6]) state7_q <= subtract(state6_q, 0);
      if (valid_q[5]) state6_q <= estimate(state5_q, 0);
      if (valid_q[4]) state5_q <= refine(state4_q);
      if (valid_q[3]) state4_q <= look_up(state3_q);
      if (valid_q[2]) state3_q <= normalize(state2_q);
      if (valid_q[1]) state2_q <= count_shifts(state1_q);
    end
    if (valid_i) state1_q <= accept(op_i, a_i, b_i, tag_i);
    valid_q <= rst_i ? '0 : {valid_q[DividerLatency-1:1], valid_i};
  end

  assign valid_o = valid_q[DividerLatency];

endmodule

// Gives the results of weft_divider, one at a time and a bit a cycle, in a quarter of its logic and with no multiplier.
//
// A float's quotient or root grows until it has 24 bits and one to round by, or until its exponent runs out. So only
// the divisor needs to be normalized, and no result needs a shift.
module weft_serial_divider
  import weft_arith_pkg::*;
  import weft_float_pkg::*;
  import weft_divider_pkg::*;
#(
    parameter int TagBits = 8
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  valid_i,   // only while ready_o is high
    output logic                  ready_o,
    input  div_op_e               op_i,
    input  logic    [       31:0] a_i,
    input  logic    [       31:0] b_i,
    input  logic    [TagBits-1:0] tag_i,
    output logic                  valid_o,
    output logic    [       31:0] result_o,
    output logic    [TagBits-1:0] tag_o
);
  typedef enum logic [1:0] {
    Idle,
    Prepare,
    Divide
  } state_e;

  state_e state_q;
  outcome_t outcome_q;
  logic odd_q;  // a radicand's exponent
  // An integer dividend leaves the top of the quotient as the quotient comes in. A radicand leaves the divisor.
  word_t remainder_q, quotient_q, divisor_q;
  // Signed: a float's exponent if it ended now, or the bits that an integer still lacks.
  logic [9:0] left_q;

  assign ready_o = state_q == Idle;

  task automatic accept();
    outcome_t outcome = outcome_of(op_i, a_i, b_i);
    outcome_q <= outcome;
    tag_o <= tag_i;
    odd_q <= a_i[23] || a_i[30:23] == '0;
    quotient_q <= outcome.is_float ? '0 : magnitude_of(op_i, a_i);
    remainder_q <= op_i == DivFloat ? significand(a_i) : '0;
    divisor_q <= magnitude_of(op_i, outcome.root ? a_i : b_i);
    if (outcome.root) left_q <= 10'(a_i[30:24]) + 10'd88;
    else if (outcome.is_float) left_q <= 10'(exponent(a_i)) - 10'(exponent(b_i)) + 10'd150;
    else left_q <= 10'd32;
    state_q <= Prepare;
  endtask

  // Makes a radicand's exponent even, raises a float divisor over the dividend, and passes over an integer's zeros.
  task automatic prepare();
    if (outcome_q.root) begin
      if (odd_q) divisor_q <= divisor_q << 1;
      state_q <= Divide;
    end else if (outcome_q.is_float) begin
      divisor_q <= divisor_q << 1;
      left_q <= left_q + 10'd1;
      if (divisor_q[23] || outcome_q.infinite) state_q <= Divide;
    end else if (quotient_q[31:24] == '0 && left_q[5:3] != '0) begin
      quotient_q <= quotient_q << 8;
      left_q <= left_q - 10'd8;
    end else begin
      state_q <= Divide;
    end
  endtask

  task automatic find_bit();
    logic [32:0] longer = outcome_q.root ? {remainder_q[30:0], divisor_q[25:24]} : {remainder_q, quotient_q[31]};
    word_t step = outcome_q.root ? 32'({quotient_q[23:0], 2'b01}) : divisor_q;
    logic [33:0] less = 34'(longer) - 34'(step);
    logic unused_bit = less[32];
    remainder_q <= less[33] ? longer[31:0] : less[31:0];
    quotient_q <= {quotient_q[30:0], !less[33]};
    if (outcome_q.root) divisor_q[25:0] <= divisor_q[25:0] << 2;
    left_q <= left_q - 10'd1;
  endtask

  task automatic finish();
    word_t value = outcome_q.is_float ? 32'(quotient_q[24:1]) : outcome_q.wants_remainder ? remainder_q : quotient_q;
    logic rounds_up = quotient_q[0] && (quotient_q[1] || remainder_q[25:0] != '0);
    result_o <= result_of(outcome_q, value, left_q[9] ? '0 : left_q[8:0], rounds_up);
    valid_o <= 1'b1;
    state_q <= Idle;
  endtask

  function automatic logic has_all_bits();
    return left_q[9] || left_q == '0 || (outcome_q.is_float && (quotient_q[24] || outcome_q.zero));
  endfunction

  always_ff @(posedge clk_i) begin
    valid_o <= 1'b0;
    case (state_q)
      Idle: if (valid_i) accept();
      Prepare: prepare();
      default:
      if (has_all_bits()) finish();
      else find_bit();
    endcase
    if (rst_i) begin
      valid_o <= 1'b0;
      state_q <= Idle;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) TakesOneAtATime : assert (valid_i -> ready_o);
`endif
endmodule

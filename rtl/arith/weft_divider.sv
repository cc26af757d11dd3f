// Integer division and remainder, float division and square root, in one pipeline.
// All are long division of a 64-bit remainder by a 32-bit divisor whose top bit is set.
module weft_divider
  import weft_arith_pkg::*;
  import weft_float_pkg::*;
  import weft_divider_pkg::*;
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
  typedef logic [63:0] long_t;

  // Synthesis drops the bits that no later stage reads.
  typedef struct packed {
    logic [TagBits-1:0] tag;
    logic [9:0]         exponent;  // signed; of the quotient's bit 30
    logic [5:0]         shift;     // of the divisor to the left, and later of the result to the right
    outcome_t           outcome;
  } info_t;

  // A register's number is the stage that writes it.
  logic [3:1] early_q;
  logic [DividerLatency:12] late_q;
  logic valid11;
  word_t a1_q, b1_q, a2_q, b2_q, divisor3_q, value12_q, value13_q;
  logic [5:0] a_shift2_q;
  long_t remainder3_q, quotient11, remainder11, divisor11;
  logic inexact12_q, rounds_up13_q;
  info_t info1_q, info2_q, info3_q, info11, info12_q, info13_q;

  // Later stages take the leading zeros into the exponent, and halve a root's.
  task automatic accept();
    logic [9:0] scale = '0;
    if (op_i == DivSqrt) scale = 10'(exponent(a_i)) + 10'd133;
    else if (op_i == DivFloat) scale = 10'(exponent(a_i)) - 10'(exponent(b_i)) + 10'd126;
    a1_q <= magnitude_of(op_i, a_i);
    b1_q <= magnitude_of(op_i, b_i);
    info1_q <= {tag_i, scale, 6'b0, outcome_of(op_i, a_i, b_i)};
  endtask

  // Integers move left together, but not if the divisor is zero, which leaves the dividend as the
  // remainder. A float dividend goes to bit 62, or to 63 to make a radicand's exponent even.
  task automatic count_shifts();
    info_t info = info1_q;
    info.shift = b1_q == '0 ? '0 : 6'(leading_zeros(b1_q));
    if (info.outcome.is_float) begin
      logic [4:0] zeros = leading_zeros(32'(a1_q[23:0]));
      info.exponent -= 10'(zeros);
      a_shift2_q <= 6'(zeros) + 6'd31 + 6'(info.outcome.root && info.exponent[0]);
    end else begin
      a_shift2_q <= info.shift;
    end
    a2_q <= a1_q;
    b2_q <= b1_q;
    info2_q <= info;
  endtask

  task automatic normalize();
    info_t info = info2_q;
    remainder3_q <= 64'(a2_q) << a_shift2_q;
    divisor3_q <= b2_q << info.shift[4:0];
    if (info.outcome.root) info.exponent >>= 1;
    else if (info.outcome.is_float) info.exponent += 10'(info.shift);
    info3_q <= info;
  endtask

  weft_long_division #(
      .Bits(32),
      .Digits(3),
      .Places({8'd16, 8'd6, 8'd0}),
      .InfoBits($bits(info_t))
  ) u_division (
      .clk_i,
      .rst_i,
      .valid_i(early_q[3]),
      .remainder_i(remainder3_q),
      .divisor_i(64'(divisor3_q)),
      .info_i(info3_q),
      .valid_o(valid11),
      .quotient_o(quotient11),
      .remainder_o(remainder11),
      .divisor_o(divisor11),
      .info_o(info11)
  );

  // Picks the wanted value, and works out how far it must go to the right: 7 places bring bit 30 to a float's
  // leading one.
  task automatic correct();
    info_t info = info11;
    long_t step = 64'(divisor11[32:0]) | 64'(info.outcome.root);
    logic [34:0] less = 35'(remainder11) - 35'(step);
    logic [1:0] unused_carries = less[33:32];
    logic [9:0] denormal_shift = 10'd8 - info.exponent;
    if (info.outcome.wants_remainder) begin
      value12_q <= less[34] ? remainder11[31:0] : less[31:0];
    end else begin
      value12_q <= quotient11[31:0] + 32'(!less[34]);
      info.shift = info.outcome.is_float ? 6'd7 : '0;
    end
    if (info.outcome.is_float && (info.exponent[9] || info.exponent == '0)) begin
      info.shift = denormal_shift[9:6] != '0 ? '1 : denormal_shift[5:0];
      info.exponent = '0;
    end
    inexact12_q <= remainder11 != '0 && remainder11 != step;
    info12_q <= info;
  endtask

  task automatic shift_right();
    info_t info = info12_q;
    logic normal = info.exponent != '0;
    logic [5:0] shift = info.shift;
    long_t value = 64'(value12_q) << 1;
    logic sticky;
    if (normal && value12_q[31]) shift = 6'd8;
    else if (normal) info.exponent -= 10'd1;
    sticky = ((value & LowBits[shift]) != '0) | inexact12_q;
    value >>= shift;
    value13_q <= value[32:1];
    rounds_up13_q <= value[0] & (value[1] | sticky);
    info13_q <= info;
  endtask

  always_ff @(posedge clk_i) begin
    if (late_q[13]) begin
      result_o <= result_of(info13_q.outcome, value13_q, info13_q.exponent[8:0], rounds_up13_q);
      tag_o <= info13_q.tag;
    end
    if (late_q[12]) shift_right();
    if (valid11) correct();
    if (early_q[2]) normalize();
    if (early_q[1]) count_shifts();
    if (valid_i) accept();
    late_q  <= rst_i ? '0 : {late_q[13:12], valid11};
    early_q <= rst_i ? '0 : {early_q[2:1], valid_i};
  end

  assign valid_o = late_q[DividerLatency];

  logic unused_bits;
  assign unused_bits = ^{quotient11[63:32], divisor11[63:33], info13_q.exponent[9], info13_q.shift};
endmodule

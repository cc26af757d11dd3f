// The heart of both pipelined dividers: a remainder of 2 * Bits bits over a divisor of Bits whose top bit is set,
// or the square root of such a remainder, one of whose two top bits is set.
//
// Digits of about 11 good bits each come from multiplying by a reciprocal. That is never too high, so the remainder
// stays positive, and the quotient ends at most one too low. For a square root, the divisor is twice the root so far
// plus the new digit. The latency is 2 + 2 * Digits.
module weft_long_division
  import weft_reciprocal_pkg::*;
#(
    parameter int Bits = 32,
    parameter int Digits = 3,
    // The place of each digit's lowest bit, with the last digit's on the right.
    parameter logic [Digits-1:0][7:0] Places = {8'd16, 8'd6, 8'd0},
    // So many low bits of divisor_i are zero.
    parameter int DivisorZeros = 0,
    // Passes through. Its lowest bit asks for a square root.
    parameter int InfoBits = 8
) (
    input  logic                clk_i,
    input  logic                rst_i,
    input  logic                valid_i,
    input  logic [        63:0] remainder_i,  // its top 64 bits; any others are zero
    input  logic [        63:0] divisor_i,
    input  logic [InfoBits-1:0] info_i,
    output logic                valid_o,
    output logic [        63:0] quotient_o,
    output logic [        63:0] remainder_o,
    // The quotient is one too low unless the remainder is less than this; for a root, at most this.
    output logic [        63:0] divisor_o,
    output logic [InfoBits-1:0] info_o
);
  typedef logic [63:0] long_t;
  typedef logic [31:0] word_t;
  typedef logic [InfoBits-1:0] info_t;

  localparam int Latency = 2 + 2 * Digits;
  localparam int ReciprocalPoint = Bits + 16;

  // The bits of the remainder while so many digits are still to come.
  function automatic int remainder_bits(int left);
    return left == Digits ? 2 * Bits : left == 0 ? Bits + 2 : Bits + 6 + int'(Places[left]);
  endfunction

  // A register holds the top 64 of them at most. This is the place of its lowest.
  function automatic int lowest_kept(int left);
    return remainder_bits(left) > 64 ? remainder_bits(left) - 64 : 0;
  endfunction

  // A register's number is the stage that writes it.
  logic [Latency:1] valid_q;
  long_t remainder1_q, remainder2_q, divisor1_q, divisor2_q;
  line_t line1_q;
  logic [9:0] offset1_q;
  word_t reciprocal2_q;
  info_t info1_q, info2_q;

  task automatic look_up();
    key_t key = {1'b0, divisor_i[Bits-2-:16]};
    if (info_i[0]) key = {1'b1, remainder_i[63], remainder_i[63] ? remainder_i[62-:15] : remainder_i[61-:15]};
    line1_q <= line_of(key.segment);
    offset1_q <= key.offset;
    remainder1_q <= remainder_i;
    divisor1_q <= info_i[0] ? '0 : divisor_i;
    info1_q <= info_i;
  endtask

  always_ff @(posedge clk_i) begin
    if (valid_q[1]) begin
      reciprocal2_q <= 32'(interpolate(line1_q, offset1_q));
      remainder2_q <= remainder1_q;
      divisor2_q <= divisor1_q;
      info2_q <= info1_q;
    end
    if (valid_i) look_up();
    valid_q <= rst_i ? '0 : {valid_q[Latency-1:1], valid_i};
  end

  // Each digit has two stages: the first estimates it, and the second subtracts.
  for (genvar left = Digits; left > 0; left--) begin : gen_digit
    localparam int Stage = 3 + 2 * (Digits - left);
    localparam int Place = int'(Places[left-1]);
    localparam int Dropped = remainder_bits(left) - 17;
    localparam int Zeros = Place < DivisorZeros ? Place : DivisorZeros;
    localparam long_t Kept = ~long_t'(0) >> 64 - remainder_bits(left - 1) + lowest_kept(left - 1);

    long_t remainder, divisor, quotient;
    word_t reciprocal;
    info_t info;
    long_t remainder_estimated_q, divisor_estimated_q, quotient_estimated_q, remainder_q, divisor_q, quotient_q;
    logic [15:0] digit_q;
    word_t reciprocal_estimated_q, reciprocal_q;
    info_t info_estimated_q, info_q;

    if (left == Digits) begin : gen_first
      assign remainder = remainder2_q;
      assign divisor = divisor2_q;
      assign quotient = '0;
      assign reciprocal = reciprocal2_q;
      assign info = info2_q;
    end else begin : gen_later
      assign remainder = gen_digit[left+1].remainder_q;
      assign divisor = gen_digit[left+1].divisor_q;
      assign quotient = gen_digit[left+1].quotient_q;
      assign reciprocal = gen_digit[left+1].reciprocal_q;
      assign info = gen_digit[left+1].info_q;
    end

    // The first digit of a root is x / sqrt(x), and the later ones are remainder / (2 * sqrt(x)).
    task automatic estimate();
      long_t product = 64'(remainder[Dropped-lowest_kept(left)+:17]) * 64'(reciprocal[16:0]);
      logic [15:0] digit;
      if (left == Digits && info[0]) product <<= 1;
      digit = 16'(product >> ReciprocalPoint - Dropped + Place);
      digit_q <= digit;
      remainder_estimated_q <= remainder;
      divisor_estimated_q <= divisor + ((info[0] ? 64'(digit) : '0) << Place);
      quotient_estimated_q <= quotient;
      reciprocal_estimated_q <= reciprocal;
      info_estimated_q <= info;
    endtask

    task automatic subtract();
      long_t product = 64'(digit_q) * 64'(divisor_estimated_q[Bits:Zeros]);
      long_t earlier = remainder_estimated_q << lowest_kept(left) - lowest_kept(left - 1);
      remainder_q <= (earlier - (product << Zeros + Place - lowest_kept(left - 1))) & Kept;
      divisor_q <= divisor_estimated_q + ((info_estimated_q[0] ? 64'(digit_q) : '0) << Place);
      quotient_q <= quotient_estimated_q + (64'(digit_q) << Place);
      reciprocal_q <= reciprocal_estimated_q;
      info_q <= info_estimated_q;
    endtask

    always_ff @(posedge clk_i) begin
      if (valid_q[Stage]) subtract();
      if (valid_q[Stage-1]) estimate();
    end
  end

  logic unused_reciprocal;
  assign unused_reciprocal = ^gen_digit[1].reciprocal_q;

  assign valid_o = valid_q[Latency];
  assign quotient_o = gen_digit[1].quotient_q;
  assign remainder_o = gen_digit[1].remainder_q;
  assign divisor_o = gen_digit[1].divisor_q;
  assign info_o = gen_digit[1].info_q;
endmodule

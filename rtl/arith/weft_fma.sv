// Fused multiply-add in single precision, rounded to nearest even, with denormals.
//
// The product and the addend meet in a window of 52 bits. The one with the higher exponent, the
// leader, starts at bit 50; the follower is shifted right, and what it loses is kept in bit 0.
// The three bits below the product are enough even when a factor is denormal, so no operand is
// normalized. The leader's exponent is at least 1, so no result needs a shift to the right.
//
// The operands, exponents and rounding are worked on as whole words, with masks in place of
// branches, which lets the simulator's compiler do several lanes in one instruction.
module weft_fma
  import weft_arith_pkg::*;
  import weft_float_pkg::*;
#(
    parameter int Lanes = 8
) (
    input  logic                      clk_i,
    input  logic                      rst_i,
    input  logic                      valid_i,
    input  fma_op_e                   op_i,
    input  logic    [Lanes-1:0][31:0] a_i,
    input  logic    [Lanes-1:0][31:0] b_i,
    input  logic    [Lanes-1:0][31:0] c_i,
    output logic    [Lanes-1:0][31:0] result_o
);

  typedef logic [63:0] window_t;

  localparam word_t One = 32'h3f80_0000;

  // In the low word of a normalized sum: half of the last place, and the bits that break a tie.
  localparam int HalfBit = 27;
  localparam word_t OddOrSticky = 32'h17ff_ffff;

  // The bits of a flags word.
  localparam int Negative = 0;
  localparam int Nan = 22;  // where it makes a NaN of an infinity
  localparam int NotFinite = 30;
  localparam int Subtract = 31;

  // The bit of an alignment word above the follower's distance.
  localparam int AddendLeads = 31;

  // A register's number is the stage that writes it.
  logic [FmaLatency-1:1] valid_q;
  word_t [Lanes-1:0] a1_q, b1_q, c1_q, a_significand1_q, b_significand1_q;
  word_t [Lanes-1:0] a2_q, b2_q, c2_q, addend2_q, alignment2_q;
  window_t [Lanes-1:0] product2_q, leader3_q, follower3_q, sum4_q;
  word_t [Lanes-1:0] high5_q, low5_q;
  word_t [Lanes-1:0] exponent2_q, exponent3_q, exponent4_q, exponent5_q;
  word_t [Lanes-1:0] flags2_q, flags3_q, flags4_q, flags5_q;

  // As a function, this keeps Verilator from joining neighbouring lanes into one wide value.
  function automatic word_t flip_sign(word_t x, word_t sign);
    return x ^ sign;
  endfunction

  // Turns every operation into a * b + c. Adding -0 changes no value.
  task automatic select_operands();
    word_t a_sign = {op_i inside {FmaNmsub, FmaNmadd}, 31'b0};
    word_t c_sign = {op_i[0], 31'b0};
    for (int l = 0; l < Lanes; l++) begin
      a1_q[l] <= flip_sign(a_i[l], a_sign);
      a_significand1_q[l] <= significand(a_i[l]);
    end
    if (op_i inside {FmaAdd, FmaSub}) begin
      b1_q <= {Lanes{One}};
      b_significand1_q <= {Lanes{significand(One)}};
      for (int l = 0; l < Lanes; l++) c1_q[l] <= flip_sign(b_i[l], c_sign);
    end else begin
      b1_q <= b_i;
      for (int l = 0; l < Lanes; l++) b_significand1_q[l] <= significand(b_i[l]);
      if (op_i == FmaMul) c1_q <= {Lanes{SignBit}};
      else for (int l = 0; l < Lanes; l++) c1_q[l] <= flip_sign(c_i[l], c_sign);
    end
  endtask

  task automatic multiply();
    for (int l = 0; l < Lanes; l++) begin
      window_t product = 64'(a_significand1_q[l][23:0]) * 64'(b_significand1_q[l][23:0]);
      product <<= 3;
      product2_q[l] <= product;
    end
  endtask

  // A zero product follows whatever its exponent.
  task automatic choose_leader();
    for (int l = 0; l < Lanes; l++) begin
      word_t a = a1_q[l], b = b1_q[l], c = c1_q[l];
      word_t product_zero = mask(a_significand1_q[l] == 0) | mask(b_significand1_q[l] == 0);
      word_t special = mask(is_special(a)) | mask(is_special(b)) | mask(is_special(c));
      word_t product_exponent = exponent(a) + exponent(b) - 126;
      word_t difference = product_exponent - exponent(c);
      word_t below = sign_mask(difference << 22);
      word_t distance = (difference ^ below) + (below & 1);
      word_t addend_leads = below | product_zero;
      word_t negative = choose(addend_leads, c, a ^ b) >> 31;
      word_t too_far = mask(distance[8:6] != '0);

      addend2_q[l] <= significand(c);
      alignment2_q[l] <= (addend_leads & (1 << AddendLeads)) | ((distance | too_far) & 63);
      exponent2_q[l] <= choose(addend_leads, exponent(c), product_exponent) & 511;
      flags2_q[l] <= (negative << Negative) | (special & (1 << NotFinite)) |
          ((a ^ b ^ c) & (1 << Subtract));
    end
    a2_q <= a1_q;
    b2_q <= b1_q;
    c2_q <= c1_q;
  endtask

  // For operands among which is an infinity or a NaN. Nothing is subtracted, so the sign stays.
  function automatic word_t special_flags(word_t a, word_t b, word_t c);
    word_t flags = 1 << NotFinite;
    logic product_special = is_special(a) || is_special(b);
    logic product_negative = a[31] ^ b[31];
    logic cancels = is_special(c) && c[31] != product_negative;
    logic invalid = product_special && (is_zero(a) || is_zero(b) || cancels);
    if (invalid || is_nan(a) || is_nan(b) || is_nan(c)) flags[Nan] = 1'b1;
    else flags[Negative] = product_special ? product_negative : c[31];
    return flags;
  endfunction

  task automatic settle_flags();
    word_t all_flags = '0;
    for (int l = 0; l < Lanes; l++) all_flags |= flags2_q[l];
    flags3_q <= flags2_q;
    if (all_flags[NotFinite]) begin
      for (int l = 0; l < Lanes; l++) begin
        if (flags2_q[l][NotFinite]) flags3_q[l] <= special_flags(a2_q[l], b2_q[l], c2_q[l]);
      end
    end
  endtask

  task automatic align();
    for (int l = 0; l < Lanes; l++) begin
      window_t product = product2_q[l];
      window_t addend = 64'(addend2_q[l]) << 27;
      window_t exchange = (product ^ addend) & {64{alignment2_q[l][AddendLeads]}};
      window_t leader = product ^ exchange;
      window_t follower = addend ^ exchange;
      logic [5:0] distance = alignment2_q[l][5:0];
      follower = (follower >> distance) | 64'((follower & LowBits[distance]) != '0);
      leader3_q[l]   <= leader;
      follower3_q[l] <= follower;
    end
    exponent3_q <= exponent2_q;
  endtask

  task automatic add();
    for (int l = 0; l < Lanes; l++) begin
      logic subtract = flags3_q[l][Subtract];
      window_t sum = leader3_q[l] + (follower3_q[l] ^ {64{subtract}}) + 64'(subtract);
      window_t magnitude = (sum ^ {64{sum[63]}}) + 64'(sum[63]);
      sum4_q[l]   <= magnitude;
      flags4_q[l] <= flags3_q[l] ^ (32'(sum[63]) << Negative);
    end
    exponent4_q <= exponent3_q;
  endtask

  // Shifts the leading one to bit 51, by bytes and then by bits. For a denormal result, a made-up
  // one stops the shift where the exponent runs out.
  task automatic normalize();
    flags5_q <= flags4_q;
    for (int l = 0; l < Lanes; l++) begin
      window_t sum = sum4_q[l];
      word_t room = exponent4_q[l];
      logic [7:0] stop = '0;
      logic [2:0] bytes = '0, shift;
      if (sum[51:44] == '0 || room < 8) begin
        bytes = 3'd6;
        for (int n = 5; n >= 0; n--) begin
          if (sum[51-8*n-:8] != '0 || room[8:3] == 6'(n)) bytes = 3'(n);
        end
        if (sum[51:0] == '0 && flags4_q[l][Subtract]) flags5_q[l][Negative] <= 1'b0;
        if (room[8:3] == 6'(bytes)) stop = 8'h80 >> room[2:0];
      end
      sum <<= {bytes, 3'b0};
      shift = ByteZeros[sum[51:44]|stop];
      sum <<= shift;
      high5_q[l] <= sum[51:20];
      low5_q[l] <= sum[31:0];
      exponent5_q[l] <= room - 32'({bytes, shift});
    end
  endtask

  // The leading one, and a carry out of the rounding, each add one to the exponent.
  task automatic round();
    for (int l = 0; l < Lanes; l++) begin
      word_t flags = flags5_q[l];
      word_t half = low5_q[l] >> HalfBit;
      word_t up = half & 32'((low5_q[l] & OddOrSticky) != 0);
      word_t scale = (exponent5_q[l] << 23) & sign_mask(high5_q[l]);
      word_t magnitude = scale + (high5_q[l] >> 8) + up;
      word_t overflow = mask(is_special(magnitude)) | sign_mask(magnitude);
      word_t infinite = overflow | sign_mask(flags << (31 - NotFinite));
      word_t sign = flags << (31 - Negative);
      result_o[l] <= sign | (flags & (1 << Nan)) | choose(infinite, Infinity, magnitude);
    end
  endtask

  always_ff @(posedge clk_i) begin
    if (valid_q[5]) round();
    if (valid_q[4]) normalize();
    if (valid_q[3]) add();
    if (valid_q[2]) begin
      align();
      settle_flags();
    end
    if (valid_q[1]) begin
      multiply();
      choose_leader();
    end
    if (valid_i) select_operands();
    valid_q <= rst_i ? '0 : {valid_q[FmaLatency-2:1], valid_i};
  end

endmodule

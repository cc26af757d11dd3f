// Fused multiply-add in double precision, and whatever else needs its shifters and its rounding: conversions, and the
// end of a division.
//
// As in weft_fma, the product and the addend meet in a window, where the one with the higher exponent leads, and the
// other is shifted right. The window has a high part of 64 bits and a low part of 56, since wider values simulate
// slowly. The leader starts at bit 52 of the high part. All but arithmetic goes in as an addend that follows a product
// of zero, and only that uses the ten bits at the top.
module weft_double_fma
  import weft_arith_pkg::*;
  import weft_float_pkg::*;
  import weft_double_pkg::*;
#(
    parameter int TagBits = 8
) (
    input logic                     clk_i,
    input logic                     rst_i,
    input logic                     valid_i,
    input double_op_e               op_i,
    input logic       [        2:0] rounding_i,
    input logic       [        2:0] floats_i,
    input long_t                    a_i,
    input long_t                    b_i,
    input long_t                    c_i,
    input logic       [TagBits-1:0] tag_i,

    // From weft_double_divider, in place of an operation.
    input logic                     quotient_valid_i,
    input long_t                    quotient_i,
    input unrounded_t               unrounded_i,
    input logic       [TagBits-1:0] quotient_tag_i,

    output logic                valid_o,
    output long_t               result_o,
    output logic  [TagBits-1:0] tag_o
);
  // All but a double stay where the shift to the right has put them, with their last place at bit 0 of the high part.
  typedef enum logic [2:0] {
    AsDouble,
    AsFloat,
    AsInt,
    AsUint,
    AsLong,
    AsUlong
  } format_e;

  // Synthesis drops the bits that no later stage reads.
  typedef struct packed {
    logic [TagBits-1:0] tag;
    format_e            format;
    logic [2:0]         rounding;
    logic               nan;
    logic               infinite;  // for an integer: out of range
    logic               subtract;
    logic               negative;
  } info_t;

  localparam long_t LowMask = (64'd1 << 56) - 1;

  // A register's number is the stage that writes it.
  logic [DoubleLatency:1] valid_q;
  info_t info1_q, info2_q, info3_q, info4_q, info5_q, info6_q, info7_q;
  long_t b1_q, c1_q, addend1_q, addend2_q, low_product2_q, b_cross2_q, c_cross2_q, high_product2_q;
  long_t product_high3_q, product_low3_q, addend3_q;
  long_t leader_high4_q, leader_low4_q, follower_high4_q, follower_low4_q, high5_q, low5_q, value6_q, value7_q;
  wide_exponent_t product_exponent1_q, addend_exponent1_q;
  // The leader's, which is also how far the sum may move left before it is denormal.
  logic [11:0] exponent2_q, exponent3_q, exponent4_q, exponent5_q, exponent6_q, exponent7_q;
  // Whether the addend leads, and the follower's distance.
  logic [7:0] alignment2_q, alignment3_q;
  logic [1:0] fraction6_q;  // half of the last place, and whether there is more
  logic carry7_q;

  function automatic info_t negated_if(logic condition, info_t info);
    return info ^ info_t'(condition);
  endfunction

  // Turns every operation into a + b * c. Adding -0 changes no value, and a zero product follows any addend.
  task automatic accept_arithmetic();
    logic adds = op_i inside {DoubleAdd, DoubleSub};
    long_t a = op_i == DoubleMul ? DoubleSign : spread_if(floats_i[0], a_i);
    long_t b = spread_if(floats_i[1], b_i);
    long_t c = adds ? DoubleOne : spread_if(floats_i[2], c_i);
    wide_exponent_t bias = float_bias(floats_i[1]) + float_bias(floats_i[2] && !adds) - 13'd1022;
    logic product_negative = b[63] ^ c[63] ^ (op_i == DoubleSub);
    logic product_zero = double_is_zero(b) | double_is_zero(c);
    logic product_special = double_is_special(b) | double_is_special(c);
    info_t info = {tag_i, AsDouble, RoundNearestEven, 2'b0, a[63] ^ product_negative, a[63]};
    if (product_special || double_is_special(a)) begin
      info.nan = double_is_nan(a) || double_is_nan(b) || double_is_nan(c)
          || (product_special && (product_zero || (double_is_special(a) && info.subtract)));
      info.infinite = 1'b1;
      info.subtract = 1'b0;
      if (product_special) info.negative = product_negative;
    end
    b1_q <= double_significand(b);
    c1_q <= double_significand(c);
    addend1_q <= double_significand(a);
    product_exponent1_q <= product_zero ? '0 : double_exponent(b) + double_exponent(c) + bias;
    addend_exponent1_q <= double_exponent(a) + float_bias(floats_i[0] && !double_is_zero(a));
    info1_q <= info;
  endtask

  function automatic logic [4:0] relation(long_t a, long_t b);
    logic equal = a == b || (double_is_zero(a) && double_is_zero(b));
    logic less = a[63] != b[63] ? a[63] : a[63] ^ (a[62:0] < b[62:0]);
    if (double_is_nan(a) || double_is_nan(b)) return {double_is_nan(b), 4'b1000};
    return equal ? 5'b001 : less ? 5'b100 : 5'b010;
  endfunction

  // The value will move right by `distance`, and by as much again as `scale` is below zero.
  task automatic follow_zero(long_t value, wide_exponent_t scale, wide_exponent_t distance, info_t info);
    b1_q <= '0;
    addend1_q <= value;
    product_exponent1_q <= scale[12] ? '0 : scale;
    addend_exponent1_q <= scale - distance;
    info1_q <= info;
  endtask

  task automatic accept_other();
    info_t info = {tag_i, AsDouble, rounding_i, 3'b0, a_i[63]};
    long_t value = double_significand(a_i) << 11;
    wide_exponent_t scale = double_exponent(a_i), distance = '0;
    if (op_i >= DoubleToInt) begin
      logic is_unsigned = op_i inside {DoubleToUint, DoubleToUlong};
      logic is_long = op_i inside {DoubleToLong, DoubleToUlong};
      info.format = is_long ? (is_unsigned ? AsUlong : AsLong) : is_unsigned ? AsUint : AsInt;
      info.infinite = scale >= (is_long ? 13'd1086 : 13'd1054) + 13'(is_unsigned) || (is_unsigned && a_i[63]);
      scale -= 13'd1086;
    end else if (op_i == DoubleToFloat) begin
      info.format = AsFloat;
      info.nan = double_is_nan(a_i);
      info.infinite = double_is_special(a_i);
      scale -= 13'd897;
      distance = 13'd40;
    end else if (op_i == DoubleFromFloat) begin
      info.negative = a_i[31];
      info.nan = is_nan(a_i[31:0]);
      info.infinite = is_special(a_i[31:0]);
      value = 64'(significand(a_i[31:0])) << 29;
      scale = 13'(exponent(a_i[31:0])) + 13'd896;
    end else if (op_i == DoubleCompare) begin
      info.format = AsUint;
      info.negative = 1'b0;
      value = 64'(relation(a_i, b_i));
      scale = '0;
    end else begin
      info.negative &= op_i == DoubleFromLong;
      value = (a_i ^ {64{info.negative}}) + 64'(info.negative);
      scale = 13'd1085;
      distance = 13'd10;
    end
    follow_zero(value, scale, distance, info);
  endtask

  task automatic accept_quotient();
    unrounded_t q = unrounded_i;
    info_t info = {quotient_tag_i, AsDouble, RoundNearestEven, q.nan, q.infinite, 1'b0, q.negative};
    follow_zero(quotient_i, q.exponent, 13'd2, info);
  endtask

  task automatic multiply();
    wide_exponent_t difference = product_exponent1_q - addend_exponent1_q;
    logic addend_leads = difference[12];
    wide_exponent_t distance = (difference ^ {13{addend_leads}}) + 13'(addend_leads);
    low_product2_q <= 64'(b1_q[25:0]) * 64'(c1_q[26:0]);
    b_cross2_q <= 64'(b1_q[52:26]) * 64'(c1_q[26:0]);
    c_cross2_q <= 64'(b1_q[25:0]) * 64'(c1_q[52:27]);
    high_product2_q <= 64'(b1_q[52:26]) * 64'(c1_q[52:27]);
    addend2_q <= addend1_q;
    alignment2_q <= {addend_leads, distance[6:0] | {7{distance[12:7] != '0}}};
    exponent2_q <= addend_leads ? addend_exponent1_q[11:0] : product_exponent1_q[11:0];
    info2_q <= negated_if(info1_q.subtract & !addend_leads, info1_q);
  endtask

  task automatic join_products();
    long_t middle = b_cross2_q + (c_cross2_q << 1);
    long_t low = low_product2_q + (64'(middle[26:0]) << 26);
    product_high3_q <= 64'(53'(high_product2_q + (middle >> 27) + (low >> 53)));
    product_low3_q <= 64'(low[52:0]) << 3;
    addend3_q <= addend2_q;
    alignment3_q <= alignment2_q;
    exponent3_q <= exponent2_q;
    info3_q <= info2_q;
  endtask

  // The follower moves by bits, by bytes, and by a whole part. What it loses is kept in bit 0.
  task automatic align();
    long_t swaps = {64{alignment3_q[7]}};
    long_t exchange = 64'(53'((product_high3_q ^ addend3_q) & swaps));
    long_t high = addend3_q ^ exchange, low = product_low3_q & swaps;
    logic [5:0] bits = 6'(alignment3_q[2:0]), bytes = {alignment3_q[5:3], 3'b0};
    long_t lost = low & LowBits[bits];
    leader_high4_q <= product_high3_q ^ exchange;
    leader_low4_q  <= product_low3_q & ~swaps;

    low = 64'(56'({high[7:0], low[55:0]} >> bits));
    high >>= bits;
    lost |= low & LowBits[bytes];
    low = (low >> bytes | high << {~alignment3_q[5:3], 3'b0}) & LowMask;
    high >>= bytes;
    if (alignment3_q[6]) begin
      lost |= low | 64'(high[7:0]);
      low  = high >> 8;
      high = '0;
    end
    follower_high4_q <= high;
    follower_low4_q <= low | 64'(lost != '0);
    exponent4_q <= exponent3_q;
    info4_q <= info3_q;
  endtask

  // A difference is taken in ones' complement. It then lacks one, or else its inverse is the magnitude.
  task automatic add();
    long_t subtract = {64{info4_q.subtract}};
    long_t low = leader_low4_q + (follower_low4_q ^ (subtract & LowMask));
    long_t high = leader_high4_q + (follower_high4_q ^ 64'(subtract[54:0])) + 64'(low[56]);
    logic flips = info4_q.subtract & high[54];
    long_t inverts = {64{flips}};
    long_t next_low = (low & LowMask) + 64'(info4_q.subtract);
    logic [53:0] next_high = high[53:0] + 54'(next_low[56]);
    low5_q <= ((next_low & ~inverts) | (~low & inverts)) & LowMask;
    high5_q <= {high[63:54], (next_high & ~inverts[53:0]) | (~high[53:0] & inverts[53:0])};
    exponent5_q <= exponent4_q;
    info5_q <= negated_if(flips, info4_q);
  endtask

  // Brings the leading one into the top byte, unless the exponent runs out first. The sum is cut into two runs of
  // seven bytes for that.
  task automatic normalize_bytes();
    info_t info = info5_q;
    long_t upper = 64'({high5_q[53:0], low5_q[55:54]}), lower = 64'({low5_q[53:0], 2'b0});
    logic [8:0] room = exponent5_q[11:3];
    logic [2:0] bytes = '0;
    logic [5:0] dropped;
    if (info.format != AsDouble) begin
      value6_q <= high5_q;
      fraction6_q <= {low5_q[55], low5_q[54:0] != '0};
    end else begin
      if (upper[55:48] == '0) begin
        logic far = upper == '0 && room >= 9'd7;
        logic [2:0] near_bytes = 3'd6, far_bytes = 3'd6;
        for (int n = 5; n >= 0; n--) if (upper[55-8*n-:8] != '0 || room == 9'(n)) near_bytes = 3'(n);
        bytes = near_bytes;
        if (upper == '0 && lower == '0 && info.subtract) info.negative = 1'b0;
        if (far) begin
          for (int n = 5; n >= 0; n--) if (lower[55-8*n-:8] != '0 || room == 9'(n + 7)) far_bytes = 3'(n);
          bytes = far_bytes;
          room -= 9'd7;
          upper = lower;
          lower = '0;
        end
        room -= 9'(bytes);
      end
      dropped = {~bytes, 3'b0};
      value6_q <= upper << 8 << {bytes, 3'b0} | lower << 8 >> dropped | 64'((lower << 8 & LowBits[dropped]) != '0);
    end
    exponent6_q <= {room, exponent5_q[2:0]};
    info6_q <= info;
  endtask

  function automatic logic rounds_away(logic [2:0] rounding, logic negative, logic odd, logic half, logic more);
    if (rounding == RoundNearestEven) return half & (odd | more);
    if (rounding == RoundNearestAway) return half;
    return (rounding == (negative ? RoundDown : RoundUp)) & (half | more);
  endfunction

  // Leaves what the last stage adds up. For a denormal result, a made-up one stops the shift.
  task automatic normalize_bits();
    long_t value = value6_q;
    logic [1:0] fraction = fraction6_q;
    logic negates = info6_q.format >= AsInt && info6_q.negative;
    if (info6_q.format == AsDouble) begin
      logic [2:0] shift = ByteZeros[value[63:56]|(exponent6_q < 12'd8 ? 8'h80 >> exponent6_q[2:0] : '0)];
      value <<= shift;
      exponent7_q <= value[63] ? exponent6_q - 12'(shift) : '0;
      fraction = {value[10], value[9:0] != '0};
      value >>= 11;
    end else begin
      exponent7_q <= exponent6_q;
    end
    value7_q <= value ^ {64{negates}};
    carry7_q <= negates ^ rounds_away(info6_q.rounding, info6_q.negative, value[0], fraction[1], fraction[0]);
    info7_q <= info6_q;
  endtask

  // The leading one, and a carry out of the rounding, each add one to the exponent.
  task automatic round();
    logic negative = info7_q.negative;
    long_t scale = info7_q.format == AsFloat ? 64'(exponent7_q[7:0]) << 23 : 64'(exponent7_q[10:0]) << 52;
    long_t result = value7_q + scale + 64'(carry7_q);
    case (info7_q.format)
      AsDouble: begin
        if (info7_q.infinite || exponent7_q >= 12'd2046) result = DoubleInfinity;
        result[63] = negative;
        if (info7_q.nan) result = DoubleNan;
      end
      AsFloat: begin
        if (exponent7_q >= 12'd254) begin
          logic overflows = info7_q.infinite || rounds_away(info7_q.rounding, negative, 1'b1, 1'b1, 1'b1);
          result[31:0] = overflows ? Infinity : Infinity - 1;
        end
        result[31] = negative;
        if (info7_q.nan) result[31:0] = CanonicalNan;
      end
      AsInt: if (info7_q.infinite || (result[31] && !negative)) result[31:0] = {negative, {31{!negative}}};
      AsUint: if (info7_q.infinite || result[32]) result[31:0] = {32{!negative}};
      default: if (info7_q.infinite) result = {negative ^ (info7_q.format == AsUlong), {63{!negative}}};
    endcase
    result_o <= result;
    tag_o <= info7_q.tag;
  endtask

  always_ff @(posedge clk_i) begin
    if (valid_q != '0) begin
      if (valid_q[7]) round();
      if (valid_q[6]) normalize_bits();
      if (valid_q[5]) normalize_bytes();
      if (valid_q[4]) add();
      if (valid_q[3]) align();
      if (valid_q[2]) join_products();
      if (valid_q[1]) multiply();
    end
    if (quotient_valid_i) accept_quotient();
    else if (valid_i && op_i <= DoubleMul) accept_arithmetic();
    else if (valid_i) accept_other();
    valid_q <= rst_i ? '0 : {valid_q[DoubleLatency-1:1], valid_i || quotient_valid_i};
  end

  assign valid_o = valid_q[DoubleLatency];

  logic unused_bits;
  assign unused_bits = ^{b1_q[63:53], c1_q[63:53], low5_q[63:56], info7_q.subtract};

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) NoTwoResultsInACycle : assert (!(valid_i && quotient_valid_i));
`endif
endmodule

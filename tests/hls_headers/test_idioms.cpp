// The ways in which kernels and test benches write with the HLS headers. Built as C++11, the oldest that they
// take.
#define N 4
#define W 8
#include <ap_axi_sdata.h>
#include <ap_shift_reg.h>
#include <hls_math.h>
#include <hls_vector.h>

#include <complex>
#include <setjmp.h>
#include <stdarg.h>
extern "C" {
#include <cmocka.h>
}

static_assert(std::is_trivially_copyable<ap_uint<512>>::value && std::is_trivial<ap_fixed<18, 2>>::value, "");
static_assert(sizeof(ap_axiu<32, 0, 0, 0>) == 12 && ap_axiu<24, 3, 0, 0>::width_keep == 3, "");
static_assert(!qdma_axis<64, 0, 0, 0>::has_strb && !hls::axis_data<int, AXIS_ENABLE_LAST>::has_keep, "");
static_assert(alignof(hls::vector<int, 16>) == 64 && alignof(hls::vector<int, 12>) == 16, "");

struct settings {
    static const int undefined = 3;
    unsigned field : 4;
};
enum colour {
    red = 2
};
struct address : ap_uint<12> {
    address(int start) : ap_uint<12>(start) {}
};

static void integers_mix_with_built_in_types(void **) {
    ap_uint<4> small = 5;
    int table[16] = {0, 0, 0, 0, 0, 50, 60};
    assert_int_equal(table[small] + *(table + small + 1), 110);
    assert_int_equal(small * settings::undefined + settings{9}.field - red, 22);
    assert_int_equal(1 << small, 32);
    assert_true(small * 0.5f == 2.5f && small < 5.5);
    assert_true(small - red - 4 < 0);
    switch (small) {
    case 5:
        break;
    default:
        fail();
    }
    address place = 4095;
    place += 2;
    assert_int_equal(place++, 1);
    int steps = 0;
    for (ap_uint<3> up = 0, down = 7; up < down; up++, down--)
        steps++;
    assert_int_equal(steps, 4);
}

static void volatile_numbers_are_read_and_written(void **) {
    volatile ap_int<24> narrow = -2;
    volatile ap_uint<100> wide = 1;
    ap_int<24> copy = narrow;
    narrow = copy * 3;
    wide = wide << 80;
    wide += narrow;
    assert_true(wide.read() == ap_uint<100>("0xfffffffffffffffffffa"));
}

static void references_write_through(void **) {
    ap_uint<16> word = 0x1234, other = 0xabcd;
    word(15, 12) = other(3, 0);
    word[0] = other[0];
    word.range(7, 4) += 15;
    word[1] |= 1;
    assert_int_equal(word, 0xd227);
    ap_uint<4> nibble = 0;
    (nibble, other[15], other(3, 0)) = 0x125;
    assert_int_equal((nibble, other), 0x92bc5);
    ap_fixed<8, 4> fixed = 0;
    fixed.range() = 0xe8;
    assert_true(fixed == -1.5 && fixed[7] && fixed.to_int() == -1);
    assert_int_equal(fixed.range() << 4, 0xe80);
    assert_int_equal(word.range() << 4, 0x2270);
    fixed(3, 0) += nibble;
    assert_true(fixed(7, 0) == 0xe1);
}

static void padding_is_not_read(void **) {
    uint32_t stored = 0x55ffffff;
    ap_int<24> number;
    memcpy(static_cast<void *>(&number), &stored, sizeof stored);
    assert_true(number == -1);
}

static void numbers_pass_through_streams(void **) {
    std::stringstream text("-12 0x1f 2.75");
    ap_int<8> first, second;
    ap_fixed<8, 4> third;
    text >> first >> second >> third;
    std::ostringstream out;
    out << first << ' ' << std::hex << second << ' ' << second(3, 1) << ' ' << second[0] << ' ' << third;
    assert_string_equal(out.str().c_str(), "-12 0x1f 0x7 1 2.75");
    assert_string_equal(third.to_string().c_str(), "0b010.1100");
    out.str("");
    out << std::setw(9) << ap_fixed<16, 6>(0.4765625);
    assert_string_equal(out.str().c_str(), " 0.476563");
}

static void vectors_act_on_every_element(void **) {
    hls::vector<int, N> counted = {1, 2, 3, 4}, twos = 2;
    assert_int_equal((counted * twos + 1).reduce_add(), 24);
    assert_int_equal((++counted).reduce_mult(), 120);
    assert_true(twos < counted && counted != twos && twos == twos && !(twos > twos));
}

static void maths_takes_every_type(void **) {
    typedef ap_fixed<16, 4> number;
    assert_true(std::fabs(hls::sin(number(0.5)).to_double() - 0.479426) < 1.0 / 4096);
    assert_true(std::fabs(hls::atan2(number(1), number(-1)).to_double() - 2.356194) < 1.0 / 4096);
    assert_true(hls::abs(number(-2.5)) == 2.5 && hls::round(number(-2.5)) == -3 &&
                hls::rint(number(2.5)) == 2);
    assert_true(hls::rsqrt(4.0f) == 0.5f && hls::sqrt(half(9)) * half(0.5) == 1.5f &&
                hls::cospi(101.0) == -1);
    std::complex<number> turned = std::complex<number>(1, 2) * std::complex<number>(0, 1);
    assert_true(turned.real() == -2 && turned.imag() == 1);
}

static void a_shift_register_delays(void **) {
    ap_shift_reg<ap_uint<W>, 3> line;
    for (int step = 1; step <= 5; step++)
        assert_int_equal(line.shift(step), step > 3 ? step - 3 : 0);
    assert_int_equal(line.shift(9, 1, false), 4);
    assert_int_equal(line.read(0), 5);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_mix_with_built_in_types),
        cmocka_unit_test(volatile_numbers_are_read_and_written),
        cmocka_unit_test(references_write_through),
        cmocka_unit_test(padding_is_not_read),
        cmocka_unit_test(numbers_pass_through_streams),
        cmocka_unit_test(vectors_act_on_every_element),
        cmocka_unit_test(maths_takes_every_type),
        cmocka_unit_test(a_shift_register_delays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

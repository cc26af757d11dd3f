// Applies the operations of the HLS headers to random operands, and prints each with its result, for
// check.py. It is built as a host is, and as a kernel is.
#include <ap_fixed.h>
#include <ap_int.h>
#include <hls_math.h>

#include <initializer_list>
#include <math.h>
#include <stdio.h>

#include "base/random.h"

enum {
    ROUNDS = 60
};

static uint64_t draw() {
    static struct random generator = {18};
    return random_u64(&generator);
}

// Extremes and small numbers come often.
template <class Number> static Number any() {
    Number number = 0;
    int shape = draw() % 8;
    for (int low = 0; low < Number::width; low += 64) {
        uint64_t word = shape == 0 ? 0 : shape == 1 ? ~0ull : shape == 2 ? (low ? 0 : draw() % 9) : draw();
        number.range(low + 63 < Number::width ? low + 63 : Number::width - 1, low) = word;
    }
    if (draw() % 4 == 0)
        number[Number::width - 1] = draw() & 1;
    return number;
}

// A number is printed from its bytes, so that its layout is checked too.
static void print_bytes(int width, int whole, bool is_signed, const void *bytes, int count, int alignment) {
    printf(" %d,%d,%d,%d,", width, whole, is_signed, alignment);
    for (int at = 0; at < count; at++)
        printf("%02x", static_cast<const unsigned char *>(bytes)[at]);
}

template <int Width, bool Signed> static void print(const ap_int_base<Width, Signed> &number) {
    print_bytes(Width, Width, Signed, &number, sizeof number, alignof(ap_int_base<Width, Signed>));
}

template <int Width, int Whole, bool Signed, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
static void print(const ap_fixed_base<Width, Whole, Signed, Rounding, Overflow, Saturated> &number) {
    print_bytes(Width, Whole, Signed, &number, sizeof number, alignof(ap_int_base<Width, Signed>));
}

template <class Real, typename std::enable_if<std::is_arithmetic<Real>::value, int>::type = 0>
static void print(Real real) {
    printf(" %a", (double)real);
}

static void print(const char *text) {
    printf(" '%s", text);
}

template <class... Values> static void show(const char *operation, const Values &...values) {
    printf("%s", operation);
    (void)std::initializer_list<int>{(print(values), 0)...};
    puts("");
}

// A processor's Clang divides no integer wider than 128 bits, and a kernel has no strings.
#ifdef __SYNTHESIS__
#define DIVIDES(width) ((width) < 120)
#define ON_HOSTS(...)
#else
#define DIVIDES(width) true
#define ON_HOSTS(...) __VA_ARGS__
#endif

template <class Left, class Right> static void divide(Left, Right, std::false_type) {}

template <class Left, class Right> static void divide(Left left, Right right, std::true_type) {
    if (right != 0) {
        show("quotient", left / right, left, right);
        show("remainder", left % right, left, right);
    }
}

template <class Left, class Right> static void arithmetic(Left left, Right right) {
    show("sum", left + right, left, right);
    show("difference", left - right, left, right);
    show("product", left * right, left, right);
    show("and", left & right, left, right);
    show("or", left | right, left, right);
    show("xor", left ^ right, left, right);
    show("order", (left > right) - (left < right), left, right);
    show("equal", left == right, left, right);
    show("negated", -left, left);
    show("double", left.to_double(), left);
    show("float", left.to_float(), left);
    int count = (int)(draw() % (2 * Left::width + 2)) - Left::width / 2;
    show("left", left << count, left, count);
    show("left", left >> ap_int<16>(-count), left, count);
    ON_HOSTS(show("decimal", left.to_string(10).c_str(), left);
             show("same", Left(left.to_string(10).c_str()), left);
             show("same", Left(left.to_string(16).c_str()), left);)
}

template <class Number> static void selections(Number number, Number other) {
    int high = draw() % Number::width, low = draw() % Number::width;
    show("range", ap_uint<Number::width>(number(high, low)), number, high, low);
    Number changed = number;
    changed.range(high, low) = other;
    show("with_range", changed, number, high, low, other);
    changed = number;
    show("range", ap_uint<Number::width>(changed.reverse()), number, 0, Number::width - 1);
    changed = number;
    show("rotated", Number(changed.lrotate(low)), number, low);
    show("leading_zeros", number.countLeadingZeros(), number);
    show("reduced", 4 * number.and_reduce() + 2 * number.or_reduce() + number.xor_reduce(), number);
    double real = (int)draw();
    real = ldexp(real, (int)(draw() % (Number::width < 900 ? Number::width + 40 : 900)) - 36);
    show("cut", Number(real), real);
}

template <class Left, class Right> static void integers() {
    for (int round = 0; round < ROUNDS; round++) {
        Left left = any<Left>();
        Right right = any<Right>();
        arithmetic(left, right);
        divide(left, right, std::integral_constant < bool,
               DIVIDES(Left::width) && DIVIDES(Right::width) > ());
        selections(left, any<Left>());
        ap_uint<Left::width + Right::width> joined = (left, right);
        show("joined", joined, left, right);
        (right, left) = joined;
        show("joined", joined, right, left);
    }
}

template <class Left, class Right> static void fixed_point() {
    for (int round = 0; round < ROUNDS; round++) {
        Left left = any<Left>();
        Right right = any<Right>();
        arithmetic(left, right);
        if (right != 0)
            show("quotient", left / right, left, right);
        show("cut", ap_int<70>(left), left);
        show("root", hls::sqrt(right), right);
        show("floor", hls::floor(left), left);
        show("ceiling", hls::ceil(left), left);
    }
}

template <class Number> static void modes() {
    for (int round = 0; round < ROUNDS; round++) {
        ap_fixed<12, 6> fixed = any<ap_fixed<12, 6>>() >> (int)(draw() % 4);
        double real = (short)draw();
        real = ldexp(real, (int)(draw() % 24) - 22);
        char text[32];
        snprintf(text, sizeof text, "%.3e", real);
        const int rounding = Number::qmode, overflow = Number::omode, saturated = Number::n_bits();
        show("fitted", Number(fixed), fixed, rounding, overflow, saturated);
        show("fitted", Number(real), real, rounding, overflow, saturated);
        show("fitted", Number(text), text, rounding, overflow, saturated);
    }
}

static void halves() {
    for (int round = 0; round < 20 * ROUNDS; round++) {
        double real = (short)draw();
        real = ldexp(real, (int)(draw() % 48) - 42);
        show("half", (float)half(real), real);
        show("half", (float)half((float)real), real);
    }
}

int main() {
    integers<ap_int<1>, ap_uint<1>>();
    integers<ap_int<13>, ap_uint<24>>();
    integers<ap_int<32>, ap_uint<32>>();
    integers<ap_uint<65>, ap_int<64>>();
    integers<ap_int<130>, ap_int<512>>();
    ON_HOSTS(integers<ap_uint<4096>, ap_uint<2000>>();)
    fixed_point<ap_fixed<16, 6>, ap_ufixed<12, 8>>();
    fixed_point<ap_fixed<50, 60>, ap_fixed<8, -2>>();
    modes<ap_fixed<8, 4, AP_RND, AP_SAT>>();
    modes<ap_ufixed<7, 3, AP_RND_ZERO, AP_SAT>>();
    modes<ap_fixed<8, 4, AP_RND_ZERO, AP_SAT_ZERO>>();
    modes<ap_fixed<8, 4, AP_RND_MIN_INF, AP_SAT_SYM>>();
    modes<ap_fixed<8, 4, AP_RND_INF, AP_WRAP>>();
    modes<ap_fixed<8, 4, AP_RND_CONV, AP_WRAP, 3>>();
    modes<ap_fixed<7, 3, AP_TRN, AP_WRAP_SM>>();
    modes<ap_fixed<4, -1, AP_TRN_ZERO, AP_SAT>>();
    halves();
}

// Converts between vectors of bits and floating point. Only words meet the floating-point unit.
#pragma once

#include "bits.h"

namespace weft_ap {

template <class Real> struct real_format;

template <> struct real_format<float> {
    typedef uint32_t word;
    static constexpr int size = 32, fraction = 23, bias = 127;
};

template <> struct real_format<double> {
    typedef uint64_t word;
    static constexpr int size = 64, fraction = 52, bias = 1023;
};

// A number's size, cut to a vector of bits, and what the cut lost at either end.
template <int Width> struct magnitude {
    bits<Width> value;
    bool negative, inexact, overflowed;
};

// The size of real * 2^scale. Infinities and NaNs count as the huge numbers that their bits spell.
template <int Width, class Real> WEFT_AP_FUNCTION magnitude<Width> magnitude_of(Real real, int scale) {
    typedef real_format<Real> format;
    constexpr int digits = format::fraction + 1, room = larger(Width, digits);
    typename format::word raw = __builtin_bit_cast(typename format::word, real);
    int exponent = (raw >> format::fraction) & (2 * format::bias + 1);
    bits<digits> significand = with_bit(from_word<digits>(raw), format::fraction, exponent != 0);
    int up = exponent + (exponent == 0) - format::bias - format::fraction + scale;

    bits<room> wide = resize<room, false>(significand);
    return {resize<Width, false>(up >= 0 ? shift_left(wide, up) : shift_right<false>(wide, -up)),
            raw >> (format::size - 1) != 0, up < 0 && !all_zero(significand & low_ones<digits>(-up)),
            !all_zero(shift_right<false>(significand, larger(Width - up, 0)))};
}

template <class Real> WEFT_AP_FUNCTION Real times_power_of_two(Real real, int exponent) {
    typedef real_format<Real> format;
    typedef typename format::word word;
    int first = smaller(larger(exponent, 1 - format::bias), format::bias);
    int second = smaller(larger(exponent - first, 1 - format::bias), format::bias);
    return real * __builtin_bit_cast(Real, (word)(first + format::bias) << format::fraction) *
           __builtin_bit_cast(Real, (word)(second + format::bias) << format::fraction);
}

// The real nearest to value * 2^scale.
template <class Real, bool Signed, int Width, only_if<(Width <= 64)> = 0>
WEFT_AP_FUNCTION Real to_real(bits<Width> value, int scale) {
    uint64_t word = low_word(resize<64, Signed>(value));
    return times_power_of_two(Signed ? (Real)(int64_t)word : (Real)word, scale);
}

template <class Real, bool Signed, int Width, only_if<(Width > 64)> = 0>
WEFT_AP_FUNCTION Real to_real(bits<Width> value, int scale) {
    bool negative = is_negative<Signed>(value);
    bits<Width> size = negative ? -value : value;
    int dropped = larger(Width - 64 - leading_zeros(size), 0);
    uint64_t word = low_word(size >> dropped) | !all_zero(size & low_ones<Width>(dropped));
    Real real = times_power_of_two((Real)word, scale + dropped);
    return negative ? -real : real;
}

} // namespace weft_ap

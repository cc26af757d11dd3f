// IEEE 754's 16-bit floating point. It computes as a float and rounds once more, which for + - * and / gives
// the correctly rounded result.
#pragma once

#include "rounding.h"

class half;

namespace weft_ap {

template <> struct operand<half> {
    static constexpr kind is = floating_point;
    typedef float real;
};

template <class Real> WEFT_AP_FUNCTION uint16_t encode_half(Real real) {
    typedef real_format<Real> format;
    typename format::word raw = __builtin_bit_cast(typename format::word, real);
    int exponent = (int)((raw >> format::fraction) & (2 * format::bias + 1)) - format::bias;
    uint16_t sign = (uint16_t)(raw >> (format::size - 1) << 15);
    if (exponent > 15) {
        bool is_nan = exponent > format::bias && raw << (format::size - format::fraction) != 0;
        return sign | (is_nan ? 0x7e00 : 0x7c00);
    }
    // The significand's leading one, and any carry of the rounding, add to the exponent.
    exponent = larger(exponent, -14);
    magnitude<12> size = magnitude_of<12>(real, 11 - exponent);
    unsigned kept = (unsigned)low_word(size.value);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (kept >> 1) +
                              rounds_up(AP_RND_CONV, false, kept & 2, kept & 1, size.inexact)));
}

WEFT_AP_FUNCTION float decode_half(uint16_t code) {
    uint32_t exponent = code >> 10 & 31, fraction = code & 1023;
    if (exponent == 0 && fraction != 0) {
        int gap = leading_zeros(from_word<11>(fraction));
        exponent = 113 - gap;
        fraction = fraction << gap & 1023;
    } else if (exponent != 0) {
        exponent = exponent == 31 ? 255 : exponent + 112;
    }
    return __builtin_bit_cast(float, (uint32_t)(code >> 15) << 31 | exponent << 23 | fraction << 13);
}

template <class Type>
using half_source =
    either<std::is_same<Type, float>::value || (std::is_integral<Type>::value && sizeof(Type) <= 4), float,
           double>;

} // namespace weft_ap

class half {
    uint16_t code;

  public:
    half() = default;
    template <class Type, weft_ap::only_if<weft_ap::operand<Type>::is != weft_ap::not_a_number &&
                                           weft_ap::operand<Type>::is != weft_ap::text_numeral> = 0>
    WEFT_AP_FUNCTION half(Type value) : code(weft_ap::encode_half((weft_ap::half_source<Type>)value)) {}

    WEFT_AP_FUNCTION operator float() const {
        return weft_ap::decode_half(code);
    }
    WEFT_AP_FUNCTION uint16_t get_bits() const {
        return code;
    }
    WEFT_AP_FUNCTION void set_bits(uint16_t bits) {
        code = bits;
    }

    WEFT_AP_FUNCTION half operator-() const {
        half negated = *this;
        negated.code ^= 0x8000;
        return negated;
    }

// Only two halves give a half. Beside another type, a half is a float.
#define WEFT_HALF_OPERATOR(op, update)                                                                       \
    template <class Type, weft_ap::only_if<std::is_same<Type, half>::value> = 0>                             \
    WEFT_AP_FUNCTION half operator op(Type other) const {                                                    \
        return (float)*this op(float) other;                                                                 \
    }                                                                                                        \
    template <class Type> WEFT_AP_FUNCTION half &operator update(Type other) {                               \
        return *this = *this op other;                                                                       \
    }
    WEFT_HALF_OPERATOR(+, +=)
    WEFT_HALF_OPERATOR(-, -=)
    WEFT_HALF_OPERATOR(*, *=)
    WEFT_HALF_OPERATOR(/, /=)
#undef WEFT_HALF_OPERATOR
};

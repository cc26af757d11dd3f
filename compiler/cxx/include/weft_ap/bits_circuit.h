// Vectors of bits in a circuit: Clang's own integers, so that each operation is one instruction of the IR.
// bits_host.h has the same interface.
#pragma once

#include "common.h"

namespace weft_ap {

// Only an expression has the exact width. What is stored or passed has a power of two of bytes, since LLVM
// leaves other integers in memory once the calling convention has put them there.
template <int Width> struct bits {
    typedef unsigned _BitInt(Width) exact;
    typedef unsigned _BitInt(power_of_two_from(Width, 8)) padded;
    padded held;

#define WEFT_AP_BINARY(op)                                                                                   \
    WEFT_AP_FUNCTION bits operator op(const bits &other) const {                                             \
        return {(padded)((exact)held op(exact) other.held)};                                                 \
    }
    WEFT_AP_BINARY(+)
    WEFT_AP_BINARY(-)
    WEFT_AP_BINARY(*)
    WEFT_AP_BINARY(/)
    WEFT_AP_BINARY(%)
    WEFT_AP_BINARY(&)
    WEFT_AP_BINARY(|)
    WEFT_AP_BINARY(^)
#undef WEFT_AP_BINARY

    WEFT_AP_FUNCTION bits operator-() const {
        return {(padded)(-(exact)held)};
    }
    WEFT_AP_FUNCTION bits operator~() const {
        return {(padded)(~(exact)held)};
    }
    WEFT_AP_FUNCTION bits operator<<(unsigned distance) const {
        return {(padded)((exact)held << distance)};
    }
    WEFT_AP_FUNCTION bits operator>>(unsigned distance) const {
        return {(padded)((exact)held >> distance)};
    }
    WEFT_AP_FUNCTION bool operator==(const bits &other) const {
        return (exact)held == (exact)other.held;
    }
    WEFT_AP_FUNCTION bool operator<(const bits &other) const {
        return (exact)held < (exact)other.held;
    }
};

#define WEFT_AP_BITS(width, expression)                                                                      \
    (bits<width>{(typename bits<width>::padded)(typename bits<width>::exact)(expression)})
// A signed _BitInt has two bits at least.
#define WEFT_AP_SIGNED(value)                                                                                \
    (Width == 1 ? -(_BitInt(larger(Width, 2)))(value).held : (_BitInt(larger(Width, 2)))(value).held)

template <int Width> WEFT_AP_FUNCTION bits<Width> from_word(uint64_t word) {
    return WEFT_AP_BITS(Width, word);
}

template <int Width> WEFT_AP_FUNCTION uint64_t low_word(const bits<Width> &value) {
    return (uint64_t)value.held;
}

template <int To, bool Signed, int Width> WEFT_AP_FUNCTION bits<To> resize(const bits<Width> &value) {
    return Signed ? WEFT_AP_BITS(To, WEFT_AP_SIGNED(value)) : WEFT_AP_BITS(To, value.held);
}

template <int Width>
WEFT_AP_FUNCTION bits<Width> signed_shift_right(const bits<Width> &value, unsigned count) {
    return WEFT_AP_BITS(Width, WEFT_AP_SIGNED(value) >> count);
}

template <int Width> WEFT_AP_FUNCTION bool signed_less(const bits<Width> &left, const bits<Width> &right) {
    return WEFT_AP_SIGNED(left) < WEFT_AP_SIGNED(right);
}

template <int Width>
WEFT_AP_FUNCTION bits<Width> signed_quotient(const bits<Width> &left, const bits<Width> &right) {
    return WEFT_AP_BITS(Width, WEFT_AP_SIGNED(left) / WEFT_AP_SIGNED(right));
}

template <int Width>
WEFT_AP_FUNCTION bits<Width> signed_remainder(const bits<Width> &left, const bits<Width> &right) {
    return WEFT_AP_BITS(Width, WEFT_AP_SIGNED(left) % WEFT_AP_SIGNED(right));
}

#undef WEFT_AP_SIGNED
#undef WEFT_AP_BITS

WEFT_AP_FUNCTION uint64_t reverse_word(uint64_t word) {
    return __builtin_bitreverse64(word);
}

} // namespace weft_ap

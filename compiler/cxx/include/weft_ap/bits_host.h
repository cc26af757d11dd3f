// Vectors of bits on a host, as arrays of words. They act as unsigned integers of their width do: results
// wrap, and a shift must be shorter than the width. bits_circuit.h has the same interface.
#pragma once

#include "common.h"

namespace weft_ap {

__extension__ typedef unsigned __int128 double_word;

template <int Width> struct bits {
    static constexpr int count = (Width + 63) / 64;
    uint64_t words[count]; // The lowest comes first. Bits past the width are 0.

    WEFT_AP_FUNCTION bits trimmed() {
        words[count - 1] &= ~0ull >> (64 * count - Width);
        return *this;
    }
    WEFT_AP_FUNCTION uint64_t word(int index) const {
        return index >= 0 && index < count ? words[index] : 0;
    }
    WEFT_AP_FUNCTION bool top() const {
        return words[count - 1] >> (Width - 1) % 64;
    }

    WEFT_AP_FUNCTION bits plus(const bits &other, uint64_t flip) const {
        bits sum{};
        double_word carry = flip & 1;
        for (int at = 0; at < count; at++, carry >>= 64) {
            carry += (double_word)words[at] + (other.words[at] ^ flip);
            sum.words[at] = (uint64_t)carry;
        }
        return sum.trimmed();
    }
    WEFT_AP_FUNCTION bits operator+(const bits &other) const {
        return plus(other, 0);
    }
    WEFT_AP_FUNCTION bits operator-(const bits &other) const {
        return plus(other, ~0ull);
    }
    WEFT_AP_FUNCTION bits operator-() const {
        return bits{} - *this;
    }
    WEFT_AP_FUNCTION bits operator*(const bits &other) const {
        bits product{};
        for (int row = 0; row < count; row++) {
            double_word carry = 0;
            for (int at = row; at < count && other.words[row]; at++, carry >>= 64) {
                carry += (double_word)words[at - row] * other.words[row] + product.words[at];
                product.words[at] = (uint64_t)carry;
            }
        }
        return product.trimmed();
    }

    // Returns the quotient, and leaves the remainder in this.
    WEFT_AP_FUNCTION bits divide(const bits &divisor) {
        WEFT_AP_ASSERT(!(divisor == bits{}) && "division by zero");
        bits quotient{}, rest{};
        if (divisor == bits{{divisor.words[0]}}) {
            for (int at = count - 1; at >= 0; at--) {
                double_word part = (double_word)rest.words[0] << 64 | words[at];
                quotient.words[at] = (uint64_t)(part / divisor.words[0]);
                rest.words[0] = (uint64_t)(part % divisor.words[0]);
            }
        } else {
            for (int at = Width - 1; at >= 0; at--) {
                rest = rest + rest;
                rest.words[0] |= words[at / 64] >> at % 64 & 1;
                if (!(rest < divisor)) {
                    rest = rest - divisor;
                    quotient.words[at / 64] |= 1ull << at % 64;
                }
            }
        }
        *this = rest;
        return quotient;
    }
    WEFT_AP_FUNCTION bits operator/(const bits &divisor) const {
        return bits(*this).divide(divisor);
    }
    WEFT_AP_FUNCTION bits operator%(const bits &divisor) const {
        bits rest = *this;
        rest.divide(divisor);
        return rest;
    }

#define WEFT_AP_BITWISE(op)                                                                                  \
    WEFT_AP_FUNCTION bits operator op(const bits &other) const {                                             \
        bits result{};                                                                                       \
        for (int at = 0; at < count; at++)                                                                   \
            result.words[at] = words[at] op other.words[at];                                                 \
        return result;                                                                                       \
    }
    WEFT_AP_BITWISE(&)
    WEFT_AP_BITWISE(|)
    WEFT_AP_BITWISE(^)
#undef WEFT_AP_BITWISE

    WEFT_AP_FUNCTION bits operator~() const {
        bits result{};
        for (int at = 0; at < count; at++)
            result.words[at] = ~words[at];
        return result.trimmed();
    }
    WEFT_AP_FUNCTION bits operator<<(unsigned distance) const {
        bits result{};
        for (int at = distance / 64, from = 0; at < count; at++, from++)
            result.words[at] = words[from] << distance % 64 | word(from - 1) >> 1 >> (63 - distance % 64);
        return result.trimmed();
    }
    WEFT_AP_FUNCTION bits operator>>(unsigned distance) const {
        bits result{};
        for (int at = 0, from = distance / 64; from < count; at++, from++)
            result.words[at] = words[from] >> distance % 64 | word(from + 1) << 1 << (63 - distance % 64);
        return result;
    }

    WEFT_AP_FUNCTION int highest_difference(const bits &other) const {
        int at = count - 1;
        while (at > 0 && words[at] == other.words[at])
            at--;
        return at;
    }
    WEFT_AP_FUNCTION bool operator==(const bits &other) const {
        int at = highest_difference(other);
        return words[at] == other.words[at];
    }
    WEFT_AP_FUNCTION bool operator<(const bits &other) const {
        int at = highest_difference(other);
        return words[at] < other.words[at];
    }
};

template <int Width> WEFT_AP_FUNCTION bits<Width> from_word(uint64_t word) {
    return bits<Width>{{word}}.trimmed();
}

template <int Width> WEFT_AP_FUNCTION uint64_t low_word(const bits<Width> &value) {
    return value.words[0];
}

template <int To, bool Signed, int From> WEFT_AP_FUNCTION bits<To> resize(const bits<From> &value) {
    bits<To> result{};
    uint64_t fill = Signed && value.top() ? ~0ull : 0;
    for (int at = 0; at < result.count; at++)
        result.words[at] = value.word(at) | (at < From / 64 ? 0 : at == From / 64 ? fill << From % 64 : fill);
    return result.trimmed();
}

template <int Width>
WEFT_AP_FUNCTION bits<Width> signed_shift_right(const bits<Width> &value, unsigned count) {
    return value.top() ? ~(~value >> count) : value >> count;
}

template <int Width> WEFT_AP_FUNCTION bool signed_less(const bits<Width> &left, const bits<Width> &right) {
    return left.top() == right.top() ? left < right : left.top();
}

template <int Width>
WEFT_AP_FUNCTION bits<Width> signed_quotient(const bits<Width> &left, const bits<Width> &right) {
    bits<Width> size = (left.top() ? -left : left) / (right.top() ? -right : right);
    return left.top() == right.top() ? size : -size;
}

template <int Width>
WEFT_AP_FUNCTION bits<Width> signed_remainder(const bits<Width> &left, const bits<Width> &right) {
    return left - signed_quotient<Width>(left, right) * right;
}

WEFT_AP_FUNCTION uint64_t reverse_word(uint64_t word) {
    word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(word);
}

} // namespace weft_ap

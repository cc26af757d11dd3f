// Writes numbers as text, and passes them through iostreams. Only hosts and test benches have this.
#pragma once

#include "fixed_operators.h"

#include <cmath>
#include <iostream>
#include <sstream>
#include <string>

namespace weft_ap {

inline int bits_per_digit(int radix) {
    WEFT_AP_ASSERT((radix == 2 || radix == 8 || radix == 10 || radix == 16) && "the radix is 2, 8, 10 or 16");
    return radix == 16 ? 4 : radix == 8 ? 3 : radix == 2 ? 1 : 0;
}

// Vitis spells numbers of more than 64 bits a little differently, and test benches compare the text.
template <int Width> std::string integer_text(bits<Width> value, int radix, bool is_signed) {
    bool negative = is_signed && is_negative<true>(value);
    bits<Width + 5> rest = resize<Width + 5, false>(negative ? -value : value);
    if (Width > 64 && all_zero(rest))
        return "0";
    std::string digits;
    int digit = 0;
    do {
        bits<Width + 5> quotient = rest.divide(from_word<Width + 5>(radix));
        digit = (int)low_word(rest);
        digits += (Width > 64 ? "0123456789ABCDEF" : "0123456789abcdef")[digit];
        rest = quotient;
    } while (!all_zero(rest));
    // A leading zero keeps a short numeral from looking negative.
    int spelled = bits_per_digit(radix) * (int)digits.size();
    if (radix != 10 && !negative && (Width > 64 || 2 * digit >= radix) && spelled < Width)
        digits += '0';
    std::string prefix = radix == 16 ? "0x" : radix == 8 ? "0o" : radix == 2 ? "0b" : "";
    return (negative ? "-" : "") + prefix + std::string(digits.rbegin(), digits.rend());
}

// The value is signed. Every digit of its fraction is written.
template <int Fraction, int Width> std::string fixed_text(bits<Width> value, int radix, bool is_signed) {
    constexpr int fraction = larger(Fraction, 0), whole = larger(Width - Fraction, 1),
                  room = whole + fraction + 4;
    bool negative = is_signed && is_negative<true>(value);
    bits<room> size = resize<room, true>(value) << (fraction - Fraction);
    size = negative ? -size : size;
    std::string text =
        (negative ? "-" : "") + integer_text(resize<whole, false>(size >> fraction), radix, false);

    size = size & low_ones<room>(fraction);
    if (all_zero(size))
        return text;
    text += '.';
    for (int written = 0; radix == 10 ? !all_zero(size) : written < fraction;
         written += bits_per_digit(radix)) {
        size = size * from_word<room>(radix);
        text += "0123456789abcdef"[low_word(size >> fraction)];
        size = size & low_ones<room>(fraction);
    }
    return radix == 16 ? text + "p0" : text;
}

inline int radix_of(const std::ios_base &stream) {
    return stream.flags() & std::ios_base::hex ? 16 : stream.flags() & std::ios_base::oct ? 8 : 10;
}

template <class Self, int Width, bool Signed, if_wide_integer<Self> = 0>
std::ostream &operator<<(std::ostream &stream, const integer_readers<Self, Width, Signed> &value) {
    return stream << value.to_string(radix_of(stream));
}

template <int Width, int Whole, bool Signed, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
std::ostream &operator<<(std::ostream &stream,
                         const ap_fixed_base<Width, Whole, Signed, Rounding, Overflow, Saturated> &value) {
    // As in Vitis, the precision always counts significant digits, and a tie goes away from zero.
    std::stringstream exact(value.to_string(10));
    std::ostringstream rounded;
    long double real = 0;
    exact >> real;
    rounded.precision(stream.precision());
    rounded << (stream.precision() < 18 ? std::nextafter(real, 2 * real) : real);
    return stream << rounded.str();
}

template <class Type, only_if<is_arbitrary(operand_of<Type>::is)> = 0>
std::istream &operator>>(std::istream &stream, Type &&value) {
    typedef operand_of<Type> target;
    std::string text;
    if (stream >> text) {
        typedef either<target::is == fixed_point, typename std::decay<Type>::type, ap_uint<target::width>>
            parsed;
        value.weft_assign(parsed(text.c_str(), radix_of(stream) == 10 ? 0 : radix_of(stream)));
    }
    return stream;
}

} // namespace weft_ap

// Reads numbers from text, such as "-42", "0xff" and "0b1.01p3".
#pragma once

#include "reals.h"

enum BaseMode {
    AP_BIN = 2,
    AP_OCT = 8,
    AP_DEC = 10,
    AP_HEX = 16
};

namespace weft_ap {

// The digit's value, or 16 for any other character.
WEFT_AP_FUNCTION int digit_value(char character) {
    int letter = character | 32;
    return character >= '0' && character <= '9' ? character - '0'
           : letter >= 'a' && letter <= 'f'     ? letter - 'a' + 10
                                                : 16;
}

// A numeral without its sign and its prefix.
struct numeral {
    const char *digits;
    int radix;
    bool negative;
};

// A radix of 0 is taken from the prefix.
WEFT_AP_FUNCTION numeral open_numeral(const char *text, int radix) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    int letter = text[0] == '0' ? text[1] | 32 : 0;
    int named = letter == 'b' ? 2 : letter == 'o' ? 8 : letter == 'd' ? 10 : letter == 'x' ? 16 : 0;
    bool prefixed = named != 0 && (radix == 0 || radix == named || digit_value(text[1]) >= radix);
    return {text + 2 * prefixed, prefixed ? named : radix != 0 ? radix : 10, negative};
}

template <int Width> WEFT_AP_FUNCTION bits<Width> parse_integer(const char *text, int radix) {
    numeral number = open_numeral(text, radix);
    bits<Width> value = zeros<Width>();
    const char *next = number.digits;
    // A loop with a bound unrolls, and so a literal of ordinary length folds into a constant.
    do {
        WEFT_AP_UNROLL
        for (int step = 0; step < Width / 3 + 32; step++)
            if (digit_value(*next) < number.radix)
                value = value * from_word<Width>(number.radix) + from_word<Width>(digit_value(*next++));
    } while (digit_value(*next) < number.radix);
    return number.negative ? -value : value;
}

// A numeral with a point and an exponent, as a row of binary or decimal places.
struct places {
    const char *digits;
    int radix, per_digit;
    int whole_digits, count;
    int point; // The number of places before the point, once the exponent has moved it.

    WEFT_AP_FUNCTION explicit places(numeral number)
        : digits(number.digits), radix(number.radix == 10 ? 10 : 2), per_digit(number.radix == 16  ? 4
                                                                               : number.radix == 8 ? 3
                                                                                                   : 1),
          whole_digits(0), count(0), point(0) {
        while (digit_value(digits[whole_digits]) < number.radix)
            whole_digits++;
        bool has_point = digits[whole_digits] == '.';
        const char *end = digits + whole_digits + has_point;
        while (digit_value(*end) < number.radix)
            end++;
        count = per_digit * (int)(end - digits - has_point);
        point = per_digit * whole_digits;
        if ((*end | 32) == (radix == 10 ? 'e' : 'p'))
            point += (int16_t)low_word(parse_integer<16>(end + 1, 10));
    }

    WEFT_AP_FUNCTION int operator[](int place) const {
        if (place < 0 || place >= count)
            return 0;
        int index = place / per_digit, digit = digit_value(digits[index + (index >= whole_digits)]);
        return radix == 10 ? digit : digit >> (per_digit - 1 - place % per_digit) & 1;
    }
};

// The numeral's size, with Whole bits before the point and Fraction bits after it.
template <int Whole, int Fraction>
WEFT_AP_FUNCTION magnitude<Whole + Fraction> parse_fixed(const char *text, int radix) {
    constexpr int width = Whole + Fraction, room = width + 4;
    numeral number = open_numeral(text, radix);
    places row(number);
    bits<room> base = from_word<room>(row.radix), whole = zeros<room>(), fraction = zeros<room>();
    bool inexact = false, overflowed = false;
    for (int place = 0; place < row.point; place++) {
        whole = whole * base + from_word<room>(row[place]);
        overflowed |= !all_zero(whole >> Whole);
    }
    for (int place = row.count - 1; place >= row.point; place--) {
        fraction = fraction + (from_word<room>(row[place]) << Fraction);
        inexact |= !all_zero(fraction % base);
        fraction = fraction / base;
    }
    return {resize<width, false>(whole << Fraction | fraction), number.negative, inexact, overflowed};
}

} // namespace weft_ap

// Fits a number to a fixed-point format, by the format's rounding and overflow modes.
#pragma once

#include "operands.h"

enum ap_q_mode {
    AP_RND,         // to the nearest; a tie goes up
    AP_RND_ZERO,    // a tie goes toward zero
    AP_RND_MIN_INF, // a tie goes down
    AP_RND_INF,     // a tie goes away from zero
    AP_RND_CONV,    // a tie goes to the even neighbour
    AP_TRN,         // down
    AP_TRN_ZERO,    // toward zero
};

enum ap_o_mode {
    AP_SAT,      // to the nearest end of the range
    AP_SAT_ZERO, // to zero
    AP_SAT_SYM,  // as AP_SAT, in a range that is symmetric about zero
    AP_WRAP,     // drops the high bits
    AP_WRAP_SM,  // reflects at the ends of the range
};

namespace weft_ap {

// `tie` is the first dropped bit, and `beyond` says whether any later one is set.
WEFT_AP_FUNCTION bool rounds_up(ap_q_mode mode, bool negative, bool odd, bool tie, bool beyond) {
    switch (mode) {
    case AP_RND:
        return tie;
    case AP_RND_ZERO:
        return tie & (beyond | negative);
    case AP_RND_MIN_INF:
        return tie & beyond;
    case AP_RND_INF:
        return tie & (beyond | !negative);
    case AP_RND_CONV:
        return tie & (beyond | odd);
    case AP_TRN_ZERO:
        return negative & (tie | beyond);
    default:
        return false;
    }
}

// When a number wraps, its top `Saturated` bits saturate all the same.
template <int Width, int Fraction, bool Signed, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
struct fixed_format {
    static_assert(Signed || Overflow != AP_WRAP_SM, "AP_WRAP_SM is for signed numbers only");

    // What stands for a number that is out of range. `next` is the lowest of the high bits that it loses.
    WEFT_AP_FUNCTION static bits<Width> overflowed(bits<Width> wrapped, bool negative, bool next) {
        bits<Width> most = shift_right<false>(ones<Width>(), Signed);
        bits<Width> end = !negative ? most : Signed ? ~most : zeros<Width>();
        if (Overflow == AP_SAT_ZERO)
            return zeros<Width>();
        if (Overflow == AP_SAT_SYM && Signed && negative)
            return end | from_word<Width>(1);
        if (Overflow == AP_SAT || Overflow == AP_SAT_SYM)
            return end;
        if (Overflow == AP_WRAP_SM) {
            bool top = bit_at(wrapped, Width - larger(Saturated, 1));
            if (Saturated == 0 ? top != next : Saturated == 1 ? top != negative : top == negative)
                wrapped = ~wrapped;
        }
        return with_field(Signed ? end : most, 0, larger(Width - Saturated, 0), wrapped);
    }

    template <int FromFraction, bool FromSigned, int FromWidth>
    WEFT_AP_FUNCTION static bits<Width> fit(bits<FromWidth> source) {
        constexpr int dropped = larger(FromFraction - Fraction, 0),
                      added = larger(Fraction - FromFraction, 0);
        constexpr int room = larger(FromWidth + added, larger(Width, dropped)) + 2;
        bits<room> exact = resize<room, FromSigned>(source) << added;
        bits<room> cut = signed_shift_right<room>(exact, dropped), rounded = cut;
        if (dropped > 0 && Rounding != AP_TRN) {
            bool beyond = !all_zero(exact & low_ones<room>(dropped - 1));
            rounded = cut + from_word<room>(rounds_up(Rounding, is_negative<FromSigned>(source),
                                                      bit_at(cut, 0), bit_at(exact, dropped - 1), beyond));
        }

        bits<Width> wrapped = resize<Width, false>(rounded);
        if (Overflow == AP_WRAP && Saturated == 0)
            return wrapped;
        bool negative = is_negative<true>(rounded);
        bool lopsided = Overflow == AP_SAT_SYM && negative && all_zero(shift_left(wrapped, 1));
        bool fits = resize<room, Signed>(wrapped) == rounded && !lopsided;
        return fits ? wrapped : overflowed(wrapped, negative, bit_at(cut, Width));
    }

    // Takes a size with two spare bits at either end. The outer ones stand for all that it has lost.
    template <int FromFraction, int FromWidth>
    WEFT_AP_FUNCTION static bits<Width> fit(magnitude<FromWidth> size) {
        bits<FromWidth + 1> value =
            resize<FromWidth + 1, false>(size.value | from_word<FromWidth>(size.inexact) |
                                         from_word<FromWidth>(size.overflowed) << (FromWidth - 1));
        return fit<FromFraction, true, FromWidth + 1>(size.negative ? -value : value);
    }

    WEFT_AP_FUNCTION static bits<Width> parse(const char *text, int radix) {
        constexpr int fraction = larger(Fraction, 0) + 2;
        return fit<fraction>(parse_fixed<larger(Width - Fraction, 0) + 2, fraction>(text, radix));
    }

    template <class Type, kind Kind>
    WEFT_AP_FUNCTION static bits<Width> convert(const Type &value, kind_tag<Kind>) {
        typedef operand_of<Type> from;
        return fit<from::fraction, from::is_signed, from::width>(from::get(value));
    }
    template <class Type>
    WEFT_AP_FUNCTION static bits<Width> convert(const Type &value, kind_tag<floating_point>) {
        return fit<Fraction + 2>(
            magnitude_of<Width + 4>((typename operand_of<Type>::real)value, Fraction + 2));
    }
    template <class Type>
    WEFT_AP_FUNCTION static bits<Width> convert(const Type &text, kind_tag<text_numeral>) {
        return parse(text, 0);
    }
};

} // namespace weft_ap

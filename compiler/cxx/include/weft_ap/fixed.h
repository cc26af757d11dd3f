// ap_fixed and ap_ufixed: numbers of Width bits, of which Whole lie before the point.
#pragma once

#include "integer_operators.h"
#include "rounding.h"

template <int Width, int Whole, ap_q_mode Rounding = AP_TRN, ap_o_mode Overflow = AP_WRAP, int Saturated = 0>
struct ap_fixed;
template <int Width, int Whole, ap_q_mode Rounding = AP_TRN, ap_o_mode Overflow = AP_WRAP, int Saturated = 0>
struct ap_ufixed;

namespace weft_ap {

template <int Width, int Whole, bool Signed, ap_q_mode Rounding = AP_TRN, ap_o_mode Overflow = AP_WRAP,
          int Saturated = 0>
using fixed = either<Signed, ap_fixed<Width, Whole, Rounding, Overflow, Saturated>,
                     ap_ufixed<Width, Whole, Rounding, Overflow, Saturated>>;

// Defined in text.h.
#if !WEFT_AP_CIRCUIT
template <int Fraction, int Width> std::string fixed_text(bits<Width> value, int radix, bool is_signed);
#endif

} // namespace weft_ap

template <int Width, int Whole, bool Signed = true, ap_q_mode Rounding = AP_TRN, ap_o_mode Overflow = AP_WRAP,
          int Saturated = 0>
struct ap_fixed_base : weft_ap::storage<Width, Signed> {
    typedef weft_ap::storage<Width, Signed> weft_parent;
    typedef weft_ap::fixed_format<Width, Width - Whole, Signed, Rounding, Overflow, Saturated> weft_format;
    typedef weft_ap::fixed<Width, Whole, Signed, Rounding, Overflow, Saturated> weft_own;
    static constexpr weft_ap::kind weft_kind = weft_ap::fixed_point;
    static constexpr int weft_fraction = Width - Whole;
    static const int width = Width;
    static const int iwidth = Whole;
    static const ap_q_mode qmode = Rounding;
    static const ap_o_mode omode = Overflow;

    template <class Type> WEFT_AP_FUNCTION static weft_ap::bits<Width> weft_convert(const Type &value) {
        return weft_format::convert(value, weft_ap::kind_tag<weft_ap::operand_of<Type>::is>());
    }
    WEFT_AP_FUNCTION static weft_ap::bits<Width> weft_parse(const char *text, int radix) {
        return weft_format::parse(text, radix);
    }
    WEFT_AP_CONSTRUCTORS(ap_fixed_base)
    WEFT_AP_ASSIGNMENT

    // Cuts the fraction toward zero, or else downward. As in Vitis, a negative number with no whole bits
    // gives -1.
    WEFT_AP_FUNCTION weft_ap::integer<weft_ap::larger(Whole, 1), Signed>
    to_ap_int_base(bool toward_zero = true) const {
        constexpr int whole = weft_ap::larger(Whole, 1);
        typedef weft_ap::fixed_format<whole, 0, Signed, AP_TRN_ZERO, AP_WRAP, 0> inward;
        typedef weft_ap::fixed_format<whole, 0, Signed, AP_TRN, AP_WRAP, 0> downward;
        weft_ap::kind_tag<weft_kind> tag{};
        return {weft_ap::raw(),
                toward_zero && Whole > 0 ? inward::convert(*this, tag) : downward::convert(*this, tag)};
    }
    WEFT_AP_FUNCTION ap_int<weft_ap::larger(Whole, 1)> to_ap_int() const {
        return to_ap_int_base();
    }
    WEFT_AP_FUNCTION float to_float() const {
        return weft_ap::to_real<float, Signed>(this->weft_bits(), Whole - Width);
    }
    WEFT_AP_FUNCTION double to_double() const {
        return weft_ap::to_real<double, Signed>(this->weft_bits(), Whole - Width);
    }

#define WEFT_AP_READ_AS(type, name)                                                                          \
    WEFT_AP_FUNCTION name() const {                                                                          \
        return (type)to_ap_int_base().to_uint64();                                                           \
    }
#define WEFT_AP_CONVERT_TO(type) WEFT_AP_READ_AS(type, operator type)
    WEFT_AP_READ_AS(char, char to_char)
    WEFT_AP_READ_AS(int, int to_int)
    WEFT_AP_READ_AS(unsigned, unsigned to_uint)
    WEFT_AP_READ_AS(long, long to_long)
    WEFT_AP_READ_AS(unsigned long, unsigned long to_ulong)
    WEFT_AP_READ_AS(ap_slong, ap_slong to_int64)
    WEFT_AP_READ_AS(ap_ulong, ap_ulong to_uint64)
    WEFT_AP_CONVERT_TO(char)
    WEFT_AP_CONVERT_TO(signed char)
    WEFT_AP_CONVERT_TO(unsigned char)
    WEFT_AP_CONVERT_TO(short)
    WEFT_AP_CONVERT_TO(unsigned short)
    WEFT_AP_CONVERT_TO(int)
    WEFT_AP_CONVERT_TO(unsigned)
    WEFT_AP_CONVERT_TO(long)
    WEFT_AP_CONVERT_TO(unsigned long)
    WEFT_AP_CONVERT_TO(ap_slong)
    WEFT_AP_CONVERT_TO(ap_ulong)
#undef WEFT_AP_CONVERT_TO
#undef WEFT_AP_READ_AS

    WEFT_AP_FUNCTION operator bool() const {
        return !this->is_zero();
    }
    WEFT_AP_FUNCTION operator float() const {
        return to_float();
    }
    WEFT_AP_FUNCTION operator double() const {
        return to_double();
    }
    WEFT_AP_FUNCTION operator long double() const {
        return to_double();
    }

    WEFT_AP_FUNCTION ap_ulong bits_to_uint64() const {
        return weft_ap::low_word(weft_ap::extend<64>(*this));
    }
    WEFT_AP_FUNCTION static weft_own bitsToFixed(ap_ulong word) {
        return {weft_ap::raw(), weft_ap::from_word<Width>(word)};
    }
    WEFT_AP_FUNCTION ap_fixed_base &setBits(ap_ulong word) {
        return *this = bitsToFixed(word);
    }

    WEFT_AP_FUNCTION ap_range_ref<Width, Signed, true> range(int high = Width - 1, int low = 0) const {
        return {const_cast<ap_fixed_base &>(*this), high, low};
    }
    WEFT_AP_FUNCTION ap_range_ref<Width, Signed, true> operator()(int high, int low) const {
        return range(high, low);
    }
    // Bit 0 is the one before the point.
    WEFT_AP_FUNCTION bool get_bit(int index) const {
        return this->bit(index + Width - Whole);
    }
    WEFT_AP_FUNCTION bool is_neg() const {
        return weft_ap::is_negative<Signed>(this->weft_bits());
    }
    WEFT_AP_FUNCTION static int wl() {
        return Width;
    }
    WEFT_AP_FUNCTION static int iwl() {
        return Whole;
    }
    WEFT_AP_FUNCTION static ap_q_mode q_mode() {
        return Rounding;
    }
    WEFT_AP_FUNCTION static ap_o_mode o_mode() {
        return Overflow;
    }
    WEFT_AP_FUNCTION static int n_bits() {
        return Saturated;
    }

    // These move the point, and lose no bit.
    template <int Count> WEFT_AP_FUNCTION weft_ap::fixed<Width, Whole + Count, Signed> lshift() const {
        return {weft_ap::raw(), this->weft_bits()};
    }
    template <int Count> WEFT_AP_FUNCTION weft_ap::fixed<Width, Whole - Count, Signed> rshift() const {
        return lshift<-Count>();
    }

#if !WEFT_AP_CIRCUIT
    std::string to_string(int radix = 2, bool sign = Signed) const {
        return weft_ap::fixed_text<Width - Whole>(weft_ap::extend<Width + 1>(*this), radix, sign);
    }
#endif
};

template <int Width, int Whole, bool Signed, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
const int ap_fixed_base<Width, Whole, Signed, Rounding, Overflow, Saturated>::width;
template <int Width, int Whole, bool Signed, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
const int ap_fixed_base<Width, Whole, Signed, Rounding, Overflow, Saturated>::iwidth;

template <int Width, int Whole, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
struct ap_fixed : ap_fixed_base<Width, Whole, true, Rounding, Overflow, Saturated> {
    typedef ap_fixed_base<Width, Whole, true, Rounding, Overflow, Saturated> weft_parent;
    typedef weft_parent Base;
    WEFT_AP_CONSTRUCTORS(ap_fixed)
};

template <int Width, int Whole, ap_q_mode Rounding, ap_o_mode Overflow, int Saturated>
struct ap_ufixed : ap_fixed_base<Width, Whole, false, Rounding, Overflow, Saturated> {
    typedef ap_fixed_base<Width, Whole, false, Rounding, Overflow, Saturated> weft_parent;
    typedef weft_parent Base;
    WEFT_AP_CONSTRUCTORS(ap_ufixed)
};

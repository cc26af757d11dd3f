// ap_int and ap_uint.
#pragma once

#include "storage.h"

template <int Width, bool Signed>
struct ap_int_base : weft_ap::storage<Width, Signed>,
                     weft_ap::integer_readers<ap_int_base<Width, Signed>, Width, Signed> {
    typedef weft_ap::storage<Width, Signed> weft_parent;
    typedef weft_ap::either<Signed, ap_slong, ap_ulong> RetType;
    static constexpr weft_ap::kind weft_kind = weft_ap::wide_integer;
    static constexpr int weft_fraction = 0;
    static const int width = Width;
    static const bool sign_flag = Signed;

    template <class Type> WEFT_AP_FUNCTION static weft_ap::bits<Width> weft_convert(const Type &value) {
        return weft_ap::to_integer<Width>(value);
    }
    WEFT_AP_FUNCTION static weft_ap::bits<Width> weft_parse(const char *text, int radix) {
        return weft_ap::parse_integer<Width>(text, radix);
    }
    WEFT_AP_CONSTRUCTORS(ap_int_base)
    WEFT_AP_ASSIGNMENT

    // As in Vitis, `if (number)` goes through this, and so sees only the low 64 bits.
    WEFT_AP_FUNCTION operator RetType() const {
        return (RetType)this->to_uint64();
    }
    WEFT_AP_INLINE weft_ap::integer<Width, Signed> read() const volatile {
        return *this;
    }
    WEFT_AP_INLINE void write(const ap_int_base &value) volatile {
        *this = value;
    }

    WEFT_AP_FUNCTION bool iszero() const {
        return this->is_zero();
    }
    WEFT_AP_FUNCTION bool sign() const {
        return weft_ap::is_negative<Signed>(this->weft_bits());
    }
    WEFT_AP_FUNCTION bool test(int index) const {
        return this->bit(index);
    }
    WEFT_AP_FUNCTION bool get_bit(int index) const {
        return this->bit(index);
    }
    WEFT_AP_FUNCTION void set(int index, bool value = true) {
        this->bit(index) = value;
    }
    WEFT_AP_FUNCTION void set_bit(int index, bool value) {
        set(index, value);
    }
    WEFT_AP_FUNCTION void clear(int index) {
        set(index, false);
    }
    WEFT_AP_FUNCTION void invert(int index) {
        set(index, !test(index));
    }
    WEFT_AP_FUNCTION void b_not() {
        this->weft_store(~this->weft_bits());
    }

    WEFT_AP_FUNCTION ap_int_base &reverse() {
        this->weft_store(weft_ap::reversed(this->weft_bits()));
        return *this;
    }
    WEFT_AP_FUNCTION ap_int_base &lrotate(int count) {
        WEFT_AP_ASSERT(count >= 0 && count <= Width && "the rotation is longer than the number");
        weft_ap::bits<Width> value = this->weft_bits();
        this->weft_store(weft_ap::shift_left(value, count) |
                         weft_ap::shift_right<false>(value, Width - count));
        return *this;
    }
    WEFT_AP_FUNCTION ap_int_base &rrotate(int count) {
        return lrotate(Width - count);
    }

    template <class Low>
    WEFT_AP_FUNCTION weft_ap::concatenation<ap_int_base &, weft_ap::concatenated<Low>>
    concat(Low &&low) const {
        return {const_cast<ap_int_base &>(*this), low};
    }
};

template <int Width, bool Signed> const int ap_int_base<Width, Signed>::width;

template <int Width> struct ap_int : ap_int_base<Width, true> {
    typedef ap_int_base<Width, true> weft_parent;
    typedef weft_parent Base;
    WEFT_AP_CONSTRUCTORS(ap_int)
};

template <int Width> struct ap_uint : ap_int_base<Width, false> {
    typedef ap_int_base<Width, false> weft_parent;
    typedef weft_parent Base;
    WEFT_AP_CONSTRUCTORS(ap_uint)
};

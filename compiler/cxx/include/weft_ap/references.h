// References to a bit, to a range of bits and to a concatenation. Each reads as an unsigned integer, and can
// be assigned to.
#pragma once

#include "operands.h"

#if !WEFT_AP_CIRCUIT
#include <string>
#endif

namespace weft_ap {

template <int Width, bool Signed> struct storage;

// Defined in text.h.
#if !WEFT_AP_CIRCUIT
template <int Width> std::string integer_text(bits<Width> value, int radix, bool is_signed);
#endif

template <class Type> using if_number = only_if<operand_of<Type>::is != not_a_number>;

// How every integer is read, given its weft_bits() and length().
template <class Self, int Width, bool Signed> struct integer_readers {
    WEFT_AP_FUNCTION bits<Width> weft_read() const {
        return static_cast<const Self *>(this)->weft_bits();
    }

#define WEFT_AP_READ_AS(type, name)                                                                          \
    WEFT_AP_FUNCTION type name() const {                                                                     \
        return (type)low_word(resize<64, Signed>(weft_read()));                                              \
    }
    WEFT_AP_READ_AS(char, to_char)
    WEFT_AP_READ_AS(signed char, to_schar)
    WEFT_AP_READ_AS(unsigned char, to_uchar)
    WEFT_AP_READ_AS(short, to_short)
    WEFT_AP_READ_AS(unsigned short, to_ushort)
    WEFT_AP_READ_AS(int, to_int)
    WEFT_AP_READ_AS(unsigned, to_uint)
    WEFT_AP_READ_AS(long, to_long)
    WEFT_AP_READ_AS(unsigned long, to_ulong)
    WEFT_AP_READ_AS(ap_slong, to_int64)
    WEFT_AP_READ_AS(ap_ulong, to_uint64)
#undef WEFT_AP_READ_AS

    WEFT_AP_FUNCTION bool to_bool() const {
        return !all_zero(weft_read());
    }
    WEFT_AP_FUNCTION float to_float() const {
        return to_real<float, Signed>(weft_read(), 0);
    }
    WEFT_AP_FUNCTION double to_double() const {
        return to_real<double, Signed>(weft_read(), 0);
    }

    WEFT_AP_FUNCTION bool and_reduce() const {
        return weft_read() == low_ones<Width>(static_cast<const Self *>(this)->length());
    }
    WEFT_AP_FUNCTION bool or_reduce() const {
        return to_bool();
    }
    WEFT_AP_FUNCTION bool xor_reduce() const {
        return parity(weft_read());
    }
    WEFT_AP_FUNCTION bool nand_reduce() const {
        return !and_reduce();
    }
    WEFT_AP_FUNCTION bool nor_reduce() const {
        return !or_reduce();
    }
    WEFT_AP_FUNCTION bool xnor_reduce() const {
        return !xor_reduce();
    }

#if !WEFT_AP_CIRCUIT
    std::string to_string(int radix = 2, bool sign = Signed) const {
        return integer_text(weft_read(), radix, radix == 10 ? Signed : radix != 2 && sign && Signed);
    }
#endif
};

template <class Self, int Width, kind Kind = wide_integer>
struct reference : integer_readers<Self, Width, false> {
    static constexpr kind weft_kind = Kind;
    static constexpr int weft_width = Width, weft_fraction = 0, weft_signed = false;

    WEFT_AP_FUNCTION ap_uint<Width> get() const {
        return static_cast<const Self &>(*this);
    }
    template <class Type> WEFT_AP_FUNCTION void set(const Type &value) {
        static_cast<Self &>(*this) = value;
    }
};

} // namespace weft_ap

// Assigning to a reference writes through it, even from a reference of the same type.
#define WEFT_AP_ASSIGN_THROUGH(name, converted)                                                              \
    name(const name &) = default;                                                                            \
    WEFT_AP_FUNCTION name &operator=(const name &value) {                                                    \
        weft_assign(converted);                                                                              \
        return *this;                                                                                        \
    }                                                                                                        \
    template <class Type, weft_ap::if_number<Type> = 0> WEFT_AP_FUNCTION name &operator=(Type value) {       \
        weft_assign(converted);                                                                              \
        return *this;                                                                                        \
    }

template <int Width, bool Signed>
struct ap_bit_ref : weft_ap::reference<ap_bit_ref<Width, Signed>, 1, weft_ap::single_bit> {
    weft_ap::storage<Width, Signed> &whole;
    int index;

    WEFT_AP_FUNCTION ap_bit_ref(weft_ap::storage<Width, Signed> &whole, int index)
        : whole(whole), index(index) {
        WEFT_AP_ASSERT(index >= 0 && index < Width && "the bit lies outside the number");
    }
    WEFT_AP_ASSIGN_THROUGH(ap_bit_ref, value != 0)

    WEFT_AP_FUNCTION operator bool() const {
        return weft_ap::bit_at(whole.weft_bits(), index);
    }
    WEFT_AP_FUNCTION bool operator~() const {
        return !this->to_bool();
    }
    WEFT_AP_FUNCTION int length() const {
        return 1;
    }

    WEFT_AP_FUNCTION weft_ap::bits<1> weft_bits() const {
        return weft_ap::from_word<1>(operator bool());
    }
    template <class Type> WEFT_AP_FUNCTION void weft_assign(const Type &value) {
        bool bit = weft_ap::low_word(weft_ap::to_integer<1>(value));
        whole.weft_store(weft_ap::with_bit(whole.weft_bits(), index, bit));
    }
};

// The bounds are no constants, so a range is as wide as its whole. If `high` is below `low`, it is reversed.
template <int Width, bool Signed, bool OfFixed = false>
struct ap_range_ref : weft_ap::reference<ap_range_ref<Width, Signed, OfFixed>, Width> {
    weft_ap::storage<Width, Signed> &whole;
    int low, span;

    WEFT_AP_FUNCTION ap_range_ref(weft_ap::storage<Width, Signed> &whole, int high, int low)
        : whole(whole), low(low), span(high - low) {
        WEFT_AP_ASSERT(high >= 0 && high < Width && low >= 0 && low < Width &&
                       "the range lies outside the number");
    }
    WEFT_AP_ASSIGN_THROUGH(ap_range_ref, value)

    WEFT_AP_FUNCTION operator ap_ulong() const {
        return this->to_uint64();
    }
    WEFT_AP_FUNCTION int length() const {
        return (span < 0 ? -span : span) + 1;
    }

    // A reversed range is a plain one of the reversed whole.
    WEFT_AP_FUNCTION weft_ap::bits<Width> oriented(weft_ap::bits<Width> value) const {
        return span < 0 ? weft_ap::reversed(value) : value;
    }
    WEFT_AP_FUNCTION int start() const {
        return span < 0 ? Width - 1 - low : low;
    }
    WEFT_AP_FUNCTION weft_ap::bits<Width> weft_bits() const {
        return weft_ap::shift_right<false>(oriented(whole.weft_bits()), start()) &
               weft_ap::low_ones<Width>(length());
    }
    template <class Type> WEFT_AP_FUNCTION void weft_assign(const Type &value) {
        weft_ap::bits<Width> field = weft_ap::to_integer<Width>(value);
        whole.weft_store(
            oriented(weft_ap::with_field(oriented(whole.weft_bits()), start(), length(), field)));
    }
};

namespace weft_ap {

// A concatenation refers to a variable that it may write, and copies anything else.
template <class Part, class Plain = typename std::decay<Part>::type>
using concatenated = either<operand<Plain>::is == builtin_integer, ap_uint<operand<Plain>::width>,
                            either<std::is_same<Part, Plain &>::value, Plain &, Plain>>;

template <class High, class Low>
struct concatenation : reference<concatenation<High, Low>, operand_of<High>::width + operand_of<Low>::width> {
    static constexpr int width = operand_of<High>::width + operand_of<Low>::width;
    High high;
    Low low;

    WEFT_AP_FUNCTION concatenation(High high, Low low) : high(high), low(low) {}
    WEFT_AP_ASSIGN_THROUGH(concatenation, value)

    WEFT_AP_FUNCTION operator ap_ulong() const {
        return this->to_uint64();
    }
    WEFT_AP_FUNCTION int length() const {
        return high.length() + low.length();
    }

    WEFT_AP_FUNCTION bits<width> weft_bits() const {
        return resize<width, false>(high.weft_bits()) << low.length() | resize<width, false>(low.weft_bits());
    }
    template <class Type> WEFT_AP_FUNCTION void weft_assign(const Type &value) {
        ap_uint<width> both = value;
        high.weft_assign(both >> low.length());
        low.weft_assign(both);
    }
};

template <class High, class Low, kind HighKind = operand_of<High>::is, kind LowKind = operand_of<Low>::is,
          only_if<is_integer(HighKind) && is_integer(LowKind) &&
                  (is_arbitrary(HighKind) || is_arbitrary(LowKind))> = 0>
WEFT_AP_FUNCTION concatenation<concatenated<High>, concatenated<Low>> operator,(High &&high, Low &&low) {
    return {high, low};
}

} // namespace weft_ap

#undef WEFT_AP_ASSIGN_THROUGH

// One view of everything that an arbitrary-precision operator or constructor takes.
#pragma once

#include "numerals.h"

template <int Width, bool Signed> struct ap_int_base;
template <int Width> struct ap_int;
template <int Width> struct ap_uint;

namespace weft_ap {

// No enum, since comparing two enums would consult the very operators that ask for a kind.
typedef int kind;
constexpr kind not_a_number = 0;
constexpr kind builtin_integer = 1;
constexpr kind single_bit = 2; // acts as a bool unless it meets an arbitrary-precision type
constexpr kind wide_integer = 3;
constexpr kind fixed_point = 4;
constexpr kind floating_point = 5;
constexpr kind text_numeral = 6;

// Integers and fixed-point numbers also have `width`, `fraction`, `is_signed` and `get`, which gives their
// bits. Floating-point numbers have `real`, the built-in type that holds them.
template <class Type, class = void> struct operand { static constexpr kind is = not_a_number; };

template <int Width, bool Signed> struct builtin_operand {
    static constexpr kind is = builtin_integer;
    static constexpr int width = Width, fraction = 0, is_signed = Signed;
    template <class Type> WEFT_AP_FUNCTION static bits<Width> get(Type value) {
        return from_word<Width>((uint64_t)value);
    }
};

template <class Type>
struct operand<Type, only_if<std::is_integral<Type>::value && sizeof(Type) <= 8, void>>
    : builtin_operand<std::is_same<Type, bool>::value ? 1 : 8 * sizeof(Type), std::is_signed<Type>::value> {};

// Only declared: the call that an enum picks names the type that it is promoted to.
int promoted(int);
unsigned promoted(unsigned);
long promoted(long);
unsigned long promoted(unsigned long);
long promoted(long long);
unsigned long promoted(unsigned long long);

template <class Type>
struct operand<Type, only_if<std::is_enum<Type>::value && std::is_convertible<Type, int>::value, void>>
    : operand<decltype(promoted(Type()))> {};

template <class Type> struct operand<Type, only_if<std::is_floating_point<Type>::value, void>> {
    static constexpr kind is = floating_point;
    typedef either<std::is_same<Type, float>::value, float, double> real;
};

template <class Type>
struct operand<Type,
               only_if<std::is_same<Type, char *>::value || std::is_same<Type, const char *>::value, void>> {
    static constexpr kind is = text_numeral;
};

template <class Type> struct operand<Type, only_if<(Type::weft_width > 0), void>> {
    static constexpr kind is = Type::weft_kind;
    static constexpr int width = Type::weft_width, fraction = Type::weft_fraction,
                         is_signed = Type::weft_signed;
    template <class Qualified> WEFT_AP_FUNCTION static bits<width> get(const Qualified &value) {
        return value.weft_bits();
    }
};

template <class Type> using operand_of = operand<typename std::decay<Type>::type>;
template <kind Kind> using kind_tag = std::integral_constant<kind, Kind>;

constexpr bool is_integer(kind is) {
    return is == builtin_integer || is == single_bit || is == wide_integer;
}

constexpr bool is_arbitrary(kind is) {
    return is == single_bit || is == wide_integer || is == fixed_point;
}

template <int Width, bool Signed> using integer = either<Signed, ap_int<Width>, ap_uint<Width>>;

// An operand's bits, extended by its sign or cut.
template <int Width, class Type> WEFT_AP_FUNCTION bits<Width> extend(const Type &value) {
    return resize<Width, operand_of<Type>::is_signed>(operand_of<Type>::get(value));
}

template <int Width, class Type, kind Kind>
WEFT_AP_FUNCTION bits<Width> to_integer(const Type &value, kind_tag<Kind>) {
    return extend<Width>(value);
}

template <int Width, class Type>
WEFT_AP_FUNCTION bits<Width> to_integer(const Type &value, kind_tag<fixed_point>) {
    return extend<Width>(typename std::decay<Type>::type(value).to_ap_int_base());
}

template <int Width, class Type>
WEFT_AP_FUNCTION bits<Width> to_integer(const Type &value, kind_tag<floating_point>) {
    magnitude<Width> size = magnitude_of<Width>((typename operand_of<Type>::real)value, 0);
    return size.negative ? -size.value : size.value;
}

template <int Width, class Type>
WEFT_AP_FUNCTION bits<Width> to_integer(const Type &text, kind_tag<text_numeral>) {
    return parse_integer<Width>(text, 0);
}

// Any operand as an integer: a fraction is cut toward zero, and the rest wraps.
template <int Width, class Type> WEFT_AP_FUNCTION bits<Width> to_integer(const Type &value) {
    return to_integer<Width>(value, kind_tag<operand_of<Type>::is>());
}

} // namespace weft_ap

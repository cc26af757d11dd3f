// The operators of integers. A result is wide enough for any operands, but a shift keeps its left one's type.
// Pointers and floating point need none: they meet the integer's conversion to a built-in one.
#pragma once

#include "integers.h"

namespace weft_ap {

template <class Left, class Right>
using if_integers = only_if<is_integer(operand<Left>::is) && is_integer(operand<Right>::is) &&
                            (operand<Left>::is == wide_integer || operand<Right>::is == wide_integer)>;

// As in Vitis, a range of a fixed-point number computes as the unsigned long long that it converts to.
template <class Type> struct computes_as_word : std::false_type {};
template <int Width, bool Signed>
struct computes_as_word<ap_range_ref<Width, Signed, true>> : std::true_type {};

template <class Left, class Right>
using if_computes =
    only_if<!computes_as_word<Left>::value && !computes_as_word<Right>::value, if_integers<Left, Right>>;

template <class Type> using if_wide_integer = only_if<operand<Type>::is == wide_integer>;
template <class Type> using own_integer = integer<operand<Type>::width, operand<Type>::is_signed>;

template <class Left, class Right> struct integer_results {
    typedef operand<Left> left;
    typedef operand<Right> right;
    static constexpr int is_signed = left::is_signed || right::is_signed;
    // An unsigned operand takes one more bit beside a signed one.
    static constexpr int left_width = left::width + (is_signed && !left::is_signed);
    static constexpr int right_width = right::width + (is_signed && !right::is_signed);
    static constexpr int common_width = larger(left_width, right_width);
    typedef integer<common_width + 1, is_signed> sum;
    typedef ap_int<common_width + 1> difference;
    typedef integer<left::width + right::width, is_signed> product;
    typedef integer<common_width, is_signed> logic;
    typedef integer<left::width + right::is_signed, is_signed> quotient;
    typedef integer<smaller(left::width, right::width + (left::is_signed && !right::is_signed)),
                    left::is_signed>
        remainder;
    // The least number over -1 takes one more bit.
    static constexpr int division_width =
        larger(left_width + (left::is_signed && right::is_signed), right_width);
};

#define WEFT_AP_EXACT(op, result)                                                                            \
    template <class Left, class Right, if_computes<Left, Right> = 0>                                         \
    WEFT_AP_FUNCTION typename integer_results<Left, Right>::result operator op(Left left, Right right) {     \
        constexpr int width = integer_results<Left, Right>::result::width;                                   \
        return {raw(), extend<width>(left) op extend<width>(right)};                                         \
    }
WEFT_AP_EXACT(+, sum)
WEFT_AP_EXACT(-, difference)
WEFT_AP_EXACT(*, product)
WEFT_AP_EXACT(&, logic)
WEFT_AP_EXACT(|, logic)
WEFT_AP_EXACT(^, logic)
#undef WEFT_AP_EXACT

#define WEFT_AP_DIVISION(op, result)                                                                         \
    template <class Left, class Right, if_computes<Left, Right> = 0>                                         \
    WEFT_AP_FUNCTION typename integer_results<Left, Right>::result operator op(Left left, Right right) {     \
        typedef integer_results<Left, Right> results;                                                        \
        constexpr int width = results::division_width;                                                       \
        bits<width> dividend = extend<width>(left), divisor = extend<width>(right);                          \
        return integer<width, results::is_signed>(                                                           \
            raw(), results::is_signed ? signed_##result<width>(dividend, divisor) : dividend op divisor);    \
    }
WEFT_AP_DIVISION(/, quotient)
WEFT_AP_DIVISION(%, remainder)
#undef WEFT_AP_DIVISION

// A negative count shifts the other way.
template <bool Leftward, class Type, class Count>
WEFT_AP_FUNCTION bits<operand<Type>::width> shifted(Type value, Count count) {
    constexpr int width = operand<Count>::width;
    bits<width> signed_count = operand<Count>::get(count);
    bool backward = is_negative<operand<Count>::is_signed>(signed_count);
    bits<width> size = backward ? -signed_count : signed_count;
    unsigned distance = all_zero(shift_right<false>(size, 32)) ? (unsigned)low_word(size) : ~0u;
    return Leftward != backward ? shift_left(value.weft_bits(), distance)
                                : shift_right<operand<Type>::is_signed>(value.weft_bits(), distance);
}

template <class Type, class Count>
using if_shifts =
    only_if<operand<Type>::is != builtin_integer && !computes_as_word<Type>::value, if_integers<Type, Count>>;

template <class Type, class Count, if_shifts<Type, Count> = 0>
WEFT_AP_FUNCTION own_integer<Type> operator<<(Type value, Count count) {
    return {raw(), shifted<true>(value, count)};
}

template <class Type, class Count, if_shifts<Type, Count> = 0>
WEFT_AP_FUNCTION own_integer<Type> operator>>(Type value, Count count) {
    return {raw(), shifted<false>(value, count)};
}

template <class Type, if_wide_integer<Type> = 0> WEFT_AP_FUNCTION own_integer<Type> operator+(Type value) {
    return value;
}

template <class Type, if_wide_integer<Type> = 0>
WEFT_AP_FUNCTION typename integer_results<bool, Type>::difference operator-(Type value) {
    return false - value;
}

template <class Type, if_wide_integer<Type> = 0> WEFT_AP_FUNCTION own_integer<Type> operator~(Type value) {
    return {raw(), ~value.weft_bits()};
}

template <class Type, if_wide_integer<Type> = 0> WEFT_AP_FUNCTION bool operator!(Type value) {
    return all_zero(value.weft_bits());
}

// Comparisons follow C: beside an unsigned number that is no narrower, and has 32 bits or more, a negative
// one counts as huge.
template <class Left, class Right> struct comparison {
    typedef operand<Left> left;
    typedef operand<Right> right;
    static constexpr int widest = larger(left::width, right::width);
    static constexpr int mixed = left::is_signed != right::is_signed;
    static constexpr int as_unsigned =
        mixed ? widest >= 32 && widest == (left::is_signed ? right::width : left::width) : !left::is_signed;
    WEFT_AP_FUNCTION static bool equal(const Left &first, const Right &second) {
        return extend<widest + (mixed && !as_unsigned)>(first) ==
               extend<widest + (mixed && !as_unsigned)>(second);
    }
    WEFT_AP_FUNCTION static bool less(const Left &first, const Right &second) {
        bits<widest + mixed> lower = extend<widest + mixed>(first), higher = extend<widest + mixed>(second);
        return as_unsigned ? lower < higher : signed_less<widest + mixed>(lower, higher);
    }
};

template <class Number, class Real>
using if_meets_real = only_if<(operand<Number>::is == wide_integer || operand<Number>::is == fixed_point) &&
                              operand<Real>::is == floating_point>;

#define WEFT_AP_COMPARISON(op, ...)                                                                          \
    template <class Left, class Right, if_integers<Left, Right> = 0>                                         \
    WEFT_AP_FUNCTION bool operator op(Left left, Right right) {                                              \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    template <class Left, class Right, if_meets_real<Left, Right> = 0>                                       \
    WEFT_AP_FUNCTION bool operator op(Left left, Right right) {                                              \
        return left.to_double() op(double) right;                                                            \
    }                                                                                                        \
    template <class Left, class Right, if_meets_real<Right, Left> = 0>                                       \
    WEFT_AP_FUNCTION bool operator op(Left left, Right right) {                                              \
        return (double)left op right.to_double();                                                            \
    }
WEFT_AP_COMPARISON(==, comparison<Left, Right>::equal(left, right))
WEFT_AP_COMPARISON(!=, !comparison<Left, Right>::equal(left, right))
WEFT_AP_COMPARISON(<, comparison<Left, Right>::less(left, right))
WEFT_AP_COMPARISON(>=, !comparison<Left, Right>::less(left, right))
WEFT_AP_COMPARISON(>, comparison<Right, Left>::less(right, left))
WEFT_AP_COMPARISON(<=, !comparison<Right, Left>::less(right, left))
#undef WEFT_AP_COMPARISON

} // namespace weft_ap

// The operators of fixed-point numbers. Each lines up the points, and leaves the rest to the integers'
// operator.
#pragma once

#include "fixed.h"

namespace weft_ap {

constexpr bool is_exact(kind is) {
    return is_integer(is) || is == fixed_point;
}

template <class Left, class Right>
using if_fixed_pair = only_if<is_exact(operand<Left>::is) && is_exact(operand<Right>::is) &&
                              (operand<Left>::is == fixed_point || operand<Right>::is == fixed_point)>;

template <class Type> using if_fixed = only_if<operand<Type>::is == fixed_point>;

// A number's bits as an integer, with Added zeros below them and Spare more bits above.
template <class Type, int Added = 0, int Spare = 0>
using scaled_integer = integer<operand<Type>::width + Added + Spare, operand<Type>::is_signed>;

template <int Added = 0, int Spare = 0, class Type>
WEFT_AP_FUNCTION scaled_integer<Type, Added, Spare> scaled(const Type &value) {
    return {raw(), extend<operand<Type>::width + Added + Spare>(value) << Added};
}

template <int Fraction, class Integer>
WEFT_AP_FUNCTION fixed<Integer::width, Integer::width - Fraction, Integer::sign_flag>
with_point(const Integer &value) {
    return {raw(), value.weft_bits()};
}

template <class Left, class Right> struct fractions {
    static constexpr int left = operand<Left>::fraction;
    static constexpr int right = operand<Right>::fraction;
    static constexpr int common = larger(left, right);
    // How many zeros go below each operand.
    static constexpr int left_added = common - left;
    static constexpr int right_added = common - right;
    static constexpr int dividend_added = larger(right, 0);
};

#define WEFT_AP_FIXED_OPERATOR(op, left_added, right_added, fraction)                                        \
    template <class Left, class Right, if_fixed_pair<Left, Right> = 0,                                       \
              class Points = fractions<Left, Right>>                                                         \
    WEFT_AP_FUNCTION auto operator op(Left left, Right right)                                                \
        ->decltype(with_point<fraction>(scaled<left_added>(left) op scaled<right_added>(right))) {           \
        return with_point<fraction>(scaled<left_added>(left) op scaled<right_added>(right));                 \
    }
WEFT_AP_FIXED_OPERATOR(+, Points::left_added, Points::right_added, Points::common)
WEFT_AP_FIXED_OPERATOR(-, Points::left_added, Points::right_added, Points::common)
WEFT_AP_FIXED_OPERATOR(&, Points::left_added, Points::right_added, Points::common)
WEFT_AP_FIXED_OPERATOR(|, Points::left_added, Points::right_added, Points::common)
WEFT_AP_FIXED_OPERATOR(^, Points::left_added, Points::right_added, Points::common)
WEFT_AP_FIXED_OPERATOR(*, 0, 0, Points::left + Points::right)
WEFT_AP_FIXED_OPERATOR(/, Points::dividend_added, 0, Points::left + Points::dividend_added - Points::right)
#undef WEFT_AP_FIXED_OPERATOR

// The spare bit is Vitis's. It decides when a negative number counts as huge beside an unsigned one.
#define WEFT_AP_FIXED_COMPARISON(op)                                                                         \
    template <class Left, class Right, if_fixed_pair<Left, Right> = 0,                                       \
              class Points = fractions<Left, Right>>                                                         \
    WEFT_AP_FUNCTION bool operator op(Left left, Right right) {                                              \
        return scaled<Points::left_added, Points::left_added != 0>(left)                                     \
            op scaled<Points::right_added>(right);                                                           \
    }
WEFT_AP_FIXED_COMPARISON(==)
WEFT_AP_FIXED_COMPARISON(!=)
WEFT_AP_FIXED_COMPARISON(<)
WEFT_AP_FIXED_COMPARISON(>=)
WEFT_AP_FIXED_COMPARISON(>)
WEFT_AP_FIXED_COMPARISON(<=)
#undef WEFT_AP_FIXED_COMPARISON

// A shift keeps the type, and neither rounds nor saturates.
template <class Type, class Count, if_fixed<Type> = 0, if_fixed_pair<Type, Count> = 0>
WEFT_AP_FUNCTION typename Type::weft_own operator<<(Type value, Count count) {
    return {raw(), shifted<true>(value, integer<32, operand<Count>::is_signed>(count))};
}

template <class Type, class Count, if_fixed<Type> = 0, if_fixed_pair<Type, Count> = 0>
WEFT_AP_FUNCTION typename Type::weft_own operator>>(Type value, Count count) {
    return {raw(), shifted<false>(value, integer<32, operand<Count>::is_signed>(count))};
}

template <class Type> using plain_fixed = fixed<Type::width, Type::iwidth, operand<Type>::is_signed>;

template <class Type, if_fixed<Type> = 0> WEFT_AP_FUNCTION plain_fixed<Type> operator+(Type value) {
    return value;
}

template <class Type, if_fixed<Type> = 0>
WEFT_AP_FUNCTION ap_fixed<Type::width + 1, Type::iwidth + 1> operator-(Type value) {
    return {raw(), -extend<Type::width + 1>(value)};
}

template <class Type, if_fixed<Type> = 0> WEFT_AP_FUNCTION plain_fixed<Type> operator~(Type value) {
    return {raw(), ~value.weft_bits()};
}

} // namespace weft_ap

// The maths library in namespace hls. Floats and doubles get the C library's functions; halves go through
// float.
#pragma once

#include "ap_int.h"
#include "hls_half.h"

#include <cmath>
#include <cstdlib>
#include <math.h>

namespace weft_ap {

template <class Type> using if_half = only_if<std::is_same<Type, half>::value>;
template <class Type>
using if_own_number = only_if<operand<Type>::is == wide_integer || operand<Type>::is == fixed_point>;

// The built-in type that a function of this number is computed in. A float has 24 digits, and a few must be
// spare.
template <class Type> using real_for = either<(operand<Type>::width <= 20), float, double>;

template <class Type> WEFT_AP_INLINE real_for<Type> as_real(const Type &value) {
    return to_real<real_for<Type>, operand<Type>::is_signed>(value.weft_bits(), -operand<Type>::fraction);
}

// The formats of results whose size is bounded: with the argument's fraction, or else with its width.
template <class Type, int Whole>
using bounded = either<operand<Type>::is == fixed_point,
                       ap_fixed<larger(operand<Type>::fraction, 0) + Whole, Whole>, Type>;
template <class Type, int Whole> using angle = ap_fixed<operand<Type>::width, Whole>;

// Rounds down. It finds one bit of the root from each two bits of the square.
template <int Width> WEFT_AP_INLINE bits<Width> square_root(bits<Width> square) {
    bits<Width> root = zeros<Width>();
    WEFT_AP_UNROLL
    for (int place = (Width - 1) & ~1; place >= 0; place -= 2) {
        bits<Width> one = from_word<Width>(1) << place, trial = root | one;
        bool fits = !(square < trial);
        square = fits ? square - trial : square;
        root = fits ? root >> 1 | one : root >> 1;
    }
    return root;
}

template <ap_q_mode Rounding, class Type> WEFT_AP_INLINE Type to_whole(const Type &value) {
    constexpr int whole = larger(operand<Type>::width - operand<Type>::fraction, 0) + 2;
    return ap_fixed<whole, whole, Rounding>(value);
}

} // namespace weft_ap

namespace hls {

#define WEFT_MATH_REAL(name)                                                                                 \
    using ::name##f;                                                                                         \
    using std::name;                                                                                         \
    template <class Type, class... Rest, weft_ap::if_half<Type> = 0>                                         \
    WEFT_AP_INLINE half name(Type value, Rest... rest) {                                                     \
        return std::name((float)value, (float)rest...);                                                      \
    }                                                                                                        \
    template <class... Types> WEFT_AP_INLINE half half_##name(Types... values) {                             \
        return std::name((float)values...);                                                                  \
    }

// For fixed point too, by way of floating point. What follows the name is the result's type.
#define WEFT_MATH_ANY(name, ...)                                                                             \
    WEFT_MATH_REAL(name)                                                                                     \
    template <class Type, class... Rest, weft_ap::if_own_number<Type> = 0>                                   \
    WEFT_AP_INLINE __VA_ARGS__ name(Type value, Rest... rest) {                                              \
        return std::name(weft_ap::as_real(value), (weft_ap::real_for<Type>)rest...);                         \
    }

WEFT_MATH_ANY(sin, weft_ap::bounded<Type, 2>)
WEFT_MATH_ANY(cos, weft_ap::bounded<Type, 2>)
WEFT_MATH_ANY(asin, weft_ap::bounded<Type, 3>)
WEFT_MATH_ANY(acos, weft_ap::bounded<Type, 3>)
WEFT_MATH_ANY(atan, weft_ap::angle<Type, 2>)
WEFT_MATH_ANY(atan2, weft_ap::angle<Type, 3>)
WEFT_MATH_ANY(tan, Type)
WEFT_MATH_ANY(sinh, Type)
WEFT_MATH_ANY(cosh, Type)
WEFT_MATH_ANY(tanh, Type)
WEFT_MATH_ANY(asinh, Type)
WEFT_MATH_ANY(acosh, Type)
WEFT_MATH_ANY(atanh, Type)
WEFT_MATH_ANY(exp, Type)
WEFT_MATH_ANY(exp2, Type)
WEFT_MATH_ANY(expm1, Type)
WEFT_MATH_ANY(log, Type)
WEFT_MATH_ANY(log2, Type)
WEFT_MATH_ANY(log10, Type)
WEFT_MATH_ANY(log1p, Type)
WEFT_MATH_ANY(pow, Type)
WEFT_MATH_ANY(cbrt, Type)
WEFT_MATH_ANY(hypot, Type)
WEFT_MATH_ANY(erf, Type)
WEFT_MATH_ANY(erfc, Type)
WEFT_MATH_ANY(fmod, Type)
WEFT_MATH_REAL(sqrt)
WEFT_MATH_REAL(fabs)
WEFT_MATH_REAL(floor)
WEFT_MATH_REAL(ceil)
WEFT_MATH_REAL(trunc)
WEFT_MATH_REAL(round)
WEFT_MATH_REAL(rint)
WEFT_MATH_REAL(nearbyint)
WEFT_MATH_REAL(fmin)
WEFT_MATH_REAL(fmax)
WEFT_MATH_REAL(fdim)
WEFT_MATH_REAL(fma)
WEFT_MATH_REAL(copysign)
WEFT_MATH_REAL(remainder)
WEFT_MATH_REAL(logb)
WEFT_MATH_REAL(lgamma)
WEFT_MATH_REAL(tgamma)
#undef WEFT_MATH_ANY
#undef WEFT_MATH_REAL

using ::exp10;
using ::exp10f;
using ::frexpf;
using ::ilogbf;
using ::ldexpf;
using ::lrintf;
using ::lroundf;
using ::modff;
using ::scalbnf;
using std::abs;
using std::fpclassify;
using std::frexp;
using std::ilogb;
using std::isfinite;
using std::isinf;
using std::isnan;
using std::isnormal;
using std::ldexp;
using std::llrint;
using std::llround;
using std::lrint;
using std::lround;
using std::modf;
using std::nextafter;
using std::scalbn;
using std::signbit;

// These are exact for integers and fixed point.
#define WEFT_MATH_EXACT(name, ...)                                                                           \
    template <class Type, weft_ap::if_own_number<Type> = 0> WEFT_AP_INLINE Type name(Type value) {           \
        return __VA_ARGS__;                                                                                  \
    }
WEFT_MATH_EXACT(fabs, value < 0 ? Type(-value) : value)
WEFT_MATH_EXACT(abs, fabs(value))
WEFT_MATH_EXACT(floor, weft_ap::to_whole<AP_TRN>(value))
WEFT_MATH_EXACT(ceil, -weft_ap::to_whole<AP_TRN>(-value))
WEFT_MATH_EXACT(trunc, weft_ap::to_whole<AP_TRN_ZERO>(value))
WEFT_MATH_EXACT(round, weft_ap::to_whole<AP_RND_INF>(value))
WEFT_MATH_EXACT(rint, weft_ap::to_whole<AP_RND_CONV>(value))
WEFT_MATH_EXACT(nearbyint, rint(value))
#undef WEFT_MATH_EXACT

// Rounds to the nearest. A negative number gives 0.
template <class Type, weft_ap::if_own_number<Type> = 0> WEFT_AP_INLINE Type sqrt(Type value) {
    constexpr int fraction = weft_ap::larger(Type::weft_fraction, 0);
    constexpr int whole = weft_ap::larger(Type::weft_width - Type::weft_fraction, 0) + 1;
    typedef ap_ufixed<whole + 2 * fraction + 2, whole> square;
    constexpr int width = square::width;
    ap_ufixed<width, width - fraction - 1> root(weft_ap::raw(),
                                                weft_ap::square_root(square(value).weft_bits()));
    return value < 0 ? Type(0) : Type(ap_ufixed<whole + fraction, whole, AP_RND>(root));
}

template <class Type, weft_ap::if_own_number<Type> = 0> WEFT_AP_INLINE Type fmin(Type left, Type right) {
    return right < left ? right : left;
}

template <class Type, weft_ap::if_own_number<Type> = 0> WEFT_AP_INLINE Type fmax(Type left, Type right) {
    return left < right ? right : left;
}

template <class Type> WEFT_AP_INLINE Type min(Type left, Type right) {
    return right < left ? right : left;
}

template <class Type> WEFT_AP_INLINE Type max(Type left, Type right) {
    return left < right ? right : left;
}

template <class Type, weft_ap::if_half<Type> = 0> WEFT_AP_INLINE half abs(Type value) {
    return fabs(value);
}

template <class Type, class Result> WEFT_AP_INLINE void sincos(Type value, Result *sine, Result *cosine) {
    *sine = sin(value);
    *cosine = cos(value);
}

WEFT_AP_INLINE void sincosf(float value, float *sine, float *cosine) {
    sincos(value, sine, cosine);
}

// The functions that C lacks, for floating point and by way of it.
#define WEFT_MATH_EXTRA(name, ...)                                                                           \
    WEFT_AP_INLINE float name(float value) {                                                                 \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    WEFT_AP_INLINE double name(double value) {                                                               \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    WEFT_AP_INLINE float name##f(float value) {                                                              \
        return name(value);                                                                                  \
    }                                                                                                        \
    WEFT_AP_INLINE half half_##name(half value) {                                                            \
        return name((float)value);                                                                           \
    }                                                                                                        \
    template <class Type, weft_ap::if_half<Type> = 0> WEFT_AP_INLINE half name(Type value) {                 \
        return half_##name(value);                                                                           \
    }                                                                                                        \
    template <class Type, weft_ap::if_own_number<Type> = 0> WEFT_AP_INLINE Type name(Type value) {           \
        return name(weft_ap::as_real(value));                                                                \
    }
WEFT_MATH_EXTRA(recip, 1 / value)
WEFT_MATH_EXTRA(rsqrt, 1 / std::sqrt(value))
// The period comes off first, which is exact.
WEFT_MATH_EXTRA(sinpi, std::sin(decltype(value)(M_PI) * (value - 2 * std::rint(value / 2))))
WEFT_MATH_EXTRA(cospi, std::cos(decltype(value)(M_PI) * (value - 2 * std::rint(value / 2))))
#undef WEFT_MATH_EXTRA

} // namespace hls

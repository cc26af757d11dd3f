// What all of the arbitrary-precision headers share. They are C++11, and constexpr from C++14 on.
// No name in them is all capitals or a single letter, since kernels define macros such as N and WIDTH.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <type_traits>

#if defined(__SYNTHESIS__) && defined(__clang__)
#define WEFT_AP_CIRCUIT 1
#define WEFT_AP_INLINE inline __attribute__((always_inline, nodebug))
#define WEFT_AP_UNROLL _Pragma("unroll")
#define WEFT_AP_ASSERT(rule) ((void)0)
#else
#include <assert.h>
#define WEFT_AP_CIRCUIT 0
#define WEFT_AP_INLINE inline
#define WEFT_AP_UNROLL
#define WEFT_AP_ASSERT(rule) assert(rule)
#endif

// Being constexpr gives a table of constants a static initialiser, which makes it a ROM.
#if __cplusplus >= 201402L
#define WEFT_AP_FUNCTION WEFT_AP_INLINE constexpr
#else
#define WEFT_AP_FUNCTION WEFT_AP_INLINE
#endif

typedef long long ap_slong;
typedef unsigned long long ap_ulong;

namespace weft_ap {

constexpr int larger(int left, int right) {
    return left > right ? left : right;
}

constexpr int smaller(int left, int right) {
    return left < right ? left : right;
}

constexpr size_t power_of_two_from(size_t least, size_t candidate = 1) {
    return candidate >= least ? candidate : power_of_two_from(least, 2 * candidate);
}

template <bool Condition, class Type = int> using only_if = typename std::enable_if<Condition, Type>::type;
template <bool Condition, class Then, class Else>
using either = typename std::conditional<Condition, Then, Else>::type;

} // namespace weft_ap

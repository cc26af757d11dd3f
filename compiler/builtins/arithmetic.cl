/* Built-ins that are one or a few of the device's instructions. */
#include "compiler/builtins/library.h"

#define PRODUCTS(T, Wide)                                                                                    \
    DEFINE2(T, mul_hi, (Wide)a * b >> 32)                                                                    \
    DEFINE3(T, mad_hi, (uint)mul_hi(a, b) + c)                                                               \
    DEFINE2(T, mul24, (uint)a * b)                                                                           \
    DEFINE3(T, mad24, (uint)a * b + c)
PRODUCTS(int, long)
PRODUCTS(uint, ulong)

int saturated_int(float value) __asm__("llvm.fptosi.sat.i32.f32");
uint saturated_uint(float value) __asm__("llvm.fptoui.sat.i32.f32");

#define SPLIT_CONVERSION(n, m, k, low, high, T, suffix)                                                      \
    BUILTIN T##n convert_##T##n##suffix(float##n a) {                                                        \
        return (T##n)(convert_##T##m##suffix(a.low), convert_##T##k##suffix(a.high));                        \
    }
#define CONVERSION(T, suffix, result)                                                                        \
    BUILTIN T convert_##T##suffix(float a) {                                                                 \
        return result;                                                                                       \
    }                                                                                                        \
    EACH_WIDTH(SPLIT_CONVERSION, T, suffix)
#define ROUNDED_CONVERSIONS(T, Word, least, most, mode, whole)                                               \
    CONVERSION(T, mode, (Word)whole)                                                                         \
    CONVERSION(T, _sat##mode, __builtin_elementwise_min(__builtin_elementwise_max(saturated_##Word(whole), (Word)least), (Word)most))
#define CONVERSIONS(...)                                                                                     \
    ROUNDED_CONVERSIONS(__VA_ARGS__, , a)                                                                    \
    ROUNDED_CONVERSIONS(__VA_ARGS__, _rtz, a)                                                                \
    ROUNDED_CONVERSIONS(__VA_ARGS__, _rte, rint(a))                                                          \
    ROUNDED_CONVERSIONS(__VA_ARGS__, _rtp, ceil(a))                                                          \
    ROUNDED_CONVERSIONS(__VA_ARGS__, _rtn, floor(a))

CONVERSIONS(char, int, CHAR_MIN, CHAR_MAX)
CONVERSIONS(uchar, int, 0, UCHAR_MAX)
CONVERSIONS(short, int, SHRT_MIN, SHRT_MAX)
CONVERSIONS(ushort, int, 0, USHRT_MAX)
CONVERSIONS(int, int, INT_MIN, INT_MAX)
CONVERSIONS(uint, uint, 0, UINT_MAX)

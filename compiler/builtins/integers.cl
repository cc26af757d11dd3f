/* Integer built-ins for which PoCL's code branches, or takes pains over an overflow that a word has room for. */
#include "compiler/builtins/library.h"

#define NARROW(T, least, most)                                                                               \
    DEFINE2(T, add_sat, __builtin_elementwise_min(__builtin_elementwise_max(a + b, least), most))            \
    DEFINE2(T, sub_sat, __builtin_elementwise_min(__builtin_elementwise_max(a - b, least), most))            \
    DEFINE2(T, hadd, (a + b) >> 1)                                                                           \
    DEFINE2(T, rhadd, (a + b + 1) >> 1)
NARROW(char, CHAR_MIN, CHAR_MAX)
NARROW(uchar, 0, UCHAR_MAX)
NARROW(short, SHRT_MIN, SHRT_MAX)
NARROW(ushort, 0, USHRT_MAX)

int saturated_sum(int a, int b) __asm__("llvm.sadd.sat.i32");
int saturated_difference(int a, int b) __asm__("llvm.ssub.sat.i32");
DEFINE2(int, add_sat, saturated_sum(a, b))
DEFINE2(int, sub_sat, saturated_difference(a, b))

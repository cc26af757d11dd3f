/* What every file of built-in functions starts with. They are compiled for PoCL's host, under PoCL's names,
   so that each takes the place of the function of the same name in PoCL's library. */
#ifndef WEFT_LIBRARY_H
#define WEFT_LIBRARY_H

#include <_builtin_renames.h>
#include <opencl-c.h>

#include "compiler/builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define BUILTIN __attribute__((overloadable))

/* Calls X with each vector width, the widths of its two parts, and their selectors. */
#define EACH_WIDTH(X, ...)                                                                                   \
    X(2, , , s0, s1, __VA_ARGS__)                                                                            \
    X(3, 2, , s01, s2, __VA_ARGS__)                                                                          \
    X(4, 2, 2, lo, hi, __VA_ARGS__)                                                                          \
    X(8, 4, 4, lo, hi, __VA_ARGS__)                                                                          \
    X(16, 8, 8, lo, hi, __VA_ARGS__)

/* The lanes are scalar, so a function of vectors is best made of the function of scalars. */
#define SPLIT1(n, m, k, low, high, name, R, A)                                                               \
    BUILTIN R##n name(A##n a) {                                                                              \
        return (R##n)(name(a.low), name(a.high));                                                            \
    }
#define SPLIT2(n, m, k, low, high, name, R, A, B)                                                            \
    BUILTIN R##n name(A##n a, B##n b) {                                                                      \
        return (R##n)(name(a.low, b.low), name(a.high, b.high));                                             \
    }
#define SPLIT3(n, m, k, low, high, name, T)                                                                  \
    BUILTIN T##n name(T##n a, T##n b, T##n c) {                                                              \
        return (T##n)(name(a.low, b.low, c.low), name(a.high, b.high, c.high));                              \
    }
#define WIDEN_LAST(n, m, k, low, high, name, T, B)                                                           \
    BUILTIN T##n name(T##n a, B b) {                                                                         \
        return name(a, (B##n)b);                                                                             \
    }

#define SPLIT_WITH_RESULT(n, m, k, low, high, name, T, Out, PARAMETERS, ARGUMENTS)                           \
    BUILTIN T##n name(PARAMETERS(T##n), private Out##n *out) {                                               \
        Out##m first;                                                                                        \
        Out##k second;                                                                                       \
        T##n result = (T##n)(name(ARGUMENTS(.low), &first), name(ARGUMENTS(.high), &second));                \
        *out = (Out##n)(first, second);                                                                      \
        return result;                                                                                       \
    }                                                                                                        \
    IN_OTHER_SPACES(name, T##n, Out##n, PARAMETERS, ARGUMENTS)
#define IN_SPACE(space, name, T, Out, PARAMETERS, ARGUMENTS)                                                 \
    BUILTIN T name(PARAMETERS(T), space Out *out) {                                                          \
        Out own;                                                                                             \
        T result = name(ARGUMENTS(), &own);                                                                  \
        *out = own;                                                                                          \
        return result;                                                                                       \
    }
#define IN_OTHER_SPACES(...) IN_SPACE(global, __VA_ARGS__) IN_SPACE(local, __VA_ARGS__)
#define WITH_RESULT(...) IN_OTHER_SPACES(__VA_ARGS__) EACH_WIDTH(SPLIT_WITH_RESULT, __VA_ARGS__)
#define ONE_PARAMETER(T) T a
#define ONE_ARGUMENT(part) a part
#define TWO_PARAMETERS(T) T a, T b
#define TWO_ARGUMENTS(part) a part, b part

/* Given a function of scalars with a second result through a private pointer, each defines its other forms.
 */
#define WITH_RESULT1(name, T, Out) WITH_RESULT(name, T, Out, ONE_PARAMETER, ONE_ARGUMENT)
#define WITH_RESULT2(name, T, Out) WITH_RESULT(name, T, Out, TWO_PARAMETERS, TWO_ARGUMENTS)

#define VECTORS1(name, T) EACH_WIDTH(SPLIT1, name, T, T)
#define VECTORS2(name, T) EACH_WIDTH(SPLIT2, name, T, T, T)
#define VECTORS3(name, T) EACH_WIDTH(SPLIT3, name, T)

/* Each defines a function of scalars a, b and c, and its vector forms. */
#define DEFINE1(T, name, result)                                                                             \
    BUILTIN T name(T a) {                                                                                    \
        return result;                                                                                       \
    }                                                                                                        \
    VECTORS1(name, T)
#define DEFINE2(T, name, result)                                                                             \
    BUILTIN T name(T a, T b) {                                                                               \
        return result;                                                                                       \
    }                                                                                                        \
    VECTORS2(name, T)
#define DEFINE3(T, name, result)                                                                             \
    BUILTIN T name(T a, T b, T c) {                                                                          \
        return result;                                                                                       \
    }                                                                                                        \
    VECTORS3(name, T)

#endif

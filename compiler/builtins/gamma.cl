/* PoCL's tgamma underflows too early beside the poles far below zero. This one steps up from there first. It
   has the source's own name, so that it can call PoCL's. */
#include "compiler/builtins/library.h"

#undef tgamma

#define GAMMA(T, least)                                                                                      \
    BUILTIN T tgamma(T x) {                                                                                  \
        T product = 1;                                                                                       \
        for (int left = x < least && x > 2 * least ? 16 : 0; left; left--)                                   \
            product *= x++;                                                                                  \
        return _cl_tgamma(x) / product;                                                                      \
    }                                                                                                        \
    VECTORS1(tgamma, T)

GAMMA(float, -32)
GAMMA(double, -168)

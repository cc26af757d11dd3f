/* Vector forms of PoCL's scalar functions. Its own are written for SSE: they run every path for every element,
   and cannot share their code. */
#include "compiler/builtins/library.h"

#define BOTH1(name) VECTORS1(name, float) VECTORS1(name, double)
#define BOTH2(name) VECTORS2(name, float) VECTORS2(name, double)

BOTH1(acosh) BOTH1(asinh) BOTH1(atanh) BOTH1(cosh) BOTH1(sinh) BOTH1(tanh)
BOTH1(acospi) BOTH1(asinpi) BOTH2(atan2pi)
BOTH1(erf) BOTH1(erfc) BOTH1(lgamma)
BOTH1(expm1) BOTH1(log1p) BOTH1(logb)
BOTH2(fmod) BOTH2(remainder) BOTH2(maxmag) BOTH2(minmag) BOTH2(nextafter)
EACH_WIDTH(SPLIT2, rootn, float, float, int)
EACH_WIDTH(SPLIT2, rootn, double, double, int)

/* The other files have these for floats. */
#define DOUBLE1(name) VECTORS1(name, double)
#define DOUBLE2(name) VECTORS2(name, double)

DOUBLE1(sin) DOUBLE1(cos) DOUBLE1(tan) DOUBLE1(asin) DOUBLE1(acos) DOUBLE1(atan) DOUBLE2(atan2)
DOUBLE1(exp) DOUBLE1(exp2) DOUBLE1(exp10) DOUBLE1(log) DOUBLE1(log2) DOUBLE1(log10)
DOUBLE2(pow) DOUBLE2(powr) DOUBLE1(cbrt) DOUBLE2(hypot)
DOUBLE1(floor) DOUBLE1(ceil) DOUBLE1(trunc) DOUBLE1(round) DOUBLE1(rint)
EACH_WIDTH(SPLIT2, pown, double, double, int)

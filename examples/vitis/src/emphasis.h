// The number formats that the kernel and its host share.
#pragma once

#include <ap_fixed.h>

// From -1 to just under 1. A result is rounded to the nearest step, and clipped.
typedef ap_fixed<16, 1, AP_RND, AP_SAT> sample;
typedef ap_ufixed<16, 4> factor;

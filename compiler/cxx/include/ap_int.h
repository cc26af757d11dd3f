// Integers and fixed-point numbers of any width, with the interface and the layout that Vitis HLS gives them.
#pragma once

#include "weft_ap/bit_width.h"
#include "weft_ap/fixed_operators.h"
#include "weft_ap/half.h"

// Libraries of kernels use these. Widths need no limit here, so AP_INT_MAX_W sets none.
#define AP_MAX(left, right) ((left) > (right) ? (left) : (right))
#define AP_MIN(left, right) ((left) < (right) ? (left) : (right))
#define AP_ABS(value) ((value) >= 0 ? (value) : -(value))
#ifndef AP_INT_MAX_W
#define AP_INT_MAX_W 1024
#endif

#if !WEFT_AP_CIRCUIT
#include "weft_ap/text.h"

// Test benches count on these coming with this header.
#include <iomanip>
#include <limits>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

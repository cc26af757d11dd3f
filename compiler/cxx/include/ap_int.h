// Integers and fixed-point numbers of any width, with the interface and the layout that Vitis HLS gives them.
#pragma once

#include "weft_ap/bit_width.h"
#include "weft_ap/fixed_operators.h"
#include "weft_ap/half.h"

#if !WEFT_AP_CIRCUIT
#include "weft_ap/text.h"

// Test benches count on these coming with this header.
#include <cmath>
#include <iomanip>
#include <limits>
#include <sstream>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

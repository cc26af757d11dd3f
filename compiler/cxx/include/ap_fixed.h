// Fixed-point numbers. As in Vitis HLS, they come with the integers.
#pragma once

#include "ap_int.h"

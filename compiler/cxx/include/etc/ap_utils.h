// The vendor keeps this header in both places.
#pragma once

#include "../ap_utils.h"

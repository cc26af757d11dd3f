// The type `half`.
#pragma once

#include "weft_ap/half.h"

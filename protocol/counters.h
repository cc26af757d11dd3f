/* The counters of a completion record, as the host keeps them. */
#ifndef WEFT_COUNTERS_H
#define WEFT_COUNTERS_H

#include <stdint.h>

struct weft_counters {
#define COUNTER(field, NAME) uint64_t field;
#include "protocol/counters.def"
};

#endif

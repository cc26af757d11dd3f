/* A pipeline's area, before synthesis. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_AREA_H
#define WEFT_COMPILER_HLS_SCHEDULE_AREA_H

#include "compiler/hls/schedule/plan.h"

/* In the six-input LUTs of an UltraScale+ part, with those that serve as RAM. */
unsigned estimate_luts(const struct pipeline *pipeline);

#endif

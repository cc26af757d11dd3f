/* How often a loop starts an iteration, if memory keeps up and no two accesses conflict in a bank. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_PACE_H
#define WEFT_COMPILER_HLS_SCHEDULE_PACE_H

#include "compiler/hls/graph/pipeline.h"

/* Of a loop without those inside it. */
struct pace {
    unsigned depth;
    unsigned interval; /* 0 if an iteration waits for the whole of the one before it */
    const char *limit;
};

/* One for each loop, by its id. */
struct pace *find_paces(const struct pipeline *pipeline);

#endif

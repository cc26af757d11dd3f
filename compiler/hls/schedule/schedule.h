/* Decides in which cycle each node runs. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_SCHEDULE_H
#define WEFT_COMPILER_HLS_SCHEDULE_SCHEDULE_H

#include "compiler/hls/graph/pipeline.h"

/* Removes dead nodes, cuts the hyperblocks into segments, and pipelines a single work-item's loops. */
void schedule(struct pipeline *pipeline);
/* The stages on the way through a hyperblock. */
unsigned depth_of(const struct hyperblock *hyperblock);

#endif

/* How the iterations of a pipelined loop keep out of each other's way. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_TIES_H
#define WEFT_COMPILER_HLS_SCHEDULE_TIES_H

#include "compiler/hls/graph/pipeline.h"

/* Sets each node's earliest segment. What one iteration leaves to the next is read in the segment that writes
   it, where that can be: tokens keep their order within a segment, so then no iteration waits. */
void tie_segments(const struct pipeline *pipeline, const struct hyperblock *hyperblock);
/* For all that could not be tied, once the hyperblock has its segments. */
void add_exclusions(const struct pipeline *pipeline, const struct hyperblock *hyperblock);
const char *describe_carried(const struct node *previous);

#endif

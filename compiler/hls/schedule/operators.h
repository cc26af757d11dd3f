/* Operators as a resource, at which nodes take turns. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_OPERATORS_H
#define WEFT_COMPILER_HLS_SCHEDULE_OPERATORS_H

#include "compiler/hls/graph/pipeline.h"

/* A modulo reservation table, with an operator of each kind for every `turns` of the hyperblocks' nodes. */
struct pools *make_pools(struct list hyperblocks, unsigned period, unsigned turns);
/* Takes the first stage, from `stage` on, in which an operator is free for the node. */
unsigned reserve(struct pools *pools, const struct node *node, unsigned stage);
/* Gives each of the scheduled nodes its unit. */
void bind_units(struct pipeline *pipeline);

#endif

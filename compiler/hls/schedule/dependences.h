/* Alias analysis: which accesses must keep their order. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_DEPENDENCES_H
#define WEFT_COMPILER_HLS_SCHEDULE_DEPENDENCES_H

#include "compiler/hls/graph/pipeline.h"

/* How two accesses, of which at least one writes, may alias. */
enum alias {
    NO_ALIAS,
    ALIAS_IF_BUFFERS_DO, /* only if the host passes buffers that overlap */
    MAY_ALIAS,
};

enum alias alias_of(const struct pipeline *pipeline, const struct node *a, const struct node *b);
/* Whether `later` must wait until `earlier` is complete. */
bool must_follow(const struct pipeline *pipeline, const struct node *earlier, const struct node *later);
/* Sets the loop's `limit` if accesses of different iterations may alias, or else `needs_distinct_buffers`. */
void check_carried_accesses(const struct pipeline *pipeline, struct pipeline_loop *loop);

#endif

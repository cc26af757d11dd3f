/* What is known of an address before the kernel runs. */
#ifndef WEFT_COMPILER_HLS_GRAPH_ADDRESSES_H
#define WEFT_COMPILER_HLS_GRAPH_ADDRESSES_H

#include "compiler/hls/graph/graph.h"

/* All bits below this one are known to be zero. */
unsigned low_zeros(struct node *node);
/* Returns `node` less a constant, which is added to `*offset`. */
struct node *split_offset(struct node *node, uint32_t *offset);
/* Whether the node's low bits grow by a constant in each iteration of an innermost loop. */
bool find_stride(const struct node *node, const struct pipeline_loop *loop, int32_t *stride);
/* The same from one lane to the next. It may be wrong, and so may decide only speed. */
bool guess_lane_stride(const struct node *node, int32_t *stride);

#endif

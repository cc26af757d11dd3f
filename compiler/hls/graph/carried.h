/* Values that a loop carries to its next iteration, or leaves to the code after it. */
#ifndef WEFT_COMPILER_HLS_GRAPH_CARRIED_H
#define WEFT_COMPILER_HLS_GRAPH_CARRIED_H

#include "compiler/hls/graph/graph.h"

/* Whether lanes can leave the loop at different times, so that each must know whether it is still in. */
bool lanes_diverge(const struct pipeline *pipeline, const struct pipeline_loop *loop);
/* A select in the loop's first hyperblock: `start` in the first iteration, and then what `keep` has stored
   for the select's last operand. */
struct node *carried(const struct pipeline_loop *loop, struct node *start);
/* The same, where the value takes several iterations to come round, as in a shift register. The loop must be
   pipelined. */
struct node *carried_for(const struct pipeline_loop *loop, struct node *start, unsigned iterations,
                         struct node **reader);
/* `reader` is the PREVIOUS node that gets the value in the next iteration; NULL if there is none. */
struct node *keep(struct node *value, struct node *reader);
/* The value of `node` in the current hyperblock, which may come after the node's loop. */
struct node *value_after_loops(const struct pipeline *pipeline, struct node *node);

#endif

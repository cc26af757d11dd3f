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

enum order {
    ANY_ORDER,
    /* The later may start with the earlier. If they share a port, that keeps their order. */
    STARTS_IN_ORDER,
    AFTER_COMPLETION,
};

enum alias alias_of(const struct pipeline *pipeline, const struct node *a, const struct node *b);
/* For one work-item, or one iteration. */
enum order order_between(const struct pipeline *pipeline, const struct node *earlier,
                         const struct node *later);

/* Between two accesses in different iterations of their pipelined loop. */
struct carried_order {
    enum order order;
    bool if_buffers_alias;
    /* The hint that denies it; NULL if none does. */
    const struct hint *denial;
    unsigned most_overlap; /* in iterations, between the two; 0 for any number */
};

struct carried_order carried_order(const struct pipeline *pipeline, const struct node *a,
                                   const struct node *b);

/* The first of an item's accesses stands for the others. */
static inline bool is_leading_access(const struct node *node) {
    return class_of(node) == CLASS_ACCESS && (!node->access.item || first_of(*node->access.item) == node);
}

#endif

/* Makes nodes, at the end of the current hyperblock. Constants are folded, and equal nodes are shared. A
   value is a plain row of bits, whatever its type in the source. */
#ifndef WEFT_COMPILER_HLS_GRAPH_GRAPH_H
#define WEFT_COMPILER_HLS_GRAPH_GRAPH_H

#include "compiler/hls/graph/pipeline.h"

/* Where new nodes go, and the line that they come from. */
extern struct cursor {
    struct hyperblock *hyperblock;
    struct location location;
    unsigned next_id;
} cursor;

/* Adds a copy of `node`, with no folding and no sharing. */
struct node *append(struct node node);
/* These share, but do not fold. */
struct node *share(struct node node);
struct node *make(enum op op, unsigned width, const char *text, struct node *a, struct node *b,
                  struct node *c);

struct node *constant(unsigned width, uint64_t value);
struct node *like(const struct node *model, uint64_t value);
bool is_constant(const struct node *node, uint64_t value);
uint64_t all_ones(unsigned width);

/* For ADD to LESS. */
struct node *binary(enum op op, struct node *a, struct node *b);
struct node *invert(struct node *a);
struct node *choose(struct node *condition, struct node *then, struct node *otherwise);
struct node *slice(struct node *a, unsigned lowest, unsigned width);
struct node *sign_of(struct node *a);
/* `low` may be NULL. */
struct node *join(struct node *high, struct node *low);
struct node *resize(struct node *a, unsigned width, bool is_signed);
struct node *shift_left(struct node *a, unsigned distance);
struct node *shift_right(struct node *a, unsigned distance, bool is_signed);
/* `whole` with `part` in place of the bits from `lowest` on. */
struct node *splice(struct node *whole, unsigned lowest, struct node *part);

/* All bits from this one up are known to be zero. */
unsigned significant_bits(const struct node *node);

#endif

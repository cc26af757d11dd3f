/* Makes the KEEP and PREVIOUS nodes by which values outlive an iteration. */
#include "compiler/hls/graph/carried.h"

static struct node *previous(unsigned width) {
    return append((struct node){.op = OP_PREVIOUS, .width = width});
}

struct node *carried(const struct pipeline_loop *loop, struct node *start) {
    struct node *first = make(OP_INPUT, 1, format_text("loop%u_first", loop->id), NULL, NULL, NULL);
    return choose(first, start, previous(start->width));
}

struct node *carried_for(const struct pipeline_loop *loop, struct node *start, unsigned iterations,
                         struct node **reader) {
    struct node *age = carried(loop, constant(bits_for(iterations + 1), 0));
    struct node *is_young = binary(OP_BELOW, age, like(age, iterations));
    keep(binary(OP_ADD, age, resize(is_young, age->width, false)), age->operands[2]);
    *reader = previous(start->width);
    (*reader)->number = iterations;
    return choose(is_young, start, *reader);
}

struct node *keep(struct node *value, struct node *reader) {
    assert(!reader || (reader->op == OP_PREVIOUS && !reader->partner && reader->width == value->width));
    struct node *kept = append((struct node){.op = OP_KEEP,
                                             .width = value->width,
                                             .operands = {value},
                                             .partner = reader,
                                             .number = reader ? reader->number : 0});
    if (reader)
        reader->partner = kept;
    return kept;
}

bool lanes_diverge(const struct pipeline *pipeline, const struct pipeline_loop *loop) {
    return pipeline->lanes > 1 || loop->has_barrier;
}

/* One bit may be a predicate, which must be false for a lane that never entered. */
static struct node *keep_live_out(const struct pipeline *pipeline, struct node *node) {
    struct pipeline_loop *loop = node->scope;
    struct cursor outside = cursor;
    struct node *reader = NULL, *value = node;
    cursor.location = node->location;
    if (lanes_diverge(pipeline, loop)) {
        cursor.hyperblock = loop->first;
        struct node *held = node->width == 1 ? carried(loop, constant(1, 0)) : previous(node->width);
        reader = node->width == 1 ? held->operands[2] : held;
        cursor.hyperblock = loop->last;
        value = choose(loop->active, node, held);
    }
    cursor.hyperblock = loop->last;
    struct node *kept = keep(value, reader);
    kept->scope = loop->parent;
    kept->variable = node->variable;
    outside.next_id = cursor.next_id;
    cursor = outside;
    return kept;
}

struct node *value_after_loops(const struct pipeline *pipeline, struct node *node) {
    assert(node); /* a value is defined before it is used, and phis before their loops */
    while (node->scope && node->scope->closed) {
        if (!node->live_out)
            node->live_out = keep_live_out(pipeline, node);
        node = node->live_out;
    }
    return node;
}

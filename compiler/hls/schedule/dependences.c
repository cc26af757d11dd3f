/* Compares the memories, buffers, offsets and strides of accesses. */
#include "compiler/hls/schedule/dependences.h"

#include <CL/cl.h>

enum {
    LOOK_DEPTH = 12
};

static uint64_t unrestricted(const struct pipeline *pipeline, uint64_t buffers) {
    for (unsigned i = 0; i < pipeline->kernel->argument_count && i < ARGUMENT_BITS - 1; i++)
        if (pipeline->kernel->arguments[i].type_qualifier & CL_KERNEL_ARG_TYPE_RESTRICT)
            buffers &= ~(UINT64_C(1) << i);
    return buffers;
}

enum alias alias_of(const struct pipeline *pipeline, const struct node *a, const struct node *b) {
    const struct access *x = &a->access, *y = &b->access;
    if (x->memory != y->memory || a->op == OP_DIVISION || (a->op == OP_LOAD && b->op == OP_LOAD))
        return NO_ALIAS;
    if (x->memory->kind != MEMORY_GLOBAL || (x->buffers & y->buffers) ||
        (x->buffers | y->buffers) >> (ARGUMENT_BITS - 1))
        return MAY_ALIAS;
    return unrestricted(pipeline, x->buffers) && unrestricted(pipeline, y->buffers) ? ALIAS_IF_BUFFERS_DO
                                                                                    : NO_ALIAS;
}

static bool is_fenced(const struct node *a, const struct node *b) {
    const struct access *x = &a->access, *y = &b->access;
    return x->memory->kind <= MEMORY_LOCAL && y->memory->kind <= MEMORY_LOCAL &&
           (x->ordered || y->ordered || x->epoch != y->epoch);
}

/* How far `b` starts after `a`, if both add a constant to one address. */
static bool find_distance(const struct node *a, const struct node *b, int64_t *distance) {
    *distance = (int32_t)(b->access.offset - a->access.offset);
    return a->operands[ADDRESS] == b->operands[ADDRESS];
}

bool must_follow(const struct pipeline *pipeline, const struct node *earlier, const struct node *later) {
    int64_t distance = 0;
    bool apart = find_distance(earlier, later, &distance) &&
                 (distance >= earlier->access.bytes || -distance >= later->access.bytes);
    return is_fenced(earlier, later) || (!apart && alias_of(pipeline, earlier, later) != NO_ALIAS);
}

/* Whether the node's low bits grow by a constant in each iteration. A narrow counter may wrap. */
static bool find_stride(const struct node *node, const struct pipeline_loop *loop, unsigned depth,
                        uint32_t *stride) {
    struct node *const *operands = node->operands;
    uint32_t other = 0;
    *stride = 0;
    if (node->hyperblock != loop->first)
        return true;
    if (node->op == OP_SELECT && operands[2]->op == OP_PREVIOUS && node->width >= 32) {
        const struct node *next = operands[2]->partner->operands[0];
        if (next->op != OP_ADD || next->operands[0] != node || next->operands[1]->op != OP_CONSTANT)
            return false;
        *stride = next->operands[1]->number;
        return true;
    }
    if (!depth || !operands[0] || !find_stride(operands[0], loop, depth - 1, stride))
        return false;
    if (node->op == OP_SLICE)
        return node->number == 0;
    if (node->op == OP_JOIN && operands[1]->op == OP_CONSTANT && operands[1]->width < 32) {
        *stride <<= operands[1]->width;
        return true;
    }
    if ((node->op != OP_ADD && node->op != OP_SUB) || !find_stride(operands[1], loop, depth - 1, &other))
        return false;
    *stride += node->op == OP_ADD ? other : -other;
    return true;
}

/* True if the pair of accesses moves on in each iteration by at least the bytes that it covers. */
static bool stride_separates(const struct pipeline_loop *loop, const struct node *a, const struct node *b) {
    int64_t distance = 0;
    uint32_t stride = 0;
    if (!find_distance(a, b, &distance) || !find_stride(a->operands[ADDRESS], loop, LOOK_DEPTH, &stride))
        return false;
    int64_t step = (int32_t)stride < 0 ? -stride : stride;
    return distance + b->access.bytes <= step && a->access.bytes - distance <= step;
}

void check_carried_accesses(const struct pipeline *pipeline, struct pipeline_loop *loop) {
    struct list earlier = {0};
    EACH (struct node, b, loop->first->nodes) {
        if (class_of(b) != CLASS_ACCESS)
            continue;
        EACH (struct node, a, earlier) {
            enum alias alias = stride_separates(loop, a, b) ? NO_ALIAS : alias_of(pipeline, a, b);
            loop->needs_distinct_buffers |= alias == ALIAS_IF_BUFFERS_DO;
            if (alias == MAY_ALIAS || is_fenced(a, b)) {
                loop->limit =
                    format_text("the order of the %s on line %u and the %s on line %u", op_infos[a->op].name,
                                a->location.line, op_infos[b->op].name, b->location.line);
                return;
            }
        }
        list_add(&earlier, b);
    }
}

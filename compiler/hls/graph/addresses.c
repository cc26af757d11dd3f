/* Finds the alignment, the constant part and the stride of an address. */
#include "compiler/hls/graph/addresses.h"

#include <string.h>
#include <sys/param.h>

enum {
    LOOK_DEPTH = 12
};

static unsigned zeros_within(struct node *node, unsigned depth);

/* By induction: a value that comes round to itself has the zeros that all else on its way has. */
static unsigned zeros_of_previous(struct node *node, unsigned depth) {
    if (!node->partner || node->visited)
        return node->partner ? node->width : 0;
    node->visited = true;
    unsigned zeros = zeros_within(node->partner->operands[0], depth);
    node->visited = false;
    return zeros;
}

static unsigned zeros_within(struct node *node, unsigned depth) {
    if (node->op == OP_CONSTANT)
        return node->number ? (unsigned)__builtin_ctzll(node->number) : node->width;
    if (node->op == OP_ARGUMENT || !depth--)
        return node->op == OP_ARGUMENT ? node->number : 0;
    struct node *const *operands = node->operands + (node->op == OP_SELECT);
    unsigned zeros = 0, other = 0;
    switch (node->op) {
    case OP_PREVIOUS:
        return zeros_of_previous(node, depth);
    case OP_SLICE:
    case OP_EXTEND:
    case OP_KEEP:
        zeros = node->op == OP_SLICE && node->number ? 0 : zeros_within(operands[0], depth);
        return MIN(zeros, node->width);
    case OP_JOIN:
        zeros = zeros_within(operands[1], depth);
        return zeros < operands[1]->width ? zeros : zeros + zeros_within(operands[0], depth);
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_SELECT:
        zeros = zeros_within(operands[1], depth);
        other = zeros ? zeros_within(operands[0], depth) : 0;
        return MIN(zeros, other);
    case OP_AND:
    case OP_MUL:
        zeros = zeros_within(operands[0], depth);
        other = zeros_within(operands[1], depth);
        if (node->op == OP_AND)
            return MAX(zeros, other);
        return starts_with(node->text, "MulLow") ? MIN(zeros + other, node->width) : 0;
    default:
        return 0;
    }
}

unsigned low_zeros(struct node *node) {
    return zeros_within(node, LOOK_DEPTH);
}

/* The low `width` bits of a sum need only those of its terms, so constants can be drawn out of indices. */
static struct node *split_within(struct node *node, unsigned width, uint32_t scale, uint32_t *offset,
                                 unsigned depth) {
    struct node *a = node->operands[0], *b = node->operands[1];
    if (node->op == OP_CONSTANT) {
        *offset += scale * node->number;
        return constant(width, 0);
    }
    if (!depth)
        return slice(node, 0, width);
    if (node->op == OP_SLICE && node->number == 0)
        return split_within(a, width, scale, offset, depth);
    if (node->op == OP_JOIN && is_constant(b, 0) && b->width < width)
        return join(split_within(a, width - b->width, scale << b->width, offset, depth - 1), b);
    if (node->op == OP_JOIN && a->op == OP_CONSTANT && b->width < width) {
        *offset += scale * (a->number << b->width);
        return resize(b, width, false);
    }
    if (node->op == OP_ADD ||
        (node->op == OP_OR && b->op == OP_CONSTANT && low_zeros(a) >= significant_bits(b))) {
        a = split_within(a, width, scale, offset, depth - 1);
        return binary(OP_ADD, a, split_within(b, width, scale, offset, depth - 1));
    }
    return slice(node, 0, width);
}

struct node *split_offset(struct node *node, uint32_t *offset) {
    uint32_t found = 0;
    struct node *rest = split_within(node, node->width, 1, &found, LOOK_DEPTH / 2);
    *offset += found;
    return found ? rest : node;
}

/* A narrow counter may wrap. */
static bool stride_within(const struct node *node, const struct pipeline_loop *loop, unsigned depth,
                          uint32_t *stride) {
    struct node *const *operands = node->operands;
    uint32_t other = 0;
    *stride = 0;
    if (node->hyperblock != loop->first)
        return true;
    if (node->op == OP_SELECT && operands[2]->op == OP_PREVIOUS && !operands[2]->number &&
        node->width >= 32) {
        const struct node *next = operands[2]->partner->operands[0];
        if (next->op != OP_ADD || next->operands[0] != node || next->operands[1]->op != OP_CONSTANT)
            return false;
        *stride = next->operands[1]->number;
        return true;
    }
    if (!depth || !operands[0] || !stride_within(operands[0], loop, depth - 1, stride))
        return false;
    if (node->op == OP_SLICE)
        return node->number == 0;
    if (node->op == OP_JOIN && operands[1]->op == OP_CONSTANT && operands[1]->width < 32) {
        *stride <<= operands[1]->width;
        return true;
    }
    if (node->op == OP_MUL && starts_with(node->text, "MulLow") && operands[1]->op == OP_CONSTANT) {
        *stride *= operands[1]->number;
        return true;
    }
    if ((node->op != OP_ADD && node->op != OP_SUB) || !stride_within(operands[1], loop, depth - 1, &other))
        return false;
    *stride += node->op == OP_ADD ? other : -other;
    return true;
}

bool find_stride(const struct node *node, const struct pipeline_loop *loop, int32_t *stride) {
    uint32_t found = 0;
    bool is_known = stride_within(node, loop, LOOK_DEPTH, &found);
    *stride = (int32_t)found;
    return is_known;
}

/* A carried value is taken to differ between lanes as its first did. */
static bool lane_stride_within(const struct node *node, unsigned depth, uint32_t *stride) {
    *stride = node->op == OP_INPUT && !strcmp(node->text, "local_id[l][0]");
    if (node->op == OP_INPUT || class_of(node) == CLASS_FREE)
        return true;
    struct node *const *operands = node->operands;
    if (!depth-- || node->op == OP_PREVIOUS)
        return false;
    if (node->op == OP_SELECT && operands[2]->op == OP_PREVIOUS)
        return lane_stride_within(operands[1], depth, stride);
    uint32_t strides[MOST_OPERANDS] = {0}, any = 0;
    for (int i = 0; i < MOST_OPERANDS && operands[i]; i++) {
        if (!lane_stride_within(operands[i], depth, &strides[i]))
            return false;
        any |= strides[i];
    }
    if (node->op == OP_ADD || node->op == OP_SUB)
        *stride = node->op == OP_ADD ? strides[0] + strides[1] : strides[0] - strides[1];
    else if (node->op == OP_JOIN && operands[1])
        *stride = (uint32_t)((uint64_t)strides[0] << MIN(operands[1]->width, 32)) + strides[1];
    else if (node->op == OP_MUL && operands[1] && operands[1]->op == OP_CONSTANT)
        *stride = strides[0] * operands[1]->number;
    else if ((node->op == OP_SLICE && !node->number) || node->op == OP_EXTEND)
        *stride = strides[0];
    else
        return !any;
    return true;
}

bool guess_lane_stride(const struct node *node, int32_t *stride) {
    uint32_t found = 0;
    bool is_known = lane_stride_within(node, LOOK_DEPTH, &found);
    *stride = (int32_t)found;
    return is_known;
}

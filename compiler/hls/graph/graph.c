/* Makes, folds and shares nodes. */
#include "compiler/hls/graph/graph.h"

#include <string.h>

enum {
    HASH_BUCKETS = 1 << 14,
    MOST_NODES = 100000,
    LOOK_DEPTH = 6,
};

struct cursor cursor;
static struct node *buckets[HASH_BUCKETS];

struct node *append(struct node node) {
    struct node *copy = allocate(1, sizeof *copy);
    *copy = node;
    if (class_of(copy) == CLASS_FREE)
        return copy;
    if (cursor.next_id == MOST_NODES)
        refuse(cursor.location, "with calls inlined and loops unrolled, the kernel has over %d operations",
               MOST_NODES);
    copy->id = cursor.next_id++;
    copy->location = cursor.location;
    copy->hyperblock = cursor.hyperblock;
    copy->scope = cursor.hyperblock->loop;
    list_add(&cursor.hyperblock->nodes, copy);
    return copy;
}

static bool same_work(const struct node *a, const struct node *b) {
    return a->op == b->op && a->width == b->width && a->number == b->number && a->callee == b->callee &&
           !memcmp(a->operands, b->operands, sizeof a->operands) &&
           (a->text && b->text ? !strcmp(a->text, b->text) : a->text == b->text);
}

struct node *share(struct node node) {
    uint64_t hash = node.op + 64 * node.width + node.number * 0x10001;
    if (class_of(&node) != CLASS_FREE)
        hash += (uintptr_t)cursor.hyperblock << 16;
    for (int i = 0; i < MOST_OPERANDS; i++)
        hash = (hash + (uintptr_t)node.operands[i]) * 0x9e3779b97f4a7c15;
    struct node **bucket = &buckets[(hash >> 32) % HASH_BUCKETS];
    for (struct node *old = *bucket; old; old = old->same_hash)
        if (same_work(old, &node) && (!old->hyperblock || old->hyperblock == cursor.hyperblock))
            return old;
    node.same_hash = *bucket;
    return *bucket = append(node);
}

struct node *make(enum op op, unsigned width, const char *text, struct node *a, struct node *b,
                  struct node *c) {
    return share((struct node){.op = op, .width = width, .text = text, .operands = {a, b, c}});
}

uint64_t all_ones(unsigned width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

struct node *constant(unsigned width, uint64_t value) {
    return share((struct node){.op = OP_CONSTANT, .width = width, .number = value & all_ones(width)});
}

struct node *like(const struct node *model, uint64_t value) {
    return constant(model->width, value);
}

bool is_constant(const struct node *node, uint64_t value) {
    return node->op == OP_CONSTANT && node->number == value;
}

static bool is_small_constant(const struct node *node) {
    return node->op == OP_CONSTANT && node->width <= 64;
}

static bool is_all_ones(const struct node *node) {
    return node->width <= 64 && is_constant(node, all_ones(node->width));
}

static int64_t signed_value(const struct node *node) {
    assert(is_small_constant(node) && node->width);
    return (int64_t)(node->number << (64 - node->width)) >> (64 - node->width);
}

static struct node *fold_constants(enum op op, const struct node *a, const struct node *b) {
    uint64_t x = a->number, y = b->number;
    if (op >= OP_EQUAL)
        return constant(1, op == OP_EQUAL   ? x == y
                           : op == OP_BELOW ? x < y
                                            : signed_value(a) < signed_value(b));
    return like(a, op == OP_ADD   ? x + y
                   : op == OP_SUB ? x - y
                   : op == OP_AND ? x & y
                   : op == OP_OR  ? x | y
                                  : x ^ y);
}

static struct node *fold_identity(enum op op, struct node *a, struct node *b) {
    if (is_constant(b, 0) && op != OP_EQUAL && op != OP_LESS)
        return op == OP_AND ? b : op == OP_BELOW ? constant(1, 0) : a;
    if (op == OP_BELOW && is_all_ones(a))
        return constant(1, 0);
    if (op == OP_BELOW && is_small_constant(b) && b->number > all_ones(significant_bits(a)))
        return constant(1, 1);
    if (op == OP_BELOW && is_small_constant(a) && a->number >= all_ones(significant_bits(b)))
        return constant(1, 0);
    if (is_all_ones(b) && (op == OP_AND || op == OP_OR || op == OP_XOR))
        return op == OP_AND ? a : op == OP_OR ? b : invert(a);
    if (a == b && op != OP_ADD)
        return op == OP_AND || op == OP_OR ? a : op >= OP_EQUAL ? constant(1, op == OP_EQUAL) : like(a, 0);
    unsigned bits = significant_bits(a);
    if (op == OP_ADD && is_small_constant(b) && bits && !(b->number & all_ones(bits)))
        return splice(b, 0, slice(a, 0, bits));
    if (op == OP_AND && is_small_constant(b) && !(b->number & (b->number + 1)))
        return resize(slice(a, 0, bits_for(b->number + 1)), a->width, false);
    return NULL;
}

struct node *binary(enum op op, struct node *a, struct node *b) {
    if (op >= OP_SHL && op <= OP_SAR) {
        unsigned distance = b->number < a->width ? b->number : a->width;
        if (b->op == OP_CONSTANT)
            return op == OP_SHL ? shift_left(a, distance) : shift_right(a, distance, op == OP_SAR);
        /* A longer shift has no defined result. */
        return a->width == 1 ? a : make(op, a->width, NULL, a, resize(b, bits_for(a->width), false), NULL);
    }
    assert(op >= OP_ADD && op <= OP_LESS && op != OP_NOT && a->width == b->width);
    if (is_small_constant(a) && is_small_constant(b))
        return fold_constants(op, a, b);
    if (a->op == OP_CONSTANT && b->op != OP_CONSTANT && op != OP_SUB && op <= OP_EQUAL)
        return binary(op, b, a);
    struct node *folded = fold_identity(op, a, b);
    return folded ? folded : make(op, op >= OP_EQUAL ? 1 : a->width, NULL, a, b, NULL);
}

struct node *invert(struct node *a) {
    if (is_small_constant(a))
        return like(a, ~a->number);
    return a->op == OP_NOT ? a->operands[0] : make(OP_NOT, a->width, NULL, a, NULL, NULL);
}

struct node *choose(struct node *condition, struct node *then, struct node *otherwise) {
    assert(condition->width == 1 && then->width == otherwise->width);
    if (condition->op == OP_CONSTANT || then == otherwise)
        return condition->number ? then : otherwise;
    if (condition->op == OP_NOT)
        return choose(condition->operands[0], otherwise, then);
    return make(OP_SELECT, then->width, NULL, condition, then, otherwise);
}

struct node *slice(struct node *a, unsigned lowest, unsigned width) {
    assert(lowest + width <= a->width);
    struct node *first = a->operands[0], *second = a->operands[1];
    if (width == a->width)
        return a;
    if (a->op == OP_CONSTANT)
        return constant(width, lowest < 64 ? a->number >> lowest : 0);
    if (a->op == OP_SLICE)
        return slice(first, lowest + a->number, width);
    if (a->op == OP_EXTEND && lowest + width <= first->width)
        return slice(first, lowest, width);
    if (a->op == OP_JOIN && lowest >= second->width)
        return slice(first, lowest - second->width, width);
    if (a->op == OP_JOIN && lowest + width <= second->width)
        return slice(second, lowest, width);
    if (a->op == OP_JOIN) {
        struct node *low = slice(second, lowest, second->width - lowest);
        return join(slice(first, 0, width - low->width), low);
    }
    return share((struct node){.op = OP_SLICE, .width = width, .number = lowest, .operands = {a}});
}

struct node *sign_of(struct node *a) {
    return slice(a, a->width - 1, 1);
}

struct node *join(struct node *high, struct node *low) {
    if (!low)
        return high;
    unsigned width = high->width + low->width;
    if (low->op == OP_CONSTANT && high->op == OP_CONSTANT && (width <= 64 || !high->number))
        return constant(width, high->number ? high->number << low->width | low->number : low->number);
    if (is_constant(high, 0) && low->op == OP_JOIN && is_constant(low->operands[0], 0))
        return resize(low->operands[1], width, false);
    if (high->op == OP_SLICE && low->op == OP_SLICE && high->operands[0] == low->operands[0] &&
        high->number == low->number + low->width)
        return slice(low->operands[0], low->number, width);
    return make(OP_JOIN, width, NULL, high, low, NULL);
}

struct node *resize(struct node *a, unsigned width, bool is_signed) {
    if (width <= a->width)
        return slice(a, 0, width);
    if (!is_signed || significant_bits(a) < a->width)
        return join(constant(width - a->width, 0), a);
    if (is_small_constant(a) && width <= 64)
        return constant(width, signed_value(a));
    return make(OP_EXTEND, width, NULL, a, NULL, NULL);
}

struct node *shift_left(struct node *a, unsigned distance) {
    if (distance >= a->width)
        return like(a, 0);
    return distance ? join(slice(a, 0, a->width - distance), constant(distance, 0)) : a;
}

struct node *shift_right(struct node *a, unsigned distance, bool is_signed) {
    if (distance >= a->width)
        return is_signed ? resize(sign_of(a), a->width, true) : like(a, 0);
    return resize(slice(a, distance, a->width - distance), a->width, is_signed);
}

struct node *splice(struct node *whole, unsigned lowest, struct node *part) {
    unsigned end = lowest + part->width;
    struct node *low = join(part, lowest ? slice(whole, 0, lowest) : NULL);
    return end < whole->width ? join(slice(whole, end, whole->width - end), low) : low;
}

static unsigned significant_within(const struct node *node, unsigned depth) {
    if (node->op == OP_CONSTANT)
        return node->number ? 64 - __builtin_clzll(node->number) : 0;
    enum op op = node->op;
    if (!depth || !(op == OP_JOIN || op == OP_ADD || op == OP_AND || op == OP_OR || op == OP_SELECT))
        return node->width;
    struct node *const *operands = node->operands + (op == OP_SELECT);
    unsigned a = significant_within(operands[0], depth - 1), b = significant_within(operands[1], depth - 1);
    if (op == OP_JOIN)
        return a ? a + operands[1]->width : b;
    unsigned most = (a > b ? a : b) + (op == OP_ADD);
    return op == OP_AND ? (a < b ? a : b) : most < node->width ? most : node->width;
}

unsigned significant_bits(const struct node *node) {
    return significant_within(node, LOOK_DEPTH);
}

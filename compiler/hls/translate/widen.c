/* Joins pairs of narrow accesses: bytes into halves, and then halves into words. */
#include "compiler/hls/translate/widen.h"

#include "compiler/hls/graph/addresses.h"

#include <sys/param.h>

enum {
    MOST_DISTANCE = 512 /* in accesses, between the two of a pair */
};

static bool is_pair(const struct node *low, const struct node *high) {
    const struct access *a = &low->access, *b = &high->access;
    if (low->op != high->op || a->memory != b->memory || a->bytes != b->bytes || a->ordered != b->ordered ||
        b->offset != a->offset + a->bytes || low->operands[ADDRESS] != high->operands[ADDRESS] ||
        low->operands[WANTED] != high->operands[WANTED] || hazard_of(low) != hazard_of(high))
        return false;
    return a->alignment > a->bytes ||
           (!(a->offset & a->bytes) && low_zeros(low->operands[ADDRESS]) > bits_for(a->bytes));
}

/* Whether half of the pair may pass `other`. */
static bool may_pass(const struct node *half, const struct node *other) {
    const struct access *a = &half->access, *b = &other->access;
    if (a->epoch != b->epoch || is_stream_end(b->memory))
        return false;
    if (a->memory != b->memory)
        return !a->ordered && !b->ordered;
    if (half->operands[ADDRESS] != other->operands[ADDRESS])
        return half->op == OP_LOAD && other->op == OP_LOAD && !a->ordered && !b->ordered;
    int64_t distance = (int32_t)(b->offset - a->offset);
    return distance >= a->bytes || -distance >= b->bytes || (half->op == OP_LOAD && other->op == OP_LOAD);
}

static void become_part(struct node *node, struct node *whole, unsigned lowest) {
    node->op = OP_SLICE;
    node->number = lowest;
    node->access = (struct access){0};
    for (int i = 0; i < MOST_OPERANDS; i++)
        node->operands[i] = i ? NULL : whole;
}

static struct node *join_pair(struct node *low, struct node *high) {
    struct node model = *low;
    cursor.location = low->location;
    model.width *= 2;
    model.access.bytes *= 2;
    model.access.alignment = MAX(model.access.alignment, model.access.bytes);
    if (low->op == OP_STORE)
        model.operands[DATA] = join(high->operands[DATA], low->operands[DATA]);
    struct node *whole = append(model);
    become_part(high, whole, low->width);
    become_part(low, whole, 0);
    return whole;
}

static void place(struct list *order, struct node *node, const struct hyperblock *hyperblock) {
    if (!node || node->hyperblock != hyperblock || node->visited)
        return;
    node->visited = true;
    for (int i = 0; i < MOST_OPERANDS; i++)
        place(order, node->operands[i], hyperblock);
    list_add(order, node);
}

/* New nodes move from the end to their first use. */
static void restore_order(struct hyperblock *hyperblock) {
    struct list order = {0};
    EACH (struct node, node, hyperblock->nodes)
        place(&order, node, hyperblock);
    hyperblock->nodes = order;
    EACH (struct node, node, order)
        node->visited = false;
}

static bool join_with_earlier(struct list *accesses, struct node *node) {
    for (size_t i = accesses->count; i-- && accesses->count - i < MOST_DISTANCE;) {
        struct node *earlier = accesses->items[i];
        if (class_of(earlier) != CLASS_ACCESS)
            continue;
        bool rises = is_pair(earlier, node);
        if (!rises && !is_pair(node, earlier)) {
            if (!may_pass(node, earlier))
                return false;
            continue;
        }
        for (size_t j = i + 1; node->op == OP_STORE && j < accesses->count; j++)
            if (class_of(accesses->items[j]) == CLASS_ACCESS && !may_pass(earlier, accesses->items[j]))
                return false;
        bool stores = node->op == OP_STORE;
        struct node *whole = rises ? join_pair(earlier, node) : join_pair(node, earlier);
        /* A load comes where the first of the two was, and a store where the second was. */
        if (stores) {
            earlier->operands[0] = constant(whole->width, 0);
            list_add(accesses, whole);
        } else {
            accesses->items[i] = whole;
        }
        return true;
    }
    return false;
}

/* Only now that its loop is whole is a counter known to be a multiple, so that `i | 1` is `i + 1`. */
static void split_offsets_again(struct hyperblock *hyperblock) {
    size_t count = hyperblock->nodes.count;
    for (size_t i = 0; i < count; i++) {
        struct node *node = hyperblock->nodes.items[i];
        cursor.location = node->location;
        if (class_of(node) == CLASS_ACCESS && !node->access.item)
            node->operands[ADDRESS] = split_offset(node->operands[ADDRESS], &node->access.offset);
    }
    restore_order(hyperblock);
}

void widen_accesses(struct hyperblock *hyperblock) {
    cursor.hyperblock = hyperblock;
    if (hyperblock->loop)
        split_offsets_again(hyperblock);
    for (unsigned bytes = 1; bytes < 4; bytes *= 2) {
        struct list accesses = {0};
        size_t count = hyperblock->nodes.count;
        for (size_t i = 0; i < count; i++) {
            struct node *node = hyperblock->nodes.items[i];
            if (class_of(node) == CLASS_ACCESS &&
                (node->access.bytes != bytes || !join_with_earlier(&accesses, node)))
                list_add(&accesses, node);
        }
        if (hyperblock->nodes.count > count)
            restore_order(hyperblock);
    }
}

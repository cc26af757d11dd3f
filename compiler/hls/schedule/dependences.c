/* Compares the memories, buffers, offsets and strides of accesses. */
#include "compiler/hls/schedule/dependences.h"

#include "compiler/hls/graph/addresses.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

/* Nothing overlaps the printf buffer. */
static uint64_t unrestricted(const struct pipeline *pipeline, uint64_t buffers) {
    const struct weft_kernel_info *kernel = pipeline->kernel;
    for (unsigned i = 0; i <= kernel->argument_count && i < ARGUMENT_BITS - 1; i++)
        if (i == kernel->argument_count || kernel->arguments[i].type_qualifier & CL_KERNEL_ARG_TYPE_RESTRICT)
            buffers &= ~(UINT64_C(1) << i);
    return buffers;
}

enum alias alias_of(const struct pipeline *pipeline, const struct node *a, const struct node *b) {
    const struct access *x = &a->access, *y = &b->access;
    if (x->memory != y->memory || (a->op == OP_LOAD && b->op == OP_LOAD && !is_stream_end(x->memory)))
        return NO_ALIAS;
    if (x->memory->kind != MEMORY_GLOBAL || (x->buffers & y->buffers) ||
        (x->buffers | y->buffers) >> (ARGUMENT_BITS - 1))
        return MAY_ALIAS;
    return unrestricted(pipeline, x->buffers) && unrestricted(pipeline, y->buffers) ? ALIAS_IF_BUFFERS_DO
                                                                                    : NO_ALIAS;
}

/* Whether another work-item or another kernel can see it. */
static bool is_shared(const struct pipeline *pipeline, const struct node *node) {
    const struct memory *memory = node->access.memory;
    return !is_ram(memory) || (!pipeline->is_task && memory->kind != MEMORY_PRIVATE);
}

static bool publishes(const struct node *node) {
    return node->access.ordered && node->op != OP_LOAD;
}

/* Within a segment, such accesses get one port. */
static enum order order_at_port(const struct node *a, const struct node *b) {
    const struct access *x = &a->access, *y = &b->access;
    bool shares_port =
        x->memory == y->memory && (x->memory->kind != MEMORY_GLOBAL ||
                                   (a->op == OP_STORE && b->op == OP_STORE && x->buffers == y->buffers));
    return shares_port ? STARTS_IN_ORDER : AFTER_COMPLETION;
}

/* How far `b` starts after `a`, if both add a constant to one address. */
static bool find_distance(const struct node *a, const struct node *b, int64_t *distance) {
    *distance = (int32_t)(b->access.offset - a->access.offset);
    return a->operands[ADDRESS] == b->operands[ADDRESS];
}

/* Whether one of the two looks at a stream that the other fills or drains. */
static bool polls_own_stream(const struct access *x, const struct access *y) {
    return is_stream_end(x->memory) && is_stream_end(y->memory) && x->memory != y->memory &&
           x->memory->base == y->memory->base && (x->mode != STREAM_WAITS || y->mode != STREAM_WAITS);
}

/* An item may stand for data in memory. So it is sent after all before it, and all after it waits for it. Two
   items in one direction start together, as do a request and the wait for its answer. */
static enum order order_with_stream(const struct node *earlier, const struct node *later) {
    enum memory_kind first = earlier->access.memory->kind, second = later->access.memory->kind;
    if (polls_own_stream(&earlier->access, &later->access))
        return AFTER_COMPLETION;
    if (first == second || (first == MEMORY_SENDER && second == MEMORY_RECEIVER))
        return STARTS_IN_ORDER;
    return first == MEMORY_RECEIVER || second == MEMORY_SENDER ? AFTER_COMPLETION : ANY_ORDER;
}

enum order order_between(const struct pipeline *pipeline, const struct node *earlier,
                         const struct node *later) {
    const struct access *x = &earlier->access, *y = &later->access;
    int64_t distance = 0;
    bool has_distance = x->memory == y->memory && find_distance(earlier, later, &distance);
    if (is_shared(pipeline, earlier) && is_shared(pipeline, later)) {
        bool read_together = has_distance && earlier->op == OP_LOAD && later->op == OP_LOAD;
        if (x->epoch != y->epoch || publishes(earlier) || publishes(later) || (x->ordered && !read_together))
            return order_at_port(earlier, later);
        if (is_stream_end(x->memory) || is_stream_end(y->memory))
            return order_with_stream(earlier, later);
    }
    bool apart = has_distance && (distance >= x->bytes || -distance >= y->bytes);
    return apart || alias_of(pipeline, earlier, later) == NO_ALIAS ? ANY_ORDER
                                                                   : order_at_port(earlier, later);
}

/* True if the pair of accesses moves on in each iteration by at least the bytes that it covers. */
static bool stride_separates(const struct node *a, const struct node *b) {
    int64_t distance = 0;
    int32_t stride = 0;
    if (!find_distance(a, b, &distance) || !find_stride(a->operands[ADDRESS], a->hyperblock->loop, &stride))
        return false;
    return distance + b->access.bytes <= llabs(stride) && a->access.bytes - distance <= llabs(stride);
}

static bool goes_through(const struct pipeline *pipeline, const struct access *access, const char *array) {
    for (unsigned i = 0; i < pipeline->kernel->argument_count && i < ARGUMENT_BITS; i++)
        if (!strcmp(pipeline->kernel->arguments[i].name, array))
            return pipeline->kernel->arguments[i].kind == WEFT_ARGUMENT_LOCAL
                       ? access->memory->kind == MEMORY_LOCAL && !access->memory->origin
                       : access->memory->kind == MEMORY_GLOBAL && access->buffers == UINT64_C(1) << i;
    return !*array || !strcmp(access->memory->name, array);
}

/* What would go wrong, were an iteration to reach the earlier of the two while the one before is at the
 * later. */
static unsigned hazards_of(const struct node *a, const struct node *b) {
    if (a->op != OP_LOAD && b->op != OP_LOAD)
        return 1U << HAZARD_WAW;
    const struct node *load = a->op == OP_LOAD ? a : b, *store = a->op == OP_LOAD ? b : a;
    return (unsigned)(load->time.segment <= store->time.segment) << HAZARD_RAW |
           (unsigned)(load->time.segment >= store->time.segment) << HAZARD_WAR;
}

/* prepare/hazards.c says why C++ is not taken at its word. Where the distance is known, it is what counts. */
static unsigned overlap_under(const struct pipeline *pipeline, const struct hint *denial,
                              const struct node *a, const struct node *b) {
    int64_t distance = 0;
    int32_t stride = 0;
    if (denial->values[0] || !pipeline->interface || !is_ram(a->access.memory))
        return denial->values[0];
    if (find_distance(a, b, &distance) && find_stride(a->operands[ADDRESS], a->hyperblock->loop, &stride) &&
        stride)
        return llabs(distance) < abs(stride) ? 1 : llabs(distance) / abs(stride);
    return DENIED_OVERLAP;
}

struct carried_order carried_order(const struct pipeline *pipeline, const struct node *a,
                                   const struct node *b) {
    const struct pipeline_loop *loop = a->hyperblock->loop;
    /* In Vitis's C++, `volatile` only keeps an access from being optimised away. */
    if (is_shared(pipeline, a) && is_shared(pipeline, b) &&
        (loop->has_fence || (!pipeline->interface && (publishes(a) || publishes(b))) ||
         polls_own_stream(&a->access, &b->access)))
        return (struct carried_order){.order = order_at_port(a, b), .most_overlap = 1};
    enum alias alias = alias_of(pipeline, a, b);
    if (alias == NO_ALIAS || stride_separates(a, b))
        return (struct carried_order){.order = ANY_ORDER};
    struct carried_order found = {alias == MAY_ALIAS ? order_at_port(a, b) : ANY_ORDER, alias != MAY_ALIAS,
                                  NULL, 0};
    unsigned hazards = hazards_of(a, b);
    EACH (struct hint, hint, loop->hints)
        if (hazards && hint->kind == HINT_INDEPENDENT && !is_stream_end(a->access.memory) &&
            (goes_through(pipeline, &a->access, hint->word) ||
             goes_through(pipeline, &b->access, hint->word))) {
            hazards &= hint->values[1] ? ~hint->values[1] : 0;
            found.denial = hazards ? NULL : hint;
        }
    found.most_overlap = found.denial ? overlap_under(pipeline, found.denial, a, b) : 1;
    return found;
}

/* Sizes the hardware around a schedule: tokens, and the storage in which values wait. */
#include "compiler/hls/schedule/plan.h"

#include "compiler/hls/schedule/ports.h"
#include "compiler/hls/schedule/processes.h"

#include <sys/param.h>

enum {
    ACCESS_CYCLES = 90, /* for global memory, with the queues on the way */
    RAM_CYCLES = 8,
    ENTRY_CYCLES = 2,
    LEAST_WINDOW_BITS = 5,
    LEAST_TOKEN_BITS = 6,
    MOST_TOKEN_BITS = 11,
    RANGE_TOKEN_BITS = 8,
    AMPLE_PRIVATE_BYTES = 256 << 10,
    AMPLE_LOCAL_BYTES = 64 << 10,
    MOST_SLOT_BITS = 3,
};

enum storage storage_for(const struct pipeline *pipeline, const struct node *value, const struct node *user) {
    bool is_alone = pipeline->is_task && (value->op == OP_KEEP || !is_pipelined(value->hyperblock));
    bool is_near = value->hyperblock == user->hyperblock && value->time.segment == user->time.segment &&
                   class_of(value) <= CLASS_OPERATOR && class_of(user) != CLASS_ACCESS;
    unsigned distance = issue_stage(user) - value->time.stage;
    if (is_near && distance == 0)
        return STORAGE_NONE;
    if (is_alone || (is_near && distance == 1))
        return STORAGE_REGISTER;
    return is_near ? STORAGE_DELAY_LINE : STORAGE_TABLE;
}

/* A request reads its predicates and hazards with its own token, and all else with its port's. */
static bool share_read_port(const struct node *value, const struct node *a, const struct node *b) {
    const struct request *first = a->access.request, *second = b->access.request;
    if (first && second)
        return value == a->operands[WANTED] || value == hazard_of(a) ? first == second
                                                                     : first->port == second->port;
    return !first && !second && a->hyperblock == b->hyperblock && a->time.segment == b->time.segment &&
           issue_stage(a) == issue_stage(b);
}

size_t read_port_of(struct list readers, const struct node *value, const struct node *user) {
    size_t port = 0;
    while (port < readers.count && !share_read_port(value, readers.items[port], user))
        port++;
    return port;
}

static void reserve_storage(const struct pipeline *pipeline, struct node *value, const struct node *user) {
    if (!value || class_of(value) == CLASS_FREE)
        return;
    enum storage storage = storage_for(pipeline, value, user);
    value->in_register |= storage == STORAGE_REGISTER;
    struct list *readers = storage == STORAGE_TABLE ? &value->table_readers : &value->delay_readers;
    if (storage >= STORAGE_DELAY_LINE && read_port_of(*readers, value, user) == readers->count)
        list_add(readers, user);
    value->leaves_hyperblock |= value->hyperblock != user->hyperblock || value->op == OP_KEEP;
    if (storage == STORAGE_DELAY_LINE && issue_stage(user) - value->time.stage > value->longest_delay)
        value->longest_delay = issue_stage(user) - value->time.stage;
}

unsigned table_bits(const struct pipeline *pipeline, const struct node *value) {
    return value->hyperblock->window_bits && !value->leaves_hyperblock ? value->hyperblock->window_bits
                                                                       : pipeline->token_bits;
}

static uint64_t bytes_in(const struct pipeline *pipeline, enum memory_kind kind) {
    uint64_t bytes = 0;
    EACH (struct memory, memory, pipeline->memories)
        bytes += memory->used && memory->kind == kind ? memory->bytes : 0;
    return bytes;
}

bool shares_group_state(const struct pipeline *pipeline) {
    return pipeline->has_barrier || bytes_in(pipeline, MEMORY_LOCAL);
}

unsigned copies_of(const struct pipeline *pipeline, const struct memory *memory) {
    return pipeline->is_task || memory->kind == MEMORY_STATE
               ? 1
               : 1U << (memory->kind == MEMORY_LOCAL ? pipeline->slot_bits : pipeline->token_bits);
}

uint64_t private_bytes(const struct pipeline *pipeline) {
    return bytes_in(pipeline, MEMORY_PRIVATE) * pipeline->lanes
           << (pipeline->is_task ? 0 : pipeline->token_bits);
}

unsigned cycles_between(const struct hyperblock *hyperblock, unsigned first, struct time end) {
    unsigned cycles = end.stage;
    for (unsigned i = first; i < end.segment; i++) {
        bool is_far = false;
        EACH (struct node, node, hyperblock->segments[i].accesses)
            is_far |= node->access.memory->kind == MEMORY_GLOBAL;
        cycles += hyperblock->segments[i].stages + (is_far ? ACCESS_CYCLES : RAM_CYCLES);
    }
    return cycles;
}

static unsigned cycles_through(const struct hyperblock *hyperblock) {
    unsigned last = hyperblock->segment_count - 1;
    unsigned cycles =
        ENTRY_CYCLES +
        cycles_between(hyperblock, 0, (struct time){last, hyperblock->segments[last].stages, 0});
    /* One lane is slow to fill a burst. */
    return is_pipelined(hyperblock) ? (cycles + cycles / 2) / hyperblock->period + 1
                                    : cycles / hyperblock->period;
}

static unsigned clamp(unsigned value, unsigned least, unsigned most) {
    value = value < most ? value : most;
    return value > least ? value : least;
}

/* Enough to keep the longest hyperblock busy. With a barrier, a whole group must fit, and two are better. */
static void count_tokens(struct pipeline *pipeline) {
    unsigned cycles = 0, least = 1;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        if ((!pipeline->is_task || is_pipelined(hyperblock)) && cycles_through(hyperblock) > cycles)
            cycles = cycles_through(hyperblock);
    if (pipeline->is_task || !pipeline->kernel) {
        pipeline->token_bits = clamp(bits_for(cycles), 1, MOST_TOKEN_BITS);
        return;
    }
    const uint32_t *required = pipeline->kernel->required_group_size;
    uint64_t items = required[0] ? (uint64_t)required[0] * required[1] * required[2] : MOST_GROUP_ITEMS;
    if (pipeline->has_barrier)
        least = clamp(bits_for((items + pipeline->lanes - 1) / pipeline->lanes), 1, RANGE_TOKEN_BITS);
    pipeline->token_bits =
        clamp(bits_for(cycles), least < LEAST_TOKEN_BITS ? LEAST_TOKEN_BITS : least + 1, RANGE_TOKEN_BITS);
    while (pipeline->token_bits > least && private_bytes(pipeline) > AMPLE_PRIVATE_BYTES)
        pipeline->token_bits--;
    /* Otherwise a barrier would wait for warps that cannot start. */
    assert(!pipeline->has_barrier ||
           (uint64_t)pipeline->lanes << pipeline->token_bits >= MIN(items, MOST_GROUP_ITEMS));
}

/* Most tokens of a group wait at a barrier, and few are in the short hyperblock after it. */
static void add_windows(const struct pipeline *pipeline) {
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        unsigned bits = clamp(bits_for(cycles_through(hyperblock)), LEAST_WINDOW_BITS, MOST_TOKEN_BITS);
        if (hyperblock->entrance == FROM_BARRIER && hyperblock->segment_count > 1 &&
            bits < pipeline->token_bits)
            hyperblock->window_bits = bits;
    }
}

void plan(struct pipeline *pipeline) {
    assign_ports(pipeline);
    order_processes(pipeline);
    EACH_NODE(node, pipeline) {
        for (int i = 0; i < MOST_OPERANDS; i++)
            reserve_storage(pipeline, node->operands[i], node);
        if (node->op == OP_PREVIOUS && !node->number)
            reserve_storage(pipeline, node->partner, node);
    }
    EACH (struct pipeline_loop, loop, pipeline->loops)
        reserve_storage(pipeline, loop->heads.count ? loop->entering : NULL, loop->again);
    count_tokens(pipeline);
    add_windows(pipeline);
    pipeline->slot_bits = MOST_SLOT_BITS;
    while (pipeline->slot_bits > 1 &&
           bytes_in(pipeline, MEMORY_LOCAL) << pipeline->slot_bits > AMPLE_LOCAL_BYTES)
        pipeline->slot_bits--;
}

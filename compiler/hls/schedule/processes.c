/* A process starts when those that it depends on have ended. If all that it needs of one is an array which
   that one fills from the bottom up, it starts at once and follows. */
#include "compiler/hls/schedule/processes.h"

#include "compiler/hls/graph/addresses.h"
#include "compiler/hls/schedule/dependences.h"

static struct list nodes_in(const struct pipeline *pipeline, const struct process *process) {
    struct list nodes = {0};
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        if (is_in_process(hyperblock, process))
            EACH (struct node, node, hyperblock->nodes)
                list_add(&nodes, node);
    return nodes;
}

static bool has_fixed_place(const struct node *access) {
    return is_ram(access->access.memory) && access->operands[ADDRESS]->op == OP_CONSTANT;
}

/* As are two members of a struct, or the elements of an array that processes have one each of. */
static bool are_apart(const struct node *a, const struct node *b) {
    uint32_t first = a->operands[ADDRESS]->number + a->access.offset,
             second = b->operands[ADDRESS]->number + b->access.offset;
    return has_fixed_place(a) && has_fixed_place(b) &&
           (first >= second + b->access.bytes || second >= first + a->access.bytes);
}

/* One of each sort, and each that has a fixed place. */
static struct list accesses_among(struct list nodes) {
    struct list accesses = {0};
    EACH (struct node, node, nodes) {
        bool is_new = class_of(node) == CLASS_ACCESS;
        EACH (struct node, old, accesses)
            is_new &= has_fixed_place(old) || old->op != node->op ||
                      old->access.memory != node->access.memory ||
                      old->access.buffers != node->access.buffers;
        if (is_new)
            list_add(&accesses, node);
    }
    return accesses;
}

/* The lowest of the stores by which a process fills the RAM upwards, in one pass of one loop; else NULL. */
static struct node *rising_store(struct list nodes, const struct process *producer,
                                 const struct memory *memory) {
    struct node *lowest = NULL;
    EACH (struct node, node, nodes) {
        if (class_of(node) != CLASS_ACCESS || node->access.memory != memory || node->op == OP_LOAD)
            continue;
        if (lowest && (node->access.request != lowest->access.request ||
                       node->operands[ADDRESS] != lowest->operands[ADDRESS]))
            return NULL;
        if (!lowest || (int32_t)(node->access.offset - lowest->access.offset) < 0)
            lowest = node;
    }
    const struct pipeline_loop *loop =
        lowest && is_pipelined(lowest->hyperblock) ? lowest->hyperblock->loop : NULL;
    bool runs_once = loop && loop->first->process == producer &&
                     (!loop->parent || !is_in_process(loop->parent->first, producer));
    int32_t stride = 0;
    return runs_once && find_stride(lowest->operands[ADDRESS], loop, &stride) && stride > 0 ? lowest : NULL;
}

static bool uses_result(struct list nodes, const struct process *earlier) {
    EACH (struct node, node, nodes)
        for (int i = 0; i < MOST_OPERANDS; i++)
            if (node->operands[i] && node->operands[i]->hyperblock &&
                is_in_process(node->operands[i]->hyperblock, earlier))
                return true;
    return false;
}

/* What a loop takes at its head is no access. */
static struct list streams_of(const struct pipeline *pipeline, const struct process *process,
                              struct list accesses) {
    struct list ends = {0};
    EACH (struct node, node, accesses)
        if (is_stream_end(node->access.memory))
            list_add(&ends, node->access.memory);
    EACH (struct pipeline_loop, loop, pipeline->loops)
        EACH (struct head, head, loop->heads)
            if (is_in_process(loop->first, process))
                list_add(&ends, head->stream);
    return ends;
}

static void order_pair(const struct pipeline *pipeline, struct process *earlier, struct list earlier_nodes,
                       struct process *later, struct list later_nodes) {
    struct list firsts = accesses_among(earlier_nodes), seconds = accesses_among(later_nodes), feeds = {0};
    enum alias worst = uses_result(later_nodes, earlier) ? MAY_ALIAS : NO_ALIAS;
    struct list first_ends = streams_of(pipeline, earlier, firsts),
                second_ends = streams_of(pipeline, later, seconds);
    EACH (struct memory, end, first_ends)
        worst = list_has(second_ends, end) ? MAY_ALIAS : worst;
    /* In Vitis, only their streams order two such processes. To wait for one would fill those, and never end.
     */
    bool ignores_buffers = pipeline->interface && first_ends.count && second_ends.count;
    EACH (struct node, a, firsts)
        EACH (struct node, b, seconds) {
            enum alias alias = a->access.memory->has_copies || are_apart(a, b) ||
                                       (ignores_buffers && a->access.memory->kind == MEMORY_GLOBAL)
                                   ? NO_ALIAS
                                   : alias_of(pipeline, a, b);
            struct node *store = alias == MAY_ALIAS && is_ram(a->access.memory) && b->op == OP_LOAD
                                     ? rising_store(earlier_nodes, earlier, a->access.memory)
                                     : NULL;
            if (store) {
                struct feed *feed = allocate(1, sizeof *feed);
                *feed = (struct feed){a->access.memory, earlier, store};
                list_add(&feeds, feed);
            } else if (alias > worst) {
                worst = alias;
            }
        }
    if (worst != NO_ALIAS)
        list_add(worst == MAY_ALIAS ? &later->awaited : &later->awaited_if_buffers_alias, earlier);
    EACH (struct feed, feed, feeds)
        if (worst != MAY_ALIAS)
            list_add(&later->feeds, feed);
}

void order_processes(struct pipeline *pipeline) {
    struct list *nodes = allocate(pipeline->processes.count + 1, sizeof *nodes);
    EACH (struct process, process, pipeline->processes) {
        nodes[process->id] = nodes_in(pipeline, process);
        /* The units of an autorun kernel never end. */
        EACH (struct process, earlier, *process->siblings)
            if (earlier->id < process->id && process->hint)
                order_pair(pipeline, earlier, nodes[earlier->id], process, nodes[process->id]);
    }
}

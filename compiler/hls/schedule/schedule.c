/* Gives each node a segment and a stage, as early as it can run. An access ends a segment for all that
   depends on it. In a pipelined loop, a carried value is read late enough that the iteration before has
   written it. */
#include "compiler/hls/schedule/schedule.h"

#include "compiler/hls/graph/graph.h"
#include "compiler/hls/schedule/dependences.h"

#include <sys/param.h>

enum {
    MOST_OWN_DIVIDERS = 4,
    CYCLE = 10, /* in the units of operations.def */
};

static void mark_live(struct node *root) {
    struct list work = {0};
    list_add(&work, root);
    while (work.count) {
        struct node *node = work.items[--work.count];
        if (!node || node->live)
            continue;
        node->live = true;
        for (int i = 0; i < MOST_OPERANDS; i++)
            list_add(&work, node->operands[i]);
        list_add(&work, node->op == OP_PREVIOUS ? node->partner : NULL);
        if (node->access.memory)
            node->access.memory->used = true;
    }
}

static void remove_dead_nodes(const struct pipeline *pipeline) {
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        EACH (struct node, node, hyperblock->nodes)
            if (node->op == OP_STORE || node->access.ordered || node->op == OP_AGAIN || node->op == OP_TRAP)
                mark_live(node);
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        struct list live = {0};
        EACH (struct node, node, hyperblock->nodes)
            if (node->live)
                list_add(&live, node);
        hyperblock->nodes = live;
    }
}

/* Dividers are large, so a kernel with many divisions takes turns at a few. */
static void share_dividers(const struct pipeline *pipeline) {
    static struct memory none = {.kind = MEMORY_NONE, .name = "a divider"};
    struct list divisions = {0};
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        EACH (struct node, node, hyperblock->nodes)
            if (node->op == OP_DIVIDE && !(pipeline->is_task && hyperblock->loop))
                list_add(&divisions, node);
    if (pipeline->lanes > 1 || divisions.count <= MOST_OWN_DIVIDERS)
        return;
    EACH (struct node, node, divisions) {
        node->operands[EXPECTED] =
            make(OP_ARGUMENT, 32, format_text("32'(%s)", node->text), NULL, NULL, NULL);
        node->operands[DATA] = node->operands[1];
        node->operands[ADDRESS] = node->operands[0];
        node->operands[WANTED] = constant(1, 1);
        node->op = OP_DIVISION;
        node->text = NULL;
        node->access = (struct access){.memory = &none, .bytes = 4};
    }
}

static struct time later(struct time a, struct time b) {
    if (a.segment != b.segment)
        return a.segment > b.segment ? a : b;
    return (a.stage != b.stage ? a.stage > b.stage : a.delay > b.delay) ? a : b;
}

unsigned issue_stage(const struct node *node) {
    return node->time.stage - (class_of(node) == CLASS_OPERATOR ? op_infos[node->op].delay : 0);
}

/* An operator takes its operands from registers. */
static struct time operands_ready(const struct node *node) {
    struct time time = node->earliest;
    for (int i = 0; i < MOST_OPERANDS; i++) {
        const struct node *operand = node->operands[i];
        if (!operand || operand->hyperblock != node->hyperblock)
            continue;
        struct time ready = operand->time;
        if (class_of(node) == CLASS_OPERATOR && class_of(operand) == CLASS_LOGIC)
            ready = (struct time){ready.segment, ready.stage + 1, 0};
        time = later(time, ready);
    }
    if (node->op == OP_KEEP && node->partner && node->partner->hyperblock == node->hyperblock)
        time = later(time, node->partner->time);
    return time;
}

/* The accesses that have been scheduled in a hyperblock, in order. */
struct history {
    struct list all, changing; /* the second leaves out plain loads */
};

static bool is_plain_load(const struct node *node) {
    return node->op == OP_LOAD && !node->access.ordered;
}

static void remember(struct history *history, struct node *node) {
    const struct node *last = history->all.count ? history->all.items[history->all.count - 1] : NULL;
    node->access.latest_segment = MAX(node->time.segment, last ? last->access.latest_segment : 0);
    list_add(&history->all, node);
    if (!is_plain_load(node))
        list_add(&history->changing, node);
}

/* The first segment, from `segment` on, by which all accesses that the node must follow are complete. */
static unsigned segment_in_order(const struct pipeline *pipeline, const struct history *history,
                                 const struct node *node, unsigned segment) {
    const struct node *first = history->all.count ? history->all.items[0] : node;
    bool passes_loads = is_plain_load(node) && first->access.epoch == node->access.epoch;
    const struct list *accesses = passes_loads ? &history->changing : &history->all;
    for (size_t i = accesses->count; i--;) {
        const struct node *earlier = accesses->items[i];
        if (earlier->access.latest_segment <= segment)
            break;
        if (earlier->time.segment > segment && must_follow(pipeline, earlier, node))
            segment = earlier->time.segment;
    }
    return segment;
}

static void schedule_node(const struct pipeline *pipeline, struct node *node, struct history *history) {
    struct time time = operands_ready(node);
    unsigned delay = op_infos[node->op].delay;
    if (class_of(node) == CLASS_ACCESS) {
        node->time = (struct time){segment_in_order(pipeline, history, node, time.segment) + 1, 0, 1};
        remember(history, node);
    } else if (class_of(node) == CLASS_OPERATOR) {
        node->time = (struct time){time.segment, time.stage + delay, 0};
    } else {
        delay = delay > 1 && node->operands[0]->width <= 8 ? delay - 1 : delay;
        bool fits = time.delay + delay <= CYCLE;
        node->time = (struct time){time.segment, time.stage + !fits, (fits ? time.delay : 1) + delay};
    }
}

static void schedule_nodes(const struct pipeline *pipeline, const struct hyperblock *hyperblock) {
    static struct history history;
    history.all.count = history.changing.count = 0;
    EACH (struct node, node, hyperblock->nodes)
        schedule_node(pipeline, node, &history);
}

/* What must wait for the node, were it computed later. A carried value is in a table anyway. */
static unsigned operand_bits(const struct node *node) {
    unsigned bits = 0;
    for (int i = 0; i < MOST_OPERANDS; i++) {
        const struct node *operand = node->operands[i];
        if (operand && operand->hyperblock == node->hyperblock && operand->op != OP_PREVIOUS &&
            class_of(operand) != CLASS_ACCESS)
            bits += operand->width;
    }
    return bits;
}

static void note_use(struct node *value, const struct node *user, unsigned segment) {
    if (value && value->hyperblock == user->hyperblock &&
        (!value->first_use || segment + 1 < value->first_use))
        value->first_use = segment + 1;
}

/* Moves logic to the segment that first needs it, where that leaves no more to be stored. */
static void sink_logic(const struct hyperblock *hyperblock) {
    for (size_t i = hyperblock->nodes.count; i--;) {
        struct node *node = hyperblock->nodes.items[i];
        unsigned segment = node->time.segment - (class_of(node) == CLASS_ACCESS);
        if (class_of(node) == CLASS_LOGIC && node->op != OP_INPUT && node->first_use &&
            operand_bits(node) <= node->width + 2)
            node->earliest.segment = segment = node->first_use - 1;
        for (int j = 0; j < MOST_OPERANDS; j++)
            note_use(node->operands[j], node, segment);
        note_use(node->op == OP_KEEP ? node->partner : NULL, node, segment);
    }
}

static size_t reset_earliest(const struct hyperblock *hyperblock) {
    size_t carried = 0;
    EACH (struct node, node, hyperblock->nodes) {
        node->earliest = (struct time){0};
        carried += node->op == OP_PREVIOUS;
    }
    return carried;
}

/* Delays each read until it is in the segment of its write, and less than `interval` stages before it.
   Returns NULL if that settles, or else a value whose own cycle is too long. */
static const struct node *try_interval(const struct pipeline *pipeline, const struct hyperblock *hyperblock,
                                       unsigned interval) {
    const struct node *moved = NULL;
    for (size_t rounds = 2 * reset_earliest(hyperblock) + 4; rounds; rounds--) {
        schedule_nodes(pipeline, hyperblock);
        bool changes_segment = false;
        EACH (struct node, node, hyperblock->nodes)
            changes_segment |= node->op == OP_PREVIOUS && node->partner->time.segment > node->time.segment;
        moved = NULL;
        EACH (struct node, node, hyperblock->nodes) {
            if (node->op != OP_PREVIOUS)
                continue;
            struct time written = node->partner->time;
            if (changes_segment ? written.segment == node->time.segment
                                : written.stage - node->time.stage < interval)
                continue;
            node->earliest =
                (struct time){written.segment, changes_segment ? 0 : written.stage + 1 - interval, 0};
            moved = node;
        }
        if (!moved)
            break;
    }
    return moved;
}

static const char *describe_carried(const struct node *previous) {
    const struct node *next = previous->partner->operands[0];
    return format_text("the value that line %u carries to the next iteration",
                       next->location.line ? next->location.line : previous->location.line);
}

static void find_interval(const struct pipeline *pipeline, struct pipeline_loop *loop) {
    unsigned low = 1, high = 1;
    EACH (struct node, node, loop->first->nodes)
        high += op_infos[node->op].delay + 1;
    const struct node *obstacle = try_interval(pipeline, loop->first, high);
    if (obstacle || loop->again->time.segment) {
        loop->limit = format_text("a load on the way to %s",
                                  obstacle ? describe_carried(obstacle) : "the loop's condition");
        return;
    }
    for (unsigned interval = 1; low < high; interval = (low + high) / 2) {
        obstacle = try_interval(pipeline, loop->first, interval);
        if (obstacle || loop->again->time.stage >= interval) {
            loop->limit = obstacle ? describe_carried(obstacle) : "the loop's condition";
            low = interval + 1;
        } else {
            high = interval;
        }
    }
    loop->interval = low;
    loop->pipelined = !try_interval(pipeline, loop->first, low);
}

static void try_pipelining(const struct pipeline *pipeline, struct pipeline_loop *loop) {
    if (loop->first != loop->last) {
        loop->limit = "the loop inside it";
        return;
    }
    check_carried_accesses(pipeline, loop);
    if (!loop->limit)
        find_interval(pipeline, loop);
    if (!loop->pipelined)
        reset_earliest(loop->first);
}

static void make_segments(struct hyperblock *hyperblock, unsigned *next_id) {
    hyperblock->segment_count = 1;
    EACH (struct node, node, hyperblock->nodes)
        if (node->time.segment >= hyperblock->segment_count)
            hyperblock->segment_count = node->time.segment + 1;
    hyperblock->segments = allocate(hyperblock->segment_count, sizeof *hyperblock->segments);
    for (unsigned i = 0; i < hyperblock->segment_count; i++)
        hyperblock->segments[i] = (struct segment){.id = (*next_id)++, .stages = 1};
    EACH (struct node, node, hyperblock->nodes) {
        struct segment *segment = &hyperblock->segments[node->time.segment];
        if (class_of(node) == CLASS_ACCESS)
            list_add(&segment[-1].accesses, node);
        if (node->time.stage >= segment->stages)
            segment->stages = node->time.stage + 1;
    }
}

unsigned depth_of(const struct hyperblock *hyperblock) {
    unsigned depth = 0;
    for (unsigned i = 0; i < hyperblock->segment_count; i++)
        depth += hyperblock->segments[i].stages;
    return depth;
}

static bool is_ready_for(const struct node *operand, const struct node *user) {
    if (!operand || operand->hyperblock != user->hyperblock)
        return true;
    return operand->time.segment < user->time.segment ||
           (operand->time.segment == user->time.segment && class_of(user) != CLASS_ACCESS &&
            operand->time.stage <= issue_stage(user));
}

/* Nothing in the hardware waits for an operand, or for the value that an iteration leaves to the next. */
static void assert_causal(const struct hyperblock *hyperblock) {
    EACH (struct node, node, hyperblock->nodes) {
        for (int i = 0; i < MOST_OPERANDS; i++)
            assert(is_ready_for(node->operands[i], node));
        if (node->op == OP_PREVIOUS && is_pipelined(hyperblock))
            assert(node->partner->time.segment == node->time.segment &&
                   node->partner->time.stage < node->time.stage + hyperblock->loop->interval);
    }
}

void schedule(struct pipeline *pipeline) {
    remove_dead_nodes(pipeline);
    share_dividers(pipeline);
    if (pipeline->is_task)
        EACH (struct pipeline_loop, loop, pipeline->loops)
            try_pipelining(pipeline, loop);
    unsigned segments = 0;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        schedule_nodes(pipeline, hyperblock);
        if (!pipeline->is_task) {
            sink_logic(hyperblock);
            schedule_nodes(pipeline, hyperblock);
        }
        make_segments(hyperblock, &segments);
    }
    /* The decision leaves the loop's last stage together with its token. */
    EACH (struct pipeline_loop, loop, pipeline->loops) {
        unsigned last = loop->last->segment_count - 1;
        if (!loop->pipelined)
            loop->again->time = (struct time){last, loop->last->segments[last].stages - 1, 0};
    }
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        assert_causal(hyperblock);
}

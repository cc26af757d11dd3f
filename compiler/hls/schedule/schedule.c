/* Gives each node a segment and a stage, as early as it can run. An access ends a segment for all that
   depends on it. In a pipelined loop, a carried value is read late enough that the iteration before has
   written it. */
#include "compiler/hls/schedule/schedule.h"

#include "compiler/hls/schedule/dependences.h"
#include "compiler/hls/schedule/operators.h"
#include "compiler/hls/schedule/ties.h"

#include <sys/param.h>

enum {
    CYCLE = 10, /* in the units of operations.def */
    /* Code that runs once takes turns at an operator this often, for a few cycles more. */
    STRAIGHT_PERIOD = 16,
    MOST_INTERVAL = 1024,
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
    EACH_NODE(node, pipeline)
    if (node->op == OP_STORE || node->access.ordered || (node->access.item && is_leading_access(node)) ||
        (class_of(node) == CLASS_EFFECT && node->op != OP_KEEP))
        mark_live(node);
    EACH (struct pipeline_loop, loop, pipeline->loops)
        mark_live(loop->heads.count ? loop->entering : NULL);
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        struct list live = {0};
        EACH (struct node, node, hyperblock->nodes)
            if (node->live)
                list_add(&live, node);
        hyperblock->nodes = live;
    }
}

static struct time later(struct time a, struct time b) {
    if (a.segment != b.segment)
        return a.segment > b.segment ? a : b;
    return (a.stage != b.stage ? a.stage > b.stage : a.delay > b.delay) ? a : b;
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
    return node->op == OP_LOAD && !node->access.ordered && !node->access.item;
}

static void remember(struct history *history, struct node *node) {
    const struct node *last = history->all.count ? history->all.items[history->all.count - 1] : NULL;
    node->access.latest_segment = MAX(node->time.segment, last ? last->access.latest_segment : 0);
    list_add(&history->all, node);
    if (!is_plain_load(node))
        list_add(&history->changing, node);
}

/* The first segment, from `segment` on, in which the node starts in its order. */
static unsigned segment_in_order(const struct pipeline *pipeline, const struct history *history,
                                 const struct node *node, unsigned segment) {
    const struct node *first = history->all.count ? history->all.items[0] : node;
    bool passes_loads = is_plain_load(node) && first->access.epoch == node->access.epoch;
    const struct list *accesses = passes_loads ? &history->changing : &history->all;
    for (size_t i = accesses->count; i--;) {
        const struct node *earlier = accesses->items[i];
        if (earlier->access.latest_segment <= segment)
            break;
        enum order order =
            earlier->time.segment > segment ? order_between(pipeline, earlier, node) : ANY_ORDER;
        if (order != ANY_ORDER)
            segment = earlier->time.segment - (order == STARTS_IN_ORDER);
    }
    return segment;
}

static void schedule_access(const struct pipeline *pipeline, struct node *node, struct history *history) {
    const struct list item = node->access.item ? *node->access.item : (struct list){0};
    if (!is_leading_access(node)) {
        node->time = ((struct node *)first_of(item))->time;
        return;
    }
    struct time time = operands_ready(node);
    EACH (struct node, word, item)
        time = later(time, operands_ready(word));
    node->time = (struct time){segment_in_order(pipeline, history, node, time.segment) + 1, 0, 1};
    remember(history, node);
}

/* Without `pools`, each operator's node has a unit of its own. */
static void schedule_nodes(const struct pipeline *pipeline, const struct hyperblock *hyperblock,
                           struct pools *pools) {
    static struct history history;
    history.all.count = history.changing.count = 0;
    EACH (struct node, node, hyperblock->nodes) {
        struct time time = operands_ready(node);
        unsigned delay = delay_of(node);
        bool fits = time.delay + delay <= CYCLE;
        if (class_of(node) == CLASS_ACCESS)
            schedule_access(pipeline, node, &history);
        else if (class_of(node) == CLASS_OPERATOR)
            node->time = (struct time){time.segment,
                                       (pools ? reserve(pools, node, time.stage) : time.stage) + delay, 0};
        else
            node->time = (struct time){time.segment, time.stage + !fits, (fits ? time.delay : 1) + delay};
    }
}

static struct pools *pools_for(const struct hyperblock *hyperblock, unsigned turns) {
    return turns > 1 ? make_pools((struct list){(void **)&hyperblock, 1, 1}, hyperblock->period, turns)
                     : NULL;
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

/* Delays each read until it is less than an interval before its write, for each iteration between them.
   Returns NULL if that settles, or else a value whose own cycle is too long. `turns` nodes share each
   operator. */
static const struct node *try_interval(const struct pipeline *pipeline, struct hyperblock *hyperblock,
                                       unsigned interval, unsigned turns) {
    struct list carried = {0};
    EACH (struct node, node, hyperblock->nodes) {
        node->earliest.stage = 0;
        if (node->op == OP_PREVIOUS && node->earliest.segment == node->partner->earliest.segment)
            list_add(&carried, node);
    }
    hyperblock->period = interval;
    const struct node *moved = NULL;
    for (size_t rounds = 2 * carried.count + 4; rounds; rounds--) {
        schedule_nodes(pipeline, hyperblock, pools_for(hyperblock, turns));
        moved = NULL;
        EACH (struct node, node, carried) {
            unsigned written = node->partner->time.stage, slack = interval * MAX(node->number, 1);
            if (written - node->time.stage >= slack) {
                node->earliest.stage = written + 1 - slack;
                moved = node;
            }
        }
        if (!moved)
            break;
    }
    return moved;
}

/* Returns what keeps the loop from this interval, or NULL. The iterator waits for a later segment anyway. */
static const char *obstacle_to(const struct pipeline *pipeline, const struct pipeline_loop *loop,
                               unsigned interval, unsigned turns) {
    const struct node *carried = try_interval(pipeline, loop->first, interval, turns);
    if (carried)
        return describe_carried(carried);
    return !loop->again->time.segment && loop->again->time.stage >= interval ? "the loop's condition" : NULL;
}

/* The least that the source or the budget asks for. */
static void start_interval(const struct pipeline *pipeline, struct pipeline_loop *loop) {
    loop->interval = pipeline->sharing;
    loop->limit = "the operators that it shares to fit the budget";
    EACH (struct hint, hint, loop->hints) {
        unsigned most = hint->kind == HINT_SEQUENTIAL    ? 1
                        : hint->kind == HINT_CONCURRENCY ? hint->values[0]
                                                         : 0;
        if (most && (!loop->most_iterations || most < loop->most_iterations))
            loop->most_iterations = most;
        if (hint->kind == HINT_INTERVAL && hint->values[0]) {
            loop->interval = MIN(hint->values[0], MOST_INTERVAL);
            loop->limit = "its hint";
        }
    }
}

static void schedule_loop(const struct pipeline *pipeline, struct pipeline_loop *loop) {
    assert(loop->first == loop->last);
    tie_segments(pipeline, loop->first);
    start_interval(pipeline, loop);
    /* It doubles until it is enough, and then halves the gap. */
    for (unsigned interval = loop->interval, enough = 0; loop->interval != enough;) {
        const char *obstacle = obstacle_to(pipeline, loop, interval, 1);
        if (obstacle) {
            loop->limit = obstacle;
            loop->interval = interval + 1;
        } else {
            enough = interval;
        }
        interval = enough ? (loop->interval + enough) / 2 : 2 * interval;
    }
    unsigned turns = loop->interval;
    while (obstacle_to(pipeline, loop, loop->interval, turns)) {
        assert(turns > 1);
        turns /= 2;
    }
}

/* All hyperblocks of a range are busy at once, so they draw on the same operators. Only a join can make a
   token keep its phase, so those that are shared come after one. */
static void schedule_range(const struct pipeline *pipeline) {
    unsigned turns = pipeline->sharing;
    struct pools *pools = turns > 1 ? make_pools(pipeline->hyperblocks, turns, turns) : NULL;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        hyperblock->period = turns;
        EACH (struct node, node, hyperblock->nodes)
            node->earliest.segment = pools && class_of(node) == CLASS_OPERATOR;
        schedule_nodes(pipeline, hyperblock, NULL);
        sink_logic(hyperblock);
        schedule_nodes(pipeline, hyperblock, pools);
    }
}

static void schedule_task(const struct pipeline *pipeline) {
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        hyperblock->period = STRAIGHT_PERIOD * pipeline->sharing;
        if (is_pipelined(hyperblock))
            schedule_loop(pipeline, hyperblock->loop);
        else
            schedule_nodes(pipeline, hyperblock, pools_for(hyperblock, hyperblock->period));
    }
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
        if (node->op != OP_PREVIOUS || !is_pipelined(hyperblock))
            continue;
        assert(node->partner->time.segment == node->time.segment
                   ? node->partner->time.stage <
                         node->time.stage + hyperblock->loop->interval * MAX(node->number, 1)
                   : hyperblock->segments[node->time.segment].exclusion.most);
    }
}

void schedule(struct pipeline *pipeline) {
    remove_dead_nodes(pipeline);
    (pipeline->is_task ? schedule_task : schedule_range)(pipeline);
    unsigned segments = 0;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        make_segments(hyperblock, &segments);
        if (is_pipelined(hyperblock))
            add_exclusions(pipeline, hyperblock);
    }
    bind_units(pipeline);
    /* The decision leaves the loop's last stage together with its token. */
    EACH (struct pipeline_loop, loop, pipeline->loops) {
        unsigned last = loop->last->segment_count - 1;
        if (!loop->pipelined)
            loop->again->time = (struct time){last, loop->last->segments[last].stages - 1, 0};
    }
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        assert_causal(hyperblock);
}

/* Two nodes can share an operator if they never start in the same cycle. */
#include "compiler/hls/schedule/operators.h"

enum {
    MOST_USERS = 64 /* which bounds the multiplexers before a unit */
};

struct pool {
    const struct node *model;
    unsigned nodes;
    unsigned *taken; /* in each phase */
    struct list units;
};

struct pools {
    unsigned period, turns;
    struct list kinds;
};

static struct pool *pool_of(struct pools *pools, const struct node *node) {
    EACH (struct pool, pool, pools->kinds)
        if (pool->model->op == node->op && pool->model->callee == node->callee)
            return pool;
    struct pool *pool = allocate(1, sizeof *pool);
    *pool = (struct pool){.model = node, .taken = allocate(pools->period, sizeof *pool->taken)};
    list_add(&pools->kinds, pool);
    return pool;
}

struct pools *make_pools(struct list hyperblocks, unsigned period, unsigned turns) {
    assert(turns && turns <= period);
    struct pools *pools = allocate(1, sizeof *pools);
    *pools = (struct pools){period, turns, {0}};
    EACH (struct hyperblock, hyperblock, hyperblocks)
        EACH (struct node, node, hyperblock->nodes)
            if (class_of(node) == CLASS_OPERATOR)
                pool_of(pools, node)->nodes++;
    return pools;
}

unsigned reserve(struct pools *pools, const struct node *node, unsigned stage) {
    struct pool *pool = pool_of(pools, node);
    while (pool->taken[stage % pools->period] * pools->turns >= pool->nodes)
        stage++;
    pool->taken[stage % pools->period]++;
    return stage;
}

/* A process is in one hyperblock at a time. */
static bool may_collide(const struct pipeline *pipeline, const struct node *a, const struct node *b) {
    if (pipeline->is_task && a->hyperblock != b->hyperblock)
        return a->hyperblock->process != b->hyperblock->process;
    return issue_stage(a) % a->hyperblock->period == issue_stage(b) % a->hyperblock->period;
}

static bool has_turn_for(const struct pipeline *pipeline, const struct unit *unit, const struct node *node) {
    EACH (struct node, user, unit->users)
        if (may_collide(pipeline, user, node))
            return false;
    return unit->users.count < MOST_USERS;
}

static struct unit *unit_for(struct pipeline *pipeline, struct pool *pool, const struct node *node) {
    EACH (struct unit, unit, pool->units)
        if (has_turn_for(pipeline, unit, node))
            return unit;
    struct unit *unit = allocate(1, sizeof *unit);
    unit->id = pipeline->units.count;
    list_add(&pipeline->units, unit);
    if (pipeline->is_task || pipeline->sharing > 1)
        list_add(&pool->units, unit);
    return unit;
}

void bind_units(struct pipeline *pipeline) {
    struct pools pools = {.period = 1};
    EACH_NODE(node, pipeline) {
        if (class_of(node) != CLASS_OPERATOR)
            continue;
        node->unit = unit_for(pipeline, pool_of(&pools, node), node);
        EACH (struct node, other, node->unit->users)
            if (!pipeline->is_task ||
                (other->hyperblock == node->hyperblock && is_pipelined(node->hyperblock)))
                node->hyperblock->keeps_phase = other->hyperblock->keeps_phase = true;
        list_add(&node->unit->users, node);
    }
}

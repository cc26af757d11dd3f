/* A node's segment is at least that of each node that it follows, plus a weight. A tie adds the opposite
   constraint, and so a cycle. Ties are dropped in any strongly connected component that also has a weight. */
#include "compiler/hls/schedule/ties.h"

#include "compiler/hls/schedule/dependences.h"

#include <sys/param.h>

enum {
    LOOK_DEPTH = 8
};

struct constraint {
    struct vertex *after;
    unsigned weight;
    bool is_tie, is_dropped;
};

struct vertex {
    struct node *node;
    WEFT_VECTOR(struct constraint) constraints;
    size_t number, lowest; /* as in Tarjan's search */
    bool is_open;
};

struct search {
    struct vertex *vertices;
    struct map by_node;
    struct list stack;
    size_t count;
    bool has_dropped;
};

static struct vertex *vertex_of(const struct search *search, const struct node *node) {
    return (struct vertex *)map_get(&search->by_node, node);
}

static void constrain(struct search *search, const struct node *node, const struct node *after,
                      unsigned weight, bool is_tie) {
    if (after && vertex_of(search, after))
        *APPEND(vertex_of(search, node)->constraints) =
            (struct constraint){vertex_of(search, after), weight, is_tie, false};
}

static void constrain_access(const struct pipeline *pipeline, struct search *search, const struct node *node,
                             struct list earlier) {
    EACH (struct node, other, earlier) {
        enum order order = order_between(pipeline, other, node);
        if (order != ANY_ORDER)
            constrain(search, node, other, order == AFTER_COMPLETION, false);
        if (carried_order(pipeline, other, node).order == STARTS_IN_ORDER) {
            constrain(search, node, other, 0, true);
            constrain(search, other, node, 0, true);
        }
    }
}

static bool needs_no_access(const struct node *node, const struct hyperblock *hyperblock, unsigned depth) {
    if (!node || node->hyperblock != hyperblock)
        return true;
    for (int i = 0; i < MOST_OPERANDS; i++)
        if (!depth || !needs_no_access(node->operands[i], hyperblock, depth - 1))
            return false;
    return class_of(node) != CLASS_ACCESS;
}

/* Only so many iterations may be between such a load and its store, so it waits until the buffers have
 * answered. */
static void delay_denied_loads(const struct pipeline *pipeline, struct search *search, struct list accesses) {
    struct list far = {0};
    EACH (struct node, node, accesses) {
        if (!is_ram(node->access.memory) &&
            (node->op != OP_LOAD || node->access.item || node->access.ordered))
            break;
        if (!is_ram(node->access.memory) &&
            needs_no_access(node->operands[WANTED], node->hyperblock, LOOK_DEPTH) &&
            needs_no_access(node->operands[ADDRESS], node->hyperblock, LOOK_DEPTH))
            list_add(&far, node);
    }
    EACH (struct node, load, accesses)
        EACH (struct node, store, accesses)
            if (far.count && load->op == OP_LOAD && store->op == OP_STORE && is_ram(load->access.memory) &&
                carried_order(pipeline, load, store).denial)
                constrain(search, load, first_of(far), 1, false);
}

static void add_constraints(const struct pipeline *pipeline, struct search *search,
                            const struct hyperblock *hyperblock) {
    struct list accesses = {0};
    EACH (struct node, node, hyperblock->nodes) {
        for (int i = 0; i < MOST_OPERANDS; i++)
            constrain(search, node, node->operands[i],
                      node->operands[i] && class_of(node->operands[i]) == CLASS_ACCESS, false);
        constrain(search, node, node->partner, 0, node->op == OP_PREVIOUS);
        if (is_leading_access(node)) {
            constrain_access(pipeline, search, node, accesses);
            list_add(&accesses, node);
        } else if (node->access.item) {
            constrain(search, node, first_of(*node->access.item), 0, false);
            constrain(search, first_of(*node->access.item), node, 0, false);
        }
    }
    if (pipeline->interface && find_hint(&hyperblock->loop->hints, HINT_INDEPENDENT))
        delay_denied_loads(pipeline, search, accesses);
}

/* The component is the stack from `first` on. All that it follows has its segment. */
static void close_component(struct search *search, size_t first) {
    struct list members = {search->stack.items + first, search->stack.count - first, 0};
    unsigned segment = 0;
    bool has_weight = false;
    EACH (struct vertex, member, members)
        WEFT_EACH (constraint, member->constraints) {
            if (constraint->after->is_open)
                has_weight |= constraint->weight;
            else if (!constraint->is_dropped)
                segment = MAX(segment, constraint->after->node->earliest.segment + constraint->weight);
        }
    EACH (struct vertex, member, members)
        WEFT_EACH (constraint, member->constraints)
            constraint->is_dropped |= has_weight && constraint->is_tie && constraint->after->is_open;
    EACH (struct vertex, member, members) {
        member->node->earliest = (struct time){.segment = segment};
        member->is_open = false;
    }
    search->has_dropped |= has_weight;
    search->stack.count = first;
}

static void visit(struct search *search, struct vertex *vertex) {
    size_t first = search->stack.count;
    vertex->number = vertex->lowest = ++search->count;
    vertex->is_open = true;
    list_add(&search->stack, vertex);
    WEFT_EACH (constraint, vertex->constraints) {
        if (!constraint->is_dropped && !constraint->after->number)
            visit(search, constraint->after);
        if (!constraint->is_dropped && constraint->after->is_open)
            vertex->lowest = MIN(vertex->lowest, constraint->after->lowest);
    }
    if (vertex->lowest == vertex->number)
        close_component(search, first);
}

/* A carried value that could not be tied is read as late as its uses allow, which shortens its exclusion. */
static void delay_untied_reads(const struct hyperblock *hyperblock) {
    struct map needed_in = {0}; /* the segment, plus 1 */
    for (size_t i = hyperblock->nodes.count; i--;) {
        struct node *node = hyperblock->nodes.items[i];
        size_t latest = map_get(&needed_in, node);
        if (!latest || class_of(node) == CLASS_ACCESS || class_of(node) == CLASS_EFFECT)
            latest = node->earliest.segment + 1;
        if (node->op == OP_PREVIOUS && node->partner->earliest.segment > node->earliest.segment)
            node->earliest.segment = MIN(latest - 1, node->partner->earliest.segment);
        for (int j = 0; j < MOST_OPERANDS; j++) {
            size_t known = node->operands[j] ? map_get(&needed_in, node->operands[j]) : 0;
            if (node->operands[j] && (!known || latest < known))
                map_set(&needed_in, node->operands[j], latest);
        }
    }
}

void tie_segments(const struct pipeline *pipeline, const struct hyperblock *hyperblock) {
    size_t count = hyperblock->nodes.count;
    struct search search = {.vertices = allocate(count, sizeof *search.vertices)};
    for (size_t i = 0; i < count; i++) {
        search.vertices[i].node = hyperblock->nodes.items[i];
        map_set(&search.by_node, hyperblock->nodes.items[i], (size_t)&search.vertices[i]);
    }
    add_constraints(pipeline, &search, hyperblock);
    for (int round = 0; !round || search.has_dropped; round++) {
        assert(round < 2); /* every cycle with a weight has a tie */
        search.has_dropped = false;
        for (size_t i = 0; i < count; i++)
            search.vertices[i].number = 0;
        for (size_t i = 0; i < count; i++)
            if (!search.vertices[i].number)
                visit(&search, &search.vertices[i]);
    }
    if (pipeline->interface)
        delay_untied_reads(hyperblock);
}

const char *describe_carried(const struct node *previous) {
    const struct node *next = previous->partner->operands[0];
    return format_text("the value that line %u carries to the next iteration",
                       next->location.line ? next->location.line : previous->location.line);
}

/* Returns the segment's rule if that has changed, for the caller to give the reason. */
static struct exclusion *exclude(struct segment *first, struct time end, unsigned most) {
    struct exclusion *old = &first->exclusion;
    bool is_longer = !old->most || end.segment > old->end.segment ||
                     (end.segment == old->end.segment && end.stage > old->end.stage);
    bool is_tighter = !old->most || most < old->most;
    old->end = is_longer ? end : old->end;
    old->most = is_tighter ? most : old->most;
    return is_longer || is_tighter ? old : NULL;
}

static const char *describe_access(const struct node *node) {
    const struct memory *memory = node->access.memory;
    return format_text("the %s on line %u",
                       is_stream_end(memory) ? format_text("use of %s", memory->name)
                                             : op_infos[node->op].name,
                       node->location.line);
}

static void exclude_accesses(const struct pipeline *pipeline, const struct node *a, const struct node *b) {
    const struct hyperblock *hyperblock = a->hyperblock;
    struct carried_order found = carried_order(pipeline, a, b);
    if (found.denial && !found.most_overlap)
        return;
    hyperblock->loop->needs_distinct_buffers |= found.if_buffers_alias;
    if (found.order == ANY_ORDER || (found.order == STARTS_IN_ORDER && a->time.segment == b->time.segment))
        return;
    struct exclusion *rule =
        exclude(&hyperblock->segments[MIN(a->time.segment, b->time.segment) - 1],
                (struct time){.segment = MAX(a->time.segment, b->time.segment)}, found.most_overlap);
    if (rule)
        rule->reason = format_text("the order of %s and %s", describe_access(a), describe_access(b));
}

void add_exclusions(const struct pipeline *pipeline, const struct hyperblock *hyperblock) {
    struct list accesses = {0};
    EACH (struct node, node, hyperblock->nodes) {
        struct exclusion *rule = NULL;
        if (node->op == OP_PREVIOUS && node->partner->time.segment > node->time.segment)
            rule =
                exclude(&hyperblock->segments[node->time.segment], node->partner->time, MAX(node->number, 1));
        if (rule)
            rule->reason = format_text("an access on the way to %s", describe_carried(node));
        if (!is_leading_access(node))
            continue;
        EACH (struct node, earlier, accesses)
            exclude_accesses(pipeline, earlier, node);
        list_add(&accesses, node);
    }
}

/* The simulator has no processes that sleep, and a delay takes no time in it. So an `initial` process runs up
   to the point where it would first wait, and no further. Synthesis makes nothing of what is left out here.
 */
#include "linker/lower/passes.h"

#define ENDINGS "$finish $stop $fatal $error"

struct waits {
    struct link_lowering *lowering;
    struct link_table tasks; /* that wait */
};

static bool has_kind(const struct link_node *root, enum link_node_kind kind) {
    LINK_EACH_NODE(node, root)
        if (node->kind == kind)
            return true;
    return false;
}

static bool waits_for_event(const struct waits *waits, const struct link_node *root) {
    LINK_EACH_NODE(node, root)
        if (node->kind == LINK_NODE_EVENT ||
            (node->kind == LINK_NODE_SIMPLE && link_lookup(&waits->tasks, node->keyword.text)) ||
            (node->kind == LINK_NODE_LOOP && link_token_is(node->keyword, "forever") &&
             has_kind(node, LINK_NODE_DELAY)))
            return true;
    return false;
}

static struct link_name name_of_task(const struct link_node *task) {
    struct link_lexer lexer = link_lexer_in(task);
    struct link_token name = link_next_token(&lexer);
    return (link_token_is(name, "automatic static") ? link_next_token(&lexer) : name).text;
}

static bool is_task(const struct link_node *node) {
    return node->kind == LINK_NODE_SUBROUTINE && link_token_is(node->keyword, "task");
}

static void note(struct link_lowering *lowering, const struct link_node *node) {
    *LINK_APPEND(lowering->linker, lowering->result.processes) =
        link_place_text(lowering, link_place_of(lowering, node->start));
}

static bool is_delay(const struct link_node *statement) {
    return statement->kind == LINK_NODE_DELAY && !link_token_is(link_peek(link_lexer_in(statement)), "0");
}

/* Such as a testbench's limit on its time, which would otherwise strike at once. */
static bool always_ends(const struct link_node *first, const struct link_node *list) {
    for (const struct link_node *node = first; node < list + list->size;
         node += node->kind == LINK_NODE_DELAY || node->kind == LINK_NODE_BLOCK ? 1 : node->size)
        if (link_token_is(node->keyword, ENDINGS))
            return true;
    return false;
}

/* A loop that polls for a change would never see one. */
static void drop_polling(struct link_lowering *lowering, const struct link_node *statement) {
    LINK_EACH_NODE(node, statement)
        if (node->kind == LINK_NODE_LOOP && link_token_is(node->keyword, "while do") &&
            has_kind(node, LINK_NODE_DELAY))
            link_leave_out(lowering, node);
}

/* A check after a delay is about a later state. */
static void drop_checks(struct link_lowering *lowering, const struct link_node *statement) {
    LINK_EACH_NODE(node, statement) {
        if (node->kind == LINK_NODE_ASSERTION || link_token_is(node->keyword, ENDINGS)) {
            note(lowering, node);
            link_leave_out(lowering, node);
        }
    }
}

static void cut_initial(const struct waits *waits, const struct link_node *process) {
    const struct link_node *list = process[1].kind == LINK_NODE_BLOCK ? process + 1 : process;
    bool is_cut = false, is_delayed = false;
    LINK_EACH_CHILD(statement, list) {
        is_delayed |= is_delay(statement);
        if (!is_cut &&
            (waits_for_event(waits, statement) || (is_delay(statement) && always_ends(statement, list)))) {
            is_cut = true;
            note(waits->lowering, statement);
        }
        if (is_cut) {
            link_leave_out(waits->lowering, statement);
            continue;
        }
        drop_polling(waits->lowering, statement);
        if (is_delayed)
            drop_checks(waits->lowering, statement);
    }
}

static bool is_called_by_always(const struct link_node *unit, const struct link_table *tasks) {
    LINK_EACH_NODE(node, unit)
        if (node->kind == LINK_NODE_PROCESS && !link_token_is(node->keyword, "initial") &&
            link_node_has_name(node, tasks))
            return true;
    return false;
}

void link_drop_waits(struct link_lowering *lowering, const struct link_node *unit) {
    struct waits waits = {.lowering = lowering};
    for (size_t before = SIZE_MAX; before != waits.tasks.count;) {
        before = waits.tasks.count;
        LINK_EACH_NODE(node, unit)
            if (is_task(node) && waits_for_event(&waits, node))
                link_set_add(lowering->linker, &waits.tasks, name_of_task(node));
    }
    bool needs_tasks = is_called_by_always(unit, &waits.tasks);
    LINK_EACH_NODE(node, unit) {
        if (is_task(node) && !needs_tasks && link_lookup(&waits.tasks, name_of_task(node))) {
            link_leave_out(lowering, node);
        } else if (node->kind == LINK_NODE_PROCESS && link_token_is(node->keyword, "initial")) {
            cut_initial(&waits, node);
        } else if (node->kind == LINK_NODE_PROCESS && link_token_is(node->keyword, "always") &&
                   !has_kind(node, LINK_NODE_EVENT) && has_kind(node, LINK_NODE_DELAY)) {
            note(lowering, node);
            link_leave_out(lowering, node);
        }
    }
}

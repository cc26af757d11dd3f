/* A procedural `assign` holds a variable at a value until `deassign`. Verilator lacks both, but `force` and
   `release` do the same to a variable, except that its `force` does not follow the value as that changes. */
#include "linker/lower/passes.h"

static bool is_hold(const struct link_node *node) {
    return node->kind == LINK_NODE_SIMPLE && node->is_statement &&
           link_token_is(node->keyword, "assign deassign");
}

/* The text between the keyword and the = or the semicolon. */
static const char *target_of(struct link_lowering *lowering, const struct link_node *hold,
                             const char **value) {
    struct link_lexer lexer = link_lexer_in(hold);
    struct link_token token = link_next_token(&lexer);
    while (token.kind && !link_token_is(token, "= ;"))
        token = link_next_token(&lexer);
    *value = token.end;
    return link_one_line(lowering, hold->keyword.end, token.start);
}

/* Outside a generate block, where each copy would need a selector of its own. */
static bool is_in_own_process(const struct link_node *node) {
    while (node->is_statement)
        node -= node->parent;
    return node->kind == LINK_NODE_PROCESS && (node - node->parent)->kind == LINK_NODE_UNIT;
}

/* A target that is ever held at a value which may change gets a selector, which says which hold is in force.
 */
static struct link_table declare_selectors(struct link_lowering *lowering, const struct link_node *unit) {
    struct link_table selectors = {0};
    LINK_EACH_NODE(node, unit) {
        const char *value = NULL, *target = is_hold(node) ? target_of(lowering, node, &value) : NULL;
        if (!target || link_is_literal(value, node->end) || !is_in_own_process(node) ||
            link_lookup(&selectors, link_name_of(target)))
            continue;
        const char *selector = link_format(lowering->linker, "weft_hold_%zu", selectors.count);
        link_insert(lowering->linker, &selectors, link_name_of(target), selector);
        link_add_item(lowering, unit, link_format(lowering->linker, "integer %s = 0;", selector));
    }
    return selectors;
}

void link_lower_holds(struct link_lowering *lowering, const struct link_node *unit) {
    struct linker *linker = lowering->linker;
    struct link_table selectors = declare_selectors(lowering, unit);
    LINK_EACH_NODE(node, unit) {
        if (!is_hold(node))
            continue;
        const char *value = NULL, *target = target_of(lowering, node, &value);
        const char *selector = link_lookup(&selectors, link_name_of(target));
        const char *statement =
            link_format(linker, "%s %s", link_token_is(node->keyword, "assign") ? "force" : "release",
                        link_one_line(lowering, node->keyword.end, node->end));
        size_t number = (size_t)(node - unit);
        if (selector && !link_is_literal(value, node->end) && is_in_own_process(node))
            link_add_item(lowering, unit,
                          link_format(linker, "always @* if (%s == %zu) %s", selector, number, statement));
        link_replace(lowering, node->keyword.start, node->end,
                     selector ? link_format(linker, "begin %s = %zu; %s end", selector, number, statement)
                              : statement);
    }
}

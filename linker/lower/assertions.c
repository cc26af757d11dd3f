/* Leaves out the assertions that Verilator cannot check, with the properties and sequences that they are made
   of. Synthesis ignores them all, so the circuit is the same. */
#include "linker/lower/passes.h"

#define TEMPORAL_WORDS                                                                                       \
    "sequence expect throughout within intersect first_match until s_until until_with s_until_with "         \
    "eventually "                                                                                            \
    "s_eventually nexttime s_nexttime always s_always strong weak accept_on reject_on sync_accept_on "       \
    "sync_reject_on"

static bool is_concurrent(const struct link_node *node) {
    return node->kind == LINK_NODE_ASSERTION &&
           link_token_is(link_peek(link_lexer_in(node)), "property sequence");
}

static bool is_declaration(const struct link_node *node) {
    return node->kind == LINK_NODE_OPAQUE && link_token_is(node->keyword, "property sequence");
}

static bool is_default(const struct link_node *node) {
    return !node->is_statement &&
           (link_token_is(node->keyword, "clocking") ||
            (link_token_is(node->keyword, "default") && link_node_has_word(node, "disable")));
}

/* Whether it spans more than two cycles, by an operator of sequences. */
static bool is_temporal(const struct link_node *node) {
    struct link_lexer lexer = {.next = node->keyword.start, .end = node->end};
    LINK_EACH_TOKEN(token, lexer) {
        struct link_token next = link_peek(lexer);
        if (link_token_is(token, TEMPORAL_WORDS) ||
            (link_token_is(token, "#") && link_token_is(next, "# - =")) ||
            (link_token_is(token, "[") && next.kind &&
             (link_token_is(next, "* =") || link_starts_with(next.start, "->") ||
              link_starts_with(next.start, "+]"))))
            return true;
    }
    return false;
}

static bool was_refused(struct link_lowering *lowering, const struct link_node *node) {
    if (!lowering->refused->count)
        return false;
    struct link_place place = link_place_of(lowering, node->start), last = link_place_of(lowering, node->end);
    for (bool is_first = true;
         is_first || (link_same_names(place.file, last.file) && place.line <= last.line);
         is_first = false, place.line++)
        if (link_lookup(lowering->refused, link_name_of(link_place_text(lowering, place))))
            return lowering->result.has_refused_assertion = true;
    return false;
}

static bool cannot_be_checked(struct link_lowering *lowering, const struct link_node *node,
                              const struct link_table *dropped) {
    bool is_property = is_concurrent(node) || is_declaration(node) || link_token_is(node->keyword, "expect");
    return was_refused(lowering, node) ||
           (is_property && (is_temporal(node) || link_node_has_name(node, dropped) ||
                            link_node_has_name(node, &lowering->shared_properties)));
}

/* One may use another that is declared after it. */
static struct link_table drop_declarations(struct link_lowering *lowering, const struct link_node *unit) {
    struct link_table dropped = {0};
    for (size_t before = SIZE_MAX; before != dropped.count;) {
        before = dropped.count;
        LINK_EACH_NODE(node, unit) {
            struct link_name name =
                is_declaration(node) ? link_peek(link_lexer_in(node)).text : (struct link_name){0};
            if (!name.length || link_lookup(&dropped, name) || !cannot_be_checked(lowering, node, &dropped))
                continue;
            link_set_add(lowering->linker, &dropped, name);
            if (!link_token_is(unit->keyword, "module interface"))
                link_set_add(lowering->linker, &lowering->shared_properties, name);
            link_leave_out(lowering, node);
        }
    }
    return dropped;
}

void link_drop_assertions(struct link_lowering *lowering, const struct link_node *unit) {
    struct link_table dropped = drop_declarations(lowering, unit);
    bool lacks_clock = false, lacks_disable = false;
    LINK_EACH_NODE(node, unit) {
        if (node == unit || !is_default(node) || !was_refused(lowering, node))
            continue;
        *(node->kind == LINK_NODE_SIMPLE && link_node_has_word(node, "disable") ? &lacks_disable
                                                                                : &lacks_clock) = true;
        link_leave_out(lowering, node);
    }
    LINK_EACH_NODE(node, unit) {
        if (node->kind != LINK_NODE_ASSERTION)
            continue;
        bool lacks_default = is_concurrent(node) && ((lacks_clock && !link_node_has_word(node, "@")) ||
                                                     (lacks_disable && !link_node_has_word(node, "disable")));
        if (!lacks_default && !cannot_be_checked(lowering, node, &dropped))
            continue;
        link_leave_out(lowering, node);
        *LINK_APPEND(lowering->linker, lowering->result.assertions) =
            link_place_text(lowering, link_place_of(lowering, node->start));
    }
}

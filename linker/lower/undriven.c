/* An output that its module never drives is z, and so gives way to another driver of its net. With two values
   it would be a 0 that may win, so it is disconnected there. */
#include "linker/lower/passes.h"

static bool only_declares(const struct link_node *node) {
    return node->kind == LINK_NODE_HEADER ||
           (node->kind == LINK_NODE_SIMPLE && link_token_is(node->keyword, "output wire") &&
            !link_node_has_word(node, "="));
}

static void add_outputs(struct linker *linker, const struct link_node *node, link_names *outputs) {
    struct link_lexer lexer = {.next = node->start, .end = node->end};
    bool is_output = false;
    LINK_EACH_TOKEN(token, lexer) {
        if (link_token_is(token, "input output inout"))
            is_output = link_token_is(token, "output");
        else if (link_token_is(token, "["))
            link_close_bracket(&lexer);
        else if (is_output && token.kind == LINK_TOKEN_NAME && link_token_is(link_peek(lexer), ", ) ;"))
            *LINK_APPEND(linker, *outputs) = token.text;
    }
}

void link_find_undriven_outputs(struct link_lowering *lowering, const struct link_node *unit) {
    struct linker *linker = lowering->linker;
    if (!link_token_is(unit->keyword, "module"))
        return;
    link_names outputs = {0};
    LINK_EACH_CHILD(node, unit)
        if (only_declares(node))
            add_outputs(linker, node, &outputs);
    struct link_table declared = {0}, used = {0}, *undriven = link_allocate(linker, sizeof *undriven);
    WEFT_EACH(output, outputs)
        link_set_add(linker, &declared, *output);
    LINK_EACH_CHILD(node, unit) {
        struct link_lexer lexer = {.next = node->start, .end = only_declares(node) ? node->start : node->end};
        LINK_EACH_TOKEN(token, lexer) {
            if (link_starts_with(token.start, ".*"))
                return;
            if (token.kind == LINK_TOKEN_NAME && link_lookup(&declared, token.text))
                link_set_add(linker, &used, token.text);
        }
    }
    WEFT_EACH(output, outputs)
        if (!link_lookup(&used, *output))
            link_set_add(linker, undriven, *output);
    if (undriven->count)
        link_insert(linker, &lowering->undriven_outputs, unit[1].keyword.text, undriven);
}

/* The names that several assignments or connections start with. */
static struct link_table find_shared_nets(struct linker *linker, const struct link_node *unit) {
    struct link_table seen = {0}, shared = {0};
    struct link_lexer lexer = link_lexer_in(unit);
    LINK_EACH_TOKEN(token, lexer) {
        struct link_token net = link_token_is(token, "assign (") ? link_peek(lexer) : (struct link_token){0};
        if (net.kind == LINK_TOKEN_NAME && !link_set_add(linker, &seen, net.text))
            link_set_add(linker, &shared, net.text);
    }
    return shared;
}

void link_disconnect_undriven_outputs(struct link_lowering *lowering, const struct link_node *unit) {
    if (!link_node_has_name(unit, &lowering->undriven_outputs))
        return;
    struct link_table shared = find_shared_nets(lowering->linker, unit);
    LINK_EACH_NODE(node, unit) {
        const struct link_table *undriven = link_instance_in(node, &lowering->undriven_outputs);
        struct link_lexer lexer = link_lexer_in(node);
        struct link_token dot = {0}, pin = {0};
        for (struct link_token token; undriven && (token = link_next_token(&lexer)).kind;
             dot = pin, pin = token) {
            struct link_token net = link_peek(lexer);
            if (link_token_is(dot, ".") && link_token_is(token, "(") && link_lookup(undriven, pin.text) &&
                net.kind == LINK_TOKEN_NAME && link_lookup(&shared, net.text))
                link_replace(lowering, token.end, link_close_bracket(&lexer).start, "");
        }
    }
}

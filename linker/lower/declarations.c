/* Vivado lets a module declare a port of its header again, or a wire twice, and takes the first declaration.
 */
#include "linker/lower/passes.h"

#define DIRECTIONS "input output inout"

/* The names in a list of declarations that starts with a direction. */
static void add_header_ports(struct linker *linker, const struct link_node *header,
                             struct link_table *ports) {
    struct link_lexer lexer = link_lexer_in(header);
    bool has_direction = false, is_in_value = false;
    int depth = 0;
    LINK_EACH_TOKEN(token, lexer) {
        depth += link_nesting(token);
        has_direction |= link_token_is(token, DIRECTIONS);
        if (depth == 1 && link_token_is(token, "= ,"))
            is_in_value = *token.start == '=';
        if (!has_direction || depth != 1 || is_in_value || token.kind != LINK_TOKEN_NAME)
            continue;
        if (link_token_is(link_peek(lexer), ", ) ="))
            link_set_add(linker, ports, token.text);
    }
}

/* Leaves the lexer before the first name. */
static void pass_type(struct link_lexer *lexer) {
    for (struct link_token token; link_token_is(token = link_peek(*lexer), "[ signed unsigned logic");) {
        link_next_token(lexer);
        if (link_nesting(token))
            link_close_bracket(lexer);
    }
}

struct declared {
    struct link_table ports;
    struct link_table wires; /* each gives the text of its type */
};

static void drop_from(struct link_lowering *lowering, struct declared *declared,
                      const struct link_node *node) {
    struct linker *linker = lowering->linker;
    struct link_lexer lexer = link_lexer_in(node);
    pass_type(&lexer);
    const char *type_end = lexer.next, *type = NULL, *items = "";
    bool is_net = link_token_is(node->keyword, "wire"), has_changed = false;
    for (struct link_token name, after = {0}; !link_token_is(after, ";");) {
        name = link_next_token(&lexer);
        bool has_value = link_token_is(link_peek(lexer), "="),
             is_array = link_token_is(link_peek(lexer), "[");
        if (name.kind != LINK_TOKEN_NAME || !link_token_is(link_peek(lexer), "= [ , ;"))
            return;
        after = link_end_of_entry(&lexer);
        if (!after.kind)
            return;
        type = type ? type : link_one_line(lowering, node->keyword.start, type_end);
        const char *earlier = link_lookup(&declared->wires, name.text);
        bool is_repeated =
            !is_array && (link_lookup(&declared->ports, name.text) || (earlier && !strcmp(earlier, type)));
        if (is_net && !is_array)
            link_insert(linker, &declared->wires, name.text, type);
        if (!is_repeated && !has_changed && link_token_is(after, ";"))
            return;
        has_changed |= is_repeated;
        if (!is_repeated || has_value)
            items = link_format(linker, "%s%s %s; ", items,
                                !is_repeated ? type
                                : is_net     ? "assign"
                                             : "initial",
                                link_one_line(lowering, name.start, after.start));
    }
    link_replace(lowering, node->start, node->end, items);
}

void link_drop_redeclarations(struct link_lowering *lowering, const struct link_node *unit) {
    if (!link_token_is(unit->keyword, "module"))
        return;
    struct declared declared = {0};
    add_header_ports(lowering->linker, unit + 1, &declared.ports);
    LINK_EACH_CHILD(node, unit)
        if (node->kind == LINK_NODE_SIMPLE && link_token_is(node->keyword, "wire reg logic"))
            drop_from(lowering, &declared, node);
}

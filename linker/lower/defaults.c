/* Verilator 5.006 takes no default value on an input, so each instance that omits the pin gets the value. */
#include "linker/lower/passes.h"

struct input_default {
    struct link_name pin;
    const char *value;
};
typedef WEFT_VECTOR(struct input_default) default_list;

void link_take_input_defaults(struct link_lowering *lowering, const struct link_node *unit) {
    if (!link_token_is(unit->keyword, "module"))
        return;
    default_list *defaults = link_allocate(lowering->linker, sizeof *defaults);
    struct link_lexer lexer = link_lexer_in(unit + 1);
    bool is_input = false;
    for (struct link_token token, name = {0}; (token = link_next_token(&lexer)).kind; name = token) {
        if (link_token_is(token, "input output inout"))
            is_input = link_token_is(token, "input");
        else if (link_token_is(token, "[") || link_starts_with(token.start, "(*"))
            link_close_bracket(&lexer);
        if (!is_input || !link_token_is(token, "=") || name.kind != LINK_TOKEN_NAME || *name.start == '\\')
            continue;
        const char *end = link_end_of_entry(&lexer).start;
        /* A name would mean something else where the instance is. */
        if (!link_is_literal(token.end, end))
            continue;
        *LINK_APPEND(lowering->linker, *defaults) =
            (struct input_default){name.text, link_one_line(lowering, token.end, end)};
        link_replace(lowering, token.start, end, "");
    }
    if (defaults->count)
        link_insert(lowering->linker, &lowering->input_defaults, unit[1].keyword.text, defaults);
}

/* `connections` is inside an instance's bracket. */
static bool omits(struct link_lexer connections, struct link_name pin) {
    do {
        struct link_lexer entry = connections;
        struct link_token first = link_next_token(&entry), name = link_next_token(&entry);
        if (!link_token_is(first, ". )") || link_token_is(name, "*") || link_same_names(name.text, pin))
            return false;
    } while (link_token_is(link_end_of_entry(&connections), ","));
    return true;
}

void link_give_input_defaults(struct link_lowering *lowering, const struct link_node *unit) {
    LINK_EACH_NODE(node, unit) {
        const default_list *defaults = link_instance_in(node, &lowering->input_defaults);
        struct link_lexer lexer = link_lexer_in(node);
        for (struct link_token token, previous = {0}; defaults && (token = link_next_token(&lexer)).kind;
             previous = token) {
            if (link_nesting(token) <= 0)
                continue;
            bool has_more = !link_token_is(link_peek(lexer), ")");
            WEFT_EACH(input, *defaults)
                if (*token.start == '(' && !link_token_is(previous, "#") && omits(lexer, input->pin))
                    link_replace(
                        lowering, token.end, token.end,
                        link_format(lowering->linker, ".%.*s(%s)%s", LINK_SHOW(input->pin), input->value,
                                    has_more || input + 1 < defaults->items + defaults->count ? ", " : ""));
            link_close_bracket(&lexer);
        }
    }
}

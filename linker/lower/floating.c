/* A model asks `PIN === 1'bz` to give an input a default where it is left open. The simulator has no z, so
   the test becomes a parameter, which the instances that leave the pin open set. */
#include "linker/lower/passes.h"

#include <ctype.h>

#define OPEN_PREFIX "weft_open_"

/* Passes a literal such as 1'bz or 'hZZ, if one comes next. */
static bool accept_floating(struct link_lexer *lexer) {
    struct link_token token = link_next_token(lexer);
    if (token.kind == LINK_TOKEN_OTHER && isdigit((unsigned char)*token.start))
        token = link_next_token(lexer);
    if (token.kind != LINK_TOKEN_OTHER || *token.start != '\'')
        return false;
    const char *digits = token.start + 1 + strspn(token.start + 1, "sSbBoOdDhH");
    return digits < token.end && digits + strspn(digits, "zZ_") == token.end;
}

static void add_inputs(struct linker *linker, const struct link_node *node, struct link_table *inputs) {
    struct link_lexer lexer = {.next = node->start, .end = node->end};
    bool is_input = false;
    LINK_EACH_TOKEN(token, lexer) {
        if (link_token_is(token, "input output inout"))
            is_input = link_token_is(token, "input");
        else if (link_token_is(token, "["))
            link_close_bracket(&lexer);
        else if (is_input && token.kind == LINK_TOKEN_NAME)
            link_set_add(linker, inputs, token.text);
    }
}

static bool may_test_for_floating(const struct link_node *unit) {
    size_t length = (size_t)(unit->end - unit->start);
    return memmem(unit->start, length, "===", 3) || memmem(unit->start, length, "!==", 3);
}

void link_lower_floating_tests(struct link_lowering *lowering, const struct link_node *unit) {
    struct linker *linker = lowering->linker;
    if (!link_token_is(unit->keyword, "module") || !may_test_for_floating(unit))
        return;
    struct link_table inputs = {0}, tested = {0};
    LINK_EACH_CHILD(node, unit)
        if (node->kind == LINK_NODE_HEADER || link_token_is(node->keyword, "input"))
            add_inputs(linker, node, &inputs);
    link_names *pins = link_allocate(linker, sizeof *pins);
    struct link_lexer lexer = link_lexer_in(unit);
    LINK_EACH_TOKEN(pin, lexer) {
        if (pin.kind != LINK_TOKEN_NAME || *pin.start == '\\' || !link_lookup(&inputs, pin.text))
            continue;
        struct link_lexer rest = lexer;
        struct link_token sign = link_next_token(&rest);
        if (link_token_is(sign, "[") && link_close_bracket(&rest).kind)
            sign = link_next_token(&rest);
        if (!sign.kind || !(link_starts_with(sign.start, "===") || link_starts_with(sign.start, "!==")))
            continue;
        rest.next = sign.start + strlen("===");
        if (!accept_floating(&rest))
            continue;
        link_replace(lowering, pin.start, rest.next,
                     link_format(linker, "(%s" OPEN_PREFIX "%.*s)", *sign.start == '!' ? "!" : "",
                                 LINK_SHOW(pin.text)));
        if (link_set_add(linker, &tested, pin.text)) {
            *LINK_APPEND(linker, *pins) = pin.text;
            link_add_item(lowering, unit,
                          link_format(linker, "parameter " OPEN_PREFIX "%.*s = 1'b0;", LINK_SHOW(pin.text)));
        }
    }
    if (pins->count)
        link_insert(linker, &lowering->floating_inputs, unit[1].keyword.text, pins);
}

/* `connections` is inside an instance's bracket. One that goes by positions or by .* counts as whole. */
static bool is_connected(struct link_lexer connections, struct link_name pin) {
    do {
        struct link_token first = link_peek(connections);
        if (!link_token_is(first, "."))
            return !link_token_is(first, ")");
        link_next_token(&connections);
        struct link_token name = link_next_token(&connections);
        if (link_token_is(name, "*"))
            return true;
        if (link_same_names(name.text, pin))
            return !link_token_is(link_next_token(&connections), "(") ||
                   !link_token_is(link_peek(connections), ")");
    } while (link_token_is(link_end_of_entry(&connections), ","));
    return false;
}

void link_mark_open_inputs(struct link_lowering *lowering, const struct link_node *unit) {
    LINK_EACH_NODE(node, unit) {
        const link_names *pins = link_instance_in(node, &lowering->floating_inputs);
        const char *settings = "";
        struct link_lexer lexer = link_lexer_in(node);
        struct link_token instance = {0};
        for (struct link_token token; pins && (token = link_next_token(&lexer)).kind;) {
            instance = token.kind == LINK_TOKEN_NAME ? token : instance;
            WEFT_EACH(pin, *pins)
                if (instance.kind && link_token_is(token, "(") && !is_connected(lexer, *pin))
                    settings = link_format(lowering->linker, "%s defparam %.*s ." OPEN_PREFIX "%.*s = 1'b1;",
                                           settings, (int)(instance.end - instance.start), instance.start,
                                           LINK_SHOW(*pin));
            if (link_nesting(token) > 0)
                link_close_bracket(&lexer);
        }
        if (!*settings)
            continue;
        enum link_node_kind holder = (node - node->parent)->kind;
        bool is_alone = holder != LINK_NODE_UNIT && holder != LINK_NODE_BLOCK;
        link_replace(lowering, node->start, node->start, is_alone ? "begin " : "");
        link_replace(lowering, node->end, node->end,
                     link_format(lowering->linker, "%s%s", settings, is_alone ? " end" : ""));
    }
}

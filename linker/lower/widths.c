/* Verilator 5.006 lets a parameter depend on an interface's parameter, but not on the width of its signal. So
   the interface gets that width as a parameter. */
#include "linker/lower/passes.h"

#define WIDTH_PREFIX "weft_bits_"

/* The module's ports and instances that are interfaces. Each gives the list of its interface's measured
 * signals. */
static struct link_table find_interfaces(struct link_lowering *lowering, const struct link_node *unit) {
    struct link_table instances = {0};
    struct link_lexer lexer = link_lexer_in(unit);
    LINK_EACH_TOKEN(token, lexer) {
        const link_names *signals =
            token.kind == LINK_TOKEN_NAME ? link_lookup(&lowering->interfaces, token.text) : NULL;
        if (!signals)
            continue;
        struct link_lexer rest = lexer;
        struct link_token name = link_next_token(&rest);
        if (link_token_is(name, ". #")) {
            if (link_nesting(link_next_token(&rest)))
                link_close_bracket(&rest);
            name = link_next_token(&rest);
        }
        if (name.kind == LINK_TOKEN_NAME)
            link_insert(lowering->linker, &instances, name.text, signals);
    }
    return instances;
}

static bool has_name(link_names names, struct link_name wanted) {
    WEFT_EACH(name, names)
        if (link_same_names(*name, wanted))
            return true;
    return false;
}

void link_lower_interface_widths(struct link_lowering *lowering, const struct link_node *unit) {
    if (!lowering->interfaces.count)
        return;
    struct link_table instances = find_interfaces(lowering, unit);
    struct link_lexer lexer = link_lexer_in(unit);
    LINK_EACH_TOKEN(token, lexer) {
        if (!link_token_is(token, "$bits"))
            continue;
        struct link_lexer rest = lexer;
        struct link_token parts[5]; /* ( instance . signal ) */
        for (size_t i = 0; i < WEFT_COUNT(parts); i++)
            parts[i] = link_next_token(&rest);
        link_names *signals = link_lookup(&instances, parts[1].text);
        if (!signals || !link_token_is(parts[2], ".") || !link_token_is(parts[4], ")") ||
            *parts[3].start == '\\')
            continue;
        if (!has_name(*signals, parts[3].text))
            *LINK_APPEND(lowering->linker, *signals) = parts[3].text;
        link_replace(lowering, token.start, token.end, "");
        link_replace(lowering, parts[3].start, parts[3].start, WIDTH_PREFIX);
    }
}

void link_declare_interface_widths(struct link_lowering *lowering, const struct link_node *unit) {
    const link_names *signals = link_token_is(unit->keyword, "interface")
                                    ? link_lookup(&lowering->interfaces, unit[1].keyword.text)
                                    : NULL;
    if (!signals)
        return;
    WEFT_EACH(signal, *signals)
        link_add_item(lowering, unit,
                      link_format(lowering->linker, "localparam int " WIDTH_PREFIX "%.*s = $bits(%.*s);",
                                  LINK_SHOW(*signal), LINK_SHOW(*signal)));
}

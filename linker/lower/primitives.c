/* Turns a user-defined primitive into a module. Its table is read for two values, 0 and 1: the rows for x go,
   and where no row applies, a sequential one keeps its state and a combinational one gives 0. */
#include "linker/lower/passes.h"

#include <ctype.h>

struct primitive {
    struct link_lowering *lowering;
    struct linker *linker;
    link_strings ports; /* the output, and then the inputs */
    bool is_sequential;
    struct weft_writer *levels, *edges; /* chains of else-ifs; a level prevails over an edge */
};

static void read_ports(struct primitive *primitive, const struct link_node *header) {
    struct link_lexer lexer = link_lexer_in(header);
    LINK_EACH_TOKEN(token, lexer)
        if (token.kind == LINK_TOKEN_NAME && link_token_is(link_peek(lexer), ", ) ="))
            *LINK_APPEND(primitive->linker, primitive->ports) =
                link_one_line(primitive->lowering, token.start, token.end);
}

/* The condition that `signal` matches a symbol; NULL if only an x would. */
static const char *level(struct linker *linker, const char *signal, char symbol) {
    return symbol == '0' || symbol == '1'   ? link_format(linker, " && %s == 1'b%c", signal, symbol)
           : symbol == '?' || symbol == 'b' ? ""
                                            : NULL;
}

static const char *edge(struct linker *linker, const char *signal, size_t input, const char *symbols) {
    const char *before = link_format(linker, "weft_before[%zu]", input);
    const char *from = level(linker, before, symbols[0]), *to = level(linker, signal, symbols[1]);
    return from && to ? link_format(linker, " && %s != %s%s%s", before, signal, from, to) : NULL;
}

/* `row` has no spaces, and ends at a semicolon. Returns false if it does not fit the ports. */
static bool add_row(struct primitive *primitive, const char *row) {
    struct linker *linker = primitive->linker;
    const char *condition = "1'b1";
    bool has_edge = false;
    size_t fields = primitive->ports.count - 1 + primitive->is_sequential;
    for (size_t i = 1; i <= fields; i++) {
        bool is_state = i == primitive->ports.count;
        row += is_state && *row == ':';
        const char *signal = primitive->ports.items[is_state ? 0 : i], *term = NULL;
        if (!*row || strchr(":;", *row) || (*row == '(' && strcspn(row, ")") != 3))
            return false;
        const char *symbols = *row == '('          ? row + 1
                              : strchr("rp", *row) ? "01"
                              : strchr("fn", *row) ? "10"
                              : *row == '*'        ? "??"
                                                   : NULL;
        term = symbols ? edge(linker, signal, i, symbols) : level(linker, signal, *row);
        has_edge |= symbols != NULL;
        condition = condition && term ? link_format(linker, "%s%s", condition, term) : NULL;
        row += *row == '(' ? strlen("(01)") : 1;
    }
    if (row[0] != ':' || !row[1] || !strchr("01x-", row[1]))
        return false;
    if (condition && row[1] != 'x')
        weft_print(has_edge ? primitive->edges : primitive->levels, "if (%s) weft_next = %s; else ",
                   condition,
                   row[1] == '-'   ? primitive->ports.items[0]
                   : row[1] == '1' ? "1'b1"
                                   : "1'b0");
    return true;
}

static bool read_table(struct primitive *primitive, const struct link_node *table) {
    char *rows = link_format(primitive->linker, "%s",
                             link_one_line(primitive->lowering, table->keyword.end, table->end));
    for (char *next = link_erase(rows, " "); *next; next++)
        *next = (char)tolower((unsigned char)*next);
    for (const char *end; (end = strchr(rows, ';')); rows += end + 1 - rows)
        if (!add_row(primitive, rows))
            return false;
    return true;
}

/* The last digit of `initial q = 1'b1;`, or of a value in the header. */
static char initial_value(const struct link_node *unit) {
    struct link_lexer lexer = link_lexer_in(unit);
    LINK_EACH_TOKEN(token, lexer) {
        if (link_token_is(token, "table"))
            break;
        if (!link_token_is(token, "="))
            continue;
        while (!link_token_is(link_peek(lexer), ", ) ;") && link_peek(lexer).kind)
            token = link_next_token(&lexer);
        return token.end[-1] == '1' ? '1' : '0';
    }
    return '0';
}

static const char *module_for(const struct primitive *primitive, const struct link_node *unit) {
    struct linker *linker = primitive->linker;
    const char *output = primitive->ports.items[0], *inputs = "", *events = "", *bits = "1'b0";
    for (size_t i = 1; i < primitive->ports.count; i++) {
        const char *input = primitive->ports.items[i];
        inputs = link_format(linker, "%s, input %s", inputs, input);
        events =
            link_format(linker, "%s%sposedge %s or negedge %s", events, i > 1 ? " or " : "", input, input);
        bits = link_format(linker, "%s, %s", input, bits);
    }
    const char *head = link_format(
        linker, "module %s (output reg %s%s); reg weft_next;",
        link_one_line(primitive->lowering, unit[1].keyword.start, unit[1].keyword.end), output, inputs);
    const char *levels = link_text(linker, primitive->levels);
    if (!primitive->is_sequential)
        return link_format(linker, "%s always @* begin %sweft_next = 1'b0; %s = weft_next; end endmodule",
                           head, levels, output);
    return link_format(
        linker,
        "%1$s reg [%2$zu:0] weft_before = 0; initial %3$s = 1'b%4$c; always @(%5$s) begin %6$s%7$s"
        "weft_next = %3$s; %3$s <= weft_next; weft_before = {%8$s}; end endmodule",
        head, primitive->ports.count - 1, output, initial_value(unit), events, levels,
        link_text(linker, primitive->edges), bits);
}

void link_lower_primitive(struct link_lowering *lowering, const struct link_node *unit) {
    if (!link_token_is(unit->keyword, "primitive"))
        return;
    struct linker *linker = lowering->linker;
    struct primitive primitive = {
        lowering, linker, {0}, link_node_has_word(unit, "reg"), link_buffer(linker), link_buffer(linker)};
    read_ports(&primitive, unit + 1);
    LINK_EACH_CHILD(node, unit) {
        if (!link_token_is(node->keyword, "table") || primitive.ports.count < 2 ||
            !read_table(&primitive, node))
            continue;
        link_replace(lowering, unit->start, unit->end, module_for(&primitive, unit));
        link_set_add(linker, &lowering->primitives, unit[1].keyword.text);
    }
}

/* Unlike a module's, a primitive's instance may have a strength and a delay, and needs no name. */
void link_name_primitives(struct link_lowering *lowering, const struct link_node *unit) {
    LINK_EACH_NODE(node, unit) {
        if (!link_instance_in(node, &lowering->primitives))
            continue;
        struct link_lexer lexer = link_lexer_in(node);
        struct link_token previous = {0};
        for (struct link_token token; (token = link_next_token(&lexer)).kind; previous = token) {
            if (link_token_is(token, "#")) {
                if (link_nesting(link_next_token(&lexer)))
                    link_close_bracket(&lexer);
                while (link_token_is(link_peek(lexer), ".") && link_next_token(&lexer).kind)
                    link_next_token(&lexer);
                link_replace(lowering, token.start, lexer.next, " ");
            } else if (link_nesting(token) > 0) {
                link_close_bracket(&lexer);
                if (link_token_is(link_peek(lexer), ", ;") && previous.kind != LINK_TOKEN_NAME &&
                    !link_token_is(previous, "["))
                    link_replace(
                        lowering, token.start, token.start,
                        link_format(lowering->linker, " weft_primitive_%u ", lowering->made_names++));
                else if (*token.start == '(' && !link_token_is(link_peek(lexer), ", ;"))
                    link_replace(lowering, token.start, lexer.next, " ");
            }
        }
    }
}

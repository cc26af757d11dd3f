/* Items and statements share one grammar here, as generate constructs look like statements. */
#include "linker/verilog/syntax.h"

#include "linker/verilog/items.h"

#define PROCESSES "initial final always always_comb always_ff always_latch"
#define ASSERTIONS "assert assume cover restrict expect"
#define OPAQUE_BLOCKS "property sequence class covergroup specify table checker config clocking"
#define CLOSERS                                                                                              \
    "end join join_any join_none endcase endgenerate endmodule endinterface endpackage endtask endfunction"

enum {
    MOST_DEPTH = 4000
};

struct parser {
    struct linker *linker;
    struct link_lexer lexer;
    link_tree *tree;
    size_t open; /* the node that is being read */
    unsigned depth;
    bool in_procedure, has_failed;
};

struct link_token link_close_bracket(struct link_lexer *lexer) {
    struct link_token token;
    for (int depth = 1; (token = link_next_token(lexer)).kind && (depth += link_nesting(token));)
        continue;
    return token;
}

struct link_token link_end_of_entry(struct link_lexer *lexer) {
    struct link_token token;
    while ((token = link_next_token(lexer)).kind && link_nesting(token) >= 0 && !link_token_is(token, ", ;"))
        if (link_nesting(token))
            link_close_bracket(lexer);
    return token;
}

bool link_node_has_word(const struct link_node *node, const char *words) {
    struct link_lexer lexer = {.next = node->start, .end = node->end};
    LINK_EACH_TOKEN(token, lexer)
        if (link_token_is(token, words))
            return true;
    return false;
}

bool link_node_has_name(const struct link_node *node, const struct link_table *names) {
    struct link_lexer lexer = {.next = node->start, .end = names->count ? node->end : node->start};
    LINK_EACH_TOKEN(token, lexer)
        if (token.kind == LINK_TOKEN_NAME && link_lookup(names, token.text))
            return true;
    return false;
}

bool link_is_literal(const char *start, const char *end) {
    struct link_lexer lexer = {.next = start, .end = end};
    LINK_EACH_TOKEN(token, lexer)
        if (token.kind == LINK_TOKEN_NAME)
            return false;
    return true;
}

void *link_instance_in(const struct link_node *node, const struct link_table *modules) {
    return node->kind == LINK_NODE_SIMPLE && !node->is_statement ? link_lookup(modules, node->keyword.text)
                                                                 : NULL;
}

static struct link_token take(struct parser *parser) {
    struct link_token token = link_next_token(&parser->lexer);
    parser->has_failed |= !token.kind;
    return token;
}

static bool next_is(const struct parser *parser, const char *words) {
    return link_token_is(link_peek(parser->lexer), words);
}

static bool accept(struct parser *parser, const char *words) {
    return next_is(parser, words) && take(parser).kind;
}

static bool accept_bracket(struct parser *parser) {
    return accept(parser, "(") && link_close_bracket(&parser->lexer).kind;
}

static void pass_to(struct parser *parser, struct link_token token, const char *last) {
    for (; !parser->has_failed && !link_token_is(token, last); token = take(parser))
        if (link_nesting(token) > 0)
            link_close_bracket(&parser->lexer);
}

static void pass_block_label(struct parser *parser) {
    if (accept(parser, ":"))
        take(parser);
}

static void pass_attributes(struct parser *parser) {
    while (link_peek(parser->lexer).kind && link_starts_with(link_peek(parser->lexer).start, "(*"))
        accept_bracket(parser);
}

/* The 5 of #5, the 1.5ns of #1.5ns, or the a.b of @a.b. */
static void pass_timing(struct parser *parser) {
    if (!accept_bracket(parser))
        for (take(parser); accept(parser, ". ::");)
            take(parser);
}

static void parse_node(struct parser *parser);

/* NOLINTBEGIN(misc-no-recursion): MOST_DEPTH bounds it */
static void parse_until(struct parser *parser, const char *closers) {
    while (!parser->has_failed && !accept(parser, closers))
        parse_node(parser);
    pass_block_label(parser);
}

/* A label ends at the first colon that no question mark goes with. */
static void parse_case_items(struct parser *parser) {
    accept(parser, "inside matches");
    while (!parser->has_failed && !accept(parser, "endcase")) {
        if (accept(parser, "default")) {
            accept(parser, ":");
        } else {
            for (int open = 1; open && !parser->has_failed;) {
                struct link_token token = take(parser);
                open += link_token_is(token, "?") - link_token_is(token, ":");
                if (link_nesting(token) > 0)
                    link_close_bracket(&parser->lexer);
            }
        }
        parse_node(parser);
    }
}

static void parse_in_procedure(struct parser *parser, const char *closer) {
    bool was_in_procedure = parser->in_procedure;
    parser->in_procedure = true;
    if (closer)
        parse_until(parser, closer);
    else
        parse_node(parser);
    parser->in_procedure = was_in_procedure;
}

/* Returns false if what looks like one is a name of plain Verilog. */
static bool parse_assertion(struct parser *parser) {
    if (!next_is(parser, "( # final property sequence"))
        return false;
    if (accept(parser, "final property sequence #") && !next_is(parser, "("))
        take(parser);
    accept_bracket(parser);
    bool ends_here = next_is(parser, ";");
    if (!next_is(parser, "else"))
        parse_in_procedure(parser, NULL);
    if (!ends_here && accept(parser, "else"))
        parse_in_procedure(parser, NULL);
    return true;
}

static bool opens_opaque_block(const struct parser *parser, struct link_token keyword) {
    struct link_lexer lexer = parser->lexer;
    if (parser->in_procedure || !link_token_is(keyword, OPAQUE_BLOCKS))
        return false;
    /* `default clocking NAME;` only refers to one. */
    return !link_token_is(keyword, "clocking") || link_token_is(link_next_token(&lexer), "@") ||
           link_token_is(link_next_token(&lexer), "@");
}

static enum link_node_kind parse_compound(struct parser *parser, struct link_token keyword) {
    if (link_token_is(keyword, "begin fork")) {
        pass_block_label(parser);
        parse_until(parser, "end join join_any join_none");
        return LINK_NODE_BLOCK;
    }
    if (link_token_is(keyword, "generate")) {
        parse_until(parser, "endgenerate");
        return LINK_NODE_BLOCK;
    }
    if (link_token_is(keyword, "if")) {
        /* A chain of else-ifs is one node, however long. */
        bool has_else = false;
        do {
            accept_bracket(parser);
            parse_node(parser);
        } while (!parser->has_failed && (has_else = accept(parser, "else")) && accept(parser, "if"));
        if (has_else)
            parse_node(parser);
        return LINK_NODE_BRANCH;
    }
    if (link_token_is(keyword, "case casez casex randcase")) {
        accept_bracket(parser);
        parse_case_items(parser);
        return LINK_NODE_BRANCH;
    }
    if (link_token_is(keyword, "forever") ||
        (link_token_is(keyword, "for while repeat foreach") && accept_bracket(parser))) {
        parse_node(parser);
        return LINK_NODE_LOOP;
    }
    if (link_token_is(keyword, "do") && !next_is(parser, "= < [")) {
        parse_node(parser);
        pass_to(parser, take(parser), ";");
        return LINK_NODE_LOOP;
    }
    if (link_token_is(keyword, "# @ wait")) {
        bool counts_cycles = accept(parser, "#");
        pass_timing(parser);
        parse_node(parser);
        return *keyword.start == '#' && !counts_cycles ? LINK_NODE_DELAY : LINK_NODE_EVENT;
    }
    return LINK_NODE_SIMPLE;
}

static enum link_node_kind parse_after(struct parser *parser, struct link_token keyword) {
    if (!parser->in_procedure && link_token_is(keyword, PROCESSES)) {
        parse_in_procedure(parser, NULL);
        return LINK_NODE_PROCESS;
    }
    if (link_token_is(keyword, "task function")) {
        pass_to(parser, keyword, ";");
        parse_in_procedure(parser, "endtask endfunction");
        return LINK_NODE_SUBROUTINE;
    }
    if (link_token_is(keyword, ASSERTIONS) && parse_assertion(parser))
        return LINK_NODE_ASSERTION;
    if (opens_opaque_block(parser, keyword)) {
        const char *closer = link_token_is(keyword, "covergroup")
                                 ? "endgroup"
                                 : link_format(parser->linker, "end%.*s", LINK_SHOW(keyword.text));
        while (!parser->has_failed && !link_token_is(take(parser), closer))
            continue;
        pass_block_label(parser);
        return LINK_NODE_OPAQUE;
    }
    enum link_node_kind kind = parse_compound(parser, keyword);
    if (kind == LINK_NODE_SIMPLE) {
        parser->has_failed |= link_token_is(keyword, CLOSERS " else");
        pass_to(parser, keyword, ";");
    }
    return kind;
}

static size_t open_node(struct parser *parser) {
    size_t index = parser->tree->count;
    *LINK_APPEND(parser->linker, *parser->tree) = (struct link_node){.start = link_peek(parser->lexer).start,
                                                                     .parent = index - parser->open,
                                                                     .is_statement = parser->in_procedure};
    parser->open = index;
    parser->has_failed |= ++parser->depth > MOST_DEPTH;
    return index;
}

static void close_node(struct parser *parser, size_t index, enum link_node_kind kind,
                       struct link_token keyword) {
    struct link_node *node = &parser->tree->items[index];
    node->kind = kind;
    node->keyword = keyword;
    node->end = parser->lexer.next;
    node->size = parser->tree->count - index;
    parser->open = index - node->parent;
    parser->depth--;
}

static void parse_node(struct parser *parser) {
    size_t index = open_node(parser);
    pass_attributes(parser);
    struct link_token keyword = take(parser);
    if (keyword.kind == LINK_TOKEN_NAME && !link_token_is(keyword, "begin fork") && accept(parser, ":")) {
        pass_attributes(parser);
        keyword = take(parser);
    }
    if ((link_token_is(keyword, "unique unique0 priority") && next_is(parser, "if case casez casex")) ||
        (link_token_is(keyword, "default global virtual") && next_is(parser, "clocking class")))
        keyword = take(parser);
    close_node(parser, index, parser->has_failed ? LINK_NODE_SIMPLE : parse_after(parser, keyword), keyword);
}
/* NOLINTEND(misc-no-recursion) */

/* An import among the header's parts has a semicolon of its own. */
static void parse_header(struct parser *parser, struct link_token keyword) {
    size_t index = open_node(parser);
    accept(parser, "automatic static");
    struct link_token name = take(parser);
    while (!link_token_is(keyword, "package") && next_is(parser, "import"))
        pass_to(parser, take(parser), ";");
    pass_to(parser, take(parser), ";");
    close_node(parser, index, LINK_NODE_HEADER, name);
}

bool link_parse(struct linker *linker, const char *start, const char *end, link_tree *tree) {
    struct parser parser = {.linker = linker, .lexer = {.next = start, .end = end}, .tree = tree};
    tree->count = 0;
    open_node(&parser);
    pass_attributes(&parser);
    struct link_token keyword = link_peek(parser.lexer);
    if (accept(&parser, LINK_MODULE_KEYWORDS)) {
        parse_header(&parser, keyword);
        parse_until(&parser, "endmodule endinterface endpackage endprogram endprimitive endchecker");
    } else {
        parse_node(&parser);
    }
    close_node(&parser, 0, LINK_NODE_UNIT, keyword);
    return !parser.has_failed;
}

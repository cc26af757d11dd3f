/* Reads every branch of a conditional, so an outline may list more than the preprocessor will find. */
#include "linker/verilog/outline.h"

#include "linker/verilog/items.h"
#include "linker/verilog/tokens.h"

#define OTHER_DIRECTIVES "else endif undef undefineall __FILE__ __LINE__"

/* `ifndef G, `define G with no value but 1, something more, and the matching `endif at the end. */
static struct link_name find_guard(const char *text) {
    struct link_lexer lexer = {.next = text};
    struct link_token test = link_next_token(&lexer), name = link_next_token(&lexer);
    if (!link_token_is(test, "ifndef") || !link_token_is(link_next_token(&lexer), "define") ||
        !link_same_names(link_next_token(&lexer).text, name.text))
        return (struct link_name){0};
    if (link_token_is(link_peek(lexer), "1"))
        link_next_token(&lexer);
    struct link_token token = link_peek(lexer);
    bool guards = !link_token_is(token, "endif") && memchr(lexer.next, '\n', token.start - lexer.next);
    for (int depth = 1; guards && depth;) {
        token = link_next_token(&lexer);
        guards = token.kind != LINK_TOKEN_END;
        if (token.kind == LINK_TOKEN_DIRECTIVE)
            depth += link_token_is(token, "ifdef ifndef") - link_token_is(token, "endif");
    }
    return guards && link_peek(lexer).kind == LINK_TOKEN_END ? name.text : (struct link_name){0};
}

struct reader {
    struct linker *linker;
    struct link_outline outline;
    struct link_table instances, packages, expanded, tested; /* what is in those lists */
};

static void add_once(struct linker *linker, link_names *list, struct link_table *listed,
                     struct link_name name) {
    if (link_set_add(linker, listed, name))
        *LINK_APPEND(linker, *list) = name;
}

static void read_directive(struct reader *reader, struct link_token token, struct link_token next) {
    struct link_outline *outline = &reader->outline;
    if (link_token_is(token, "include")) {
        if (next.kind == LINK_TOKEN_STRING && next.end[-1] == '"')
            *LINK_APPEND(reader->linker, outline->includes) = next.text;
    } else if (link_token_is(token, "define ifdef ifndef elsif")) {
        if (link_same_names(next.text, outline->guard))
            return;
        if (link_token_is(token, "define"))
            *LINK_APPEND(reader->linker, outline->defined) = next.text;
        else
            add_once(reader->linker, &outline->tested, &reader->tested, next.text);
    } else if (!link_token_is(token, OTHER_DIRECTIVES)) {
        add_once(reader->linker, &outline->expanded, &reader->expanded, token.text);
    }
}

static void read_name(struct reader *reader, struct link_token token, struct link_lexer lexer) {
    struct link_outline *outline = &reader->outline;
    struct link_token next = link_next_token(&lexer);
    if (link_token_is(next, "automatic static"))
        next = link_next_token(&lexer);
    if (link_token_is(next, "::")) {
        add_once(reader->linker, &outline->packages, &reader->packages, token.text);
    } else if (next.kind == LINK_TOKEN_NAME && link_token_is(token, LINK_MODULE_KEYWORDS)) {
        *LINK_APPEND(reader->linker, outline->modules) = next.text;
    } else if (next.kind == LINK_TOKEN_NAME && link_token_is(token, "bind")) {
        *LINK_APPEND(reader->linker, outline->bound) = next.text;
    } else if (next.kind == LINK_TOKEN_NAME || next.kind == LINK_TOKEN_DIRECTIVE ||
               link_token_is(next, "# .")) {
        add_once(reader->linker, &outline->instances, &reader->instances, token.text);
    }
}

struct link_outline link_outline_of(struct linker *linker, const char *text) {
    struct reader reader = {.linker = linker, .outline = {.guard = find_guard(text)}};
    struct link_lexer lexer = {.next = text};
    struct link_token previous = {0};
    for (struct link_token token; (token = link_next_token(&lexer)).kind; previous = token) {
        if (token.kind == LINK_TOKEN_DIRECTIVE)
            read_directive(&reader, token, link_peek(lexer));
        else if (token.kind == LINK_TOKEN_NAME && !link_token_is(previous, "."))
            read_name(&reader, token, lexer);
    }
    reader.outline.digest = link_digest_tokens(linker, text, lexer.next);
    return reader.outline;
}

/* Tells apart only what the linker looks for: names, strings, directives and brackets. */
#include "linker/verilog/tokens.h"

#include <ctype.h>
#include <stdlib.h>

#define SPACE " \t\r\n\f\v"

static const char *end_of_word(const char *text) {
    while (isalnum((unsigned char)*text) || *text == '_' || *text == '$')
        text++;
    return text;
}

static const char *after_space(const char *text) {
    for (;;) {
        text += strspn(text, SPACE);
        if (text[0] == '/' && text[1] == '/') {
            text = strchrnul(text, '\n');
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else if (text[0] == '\\' && text[1] && strchr(SPACE, text[1])) {
            text++;
        } else {
            return text;
        }
    }
}

static struct link_token spanning(int kind, const char *start, size_t opening, const char *end) {
    return (struct link_token){kind, {start + opening, (size_t)(end - start) - opening}, start, end};
}

static struct link_token string_at(const char *start) {
    const char *end = start + 1;
    while (*end && *end != '"' && *end != '\n')
        end += 1 + (*end == '\\' && end[1]);
    struct link_token token = spanning(LINK_TOKEN_STRING, start, 1, end);
    token.end += *end == '"';
    return token;
}

static struct link_token token_at(const char *start) {
    unsigned char first = (unsigned char)*start;
    if (!first)
        return spanning(LINK_TOKEN_END, start, 0, start);
    if (first == '"')
        return string_at(start);
    if (first == '\\')
        return spanning(LINK_TOKEN_NAME, start, 1, start + strcspn(start, SPACE));
    if (isalpha(first) || first == '_')
        return spanning(LINK_TOKEN_NAME, start, 0, end_of_word(start));
    if (first == '`' && end_of_word(start + 1) != start + 1)
        return spanning(LINK_TOKEN_DIRECTIVE, start, 1, end_of_word(start + 1));
    if (isdigit(first) || first == '\'' || first == '$')
        return spanning(LINK_TOKEN_OTHER, start, 0, end_of_word(start + 1));
    bool is_pair = (first == ':' && start[1] == ':') || (first == '`' && start[1]);
    return spanning(LINK_TOKEN_OTHER, start, 0, start + 1 + is_pair);
}

static bool is_listed(struct link_name name, const char *words) {
    return link_is_among(name, words, strncmp);
}

/* Returns false for a directive that is the preprocessor's. */
static bool pass_directive(struct link_lexer *lexer, struct link_name name) {
    if (is_listed(name, "line timescale pragma")) {
        const char *end = strchrnul(lexer->next, '\n'), *quote = memchr(lexer->next, '"', end - lexer->next);
        if (quote && is_listed(name, "line"))
            lexer->file = string_at(quote).text;
        lexer->next = end;
        return true;
    }
    if (is_listed(name, "default_nettype begin_keywords unconnected_drive")) {
        lexer->next = token_at(after_space(lexer->next)).end;
        return true;
    }
    return is_listed(name, "end_keywords resetall celldefine endcelldefine nounconnected_drive");
}

struct link_token link_next_token(struct link_lexer *lexer) {
    for (;;) {
        struct link_token token = token_at(after_space(lexer->next));
        if (lexer->end && token.start >= lexer->end)
            return spanning(LINK_TOKEN_END, token.start, 0, token.start);
        lexer->next = token.end;
        if (token.kind != LINK_TOKEN_DIRECTIVE || !pass_directive(lexer, token.text))
            return token;
    }
}

bool link_token_is(struct link_token token, const char *words) {
    return token.kind != LINK_TOKEN_STRING && token.kind != LINK_TOKEN_END && *token.start != '\\' &&
           is_listed(token.text, words);
}

int link_nesting(struct link_token token) {
    if (token.kind != LINK_TOKEN_OTHER)
        return 0;
    return (strchr("([{", *token.start) != NULL) - (strchr(")]}", *token.start) != NULL);
}

/* A comment for Verilator goes with the tokens around it. */
static void put_gap(struct weft_writer *out, const char *start, const char *end) {
    static const char directive[] = "/*verilator";
    for (const char *found, *close;
         (found = memmem(start, (size_t)(end - start), directive, strlen(directive))) &&
         (close = memmem(found, (size_t)(end - found), "*/", 2));
         start = close + 2)
        weft_put_raw(out, start, (size_t)(found - start));
    weft_put_raw(out, start, (size_t)(end - start));
}

void link_put_blanked(struct weft_writer *out, const char *start, const char *end) {
    for (struct link_lexer lexer = {.next = start}; lexer.next < end;) {
        const char *gap = lexer.next;
        struct link_token token = link_next_token(&lexer);
        gap += strspn(gap, " \t");
        if (gap < token.start && gap < end)
            put_gap(out, gap, token.start < end ? token.start : end);
    }
}

const char *link_constant_text(struct linker *linker, const char *constant) {
    if (!constant || !*constant)
        return "";
    if (*constant == '"')
        return link_format(linker, "%.*s", (int)strlen(constant) - 2, constant + 1);
    const char *digits = strchrnul(constant, 'h');
    struct weft_writer *text = link_buffer(linker);
    digits += *digits != '\0';
    for (size_t length = 2 - strlen(digits) % 2; isxdigit((unsigned char)*digits);
         digits += length, length = 2) {
        char character = (char)strtoul(link_format(linker, "%.*s", (int)length, digits), NULL, 16);
        weft_put_raw(text, &character, character != '\0');
    }
    return link_text(linker, text);
}

/* Cuts Verilog into tokens, before or after preprocessing. */
#ifndef WEFT_LINKER_TOKENS_H
#define WEFT_LINKER_TOKENS_H

#include "linker/support/table.h"

/* Opens the lines by which the preprocessor says which file follows. */
#define LINK_LINE_MARK "`line "

struct link_token {
    enum {
        LINK_TOKEN_END,
        LINK_TOKEN_NAME,      /* or a keyword; `text` is without an escaped name's backslash */
        LINK_TOKEN_STRING,    /* `text` is what lies between the quotes */
        LINK_TOKEN_DIRECTIVE, /* or a macro; `text` is without the backtick */
        LINK_TOKEN_OTHER,
    } kind;
    struct link_name text;
    const char *start, *end;
};

/* Copy one to look ahead. */
struct link_lexer {
    const char *next;
    const char *end;       /* no token starts there or later; may be NULL */
    struct link_name file; /* as the last `line gave it */
};

/* Passes over comments, and over the directives that outlast preprocessing. */
struct link_token link_next_token(struct link_lexer *lexer);

#define LINK_EACH_TOKEN(token, lexer) for (struct link_token token; (token = link_next_token(&(lexer))).kind;)

static inline struct link_token link_peek(struct link_lexer lexer) {
    return link_next_token(&lexer);
}

/* Whether it is one of these words or signs, which spaces separate. A string is none. */
bool link_token_is(struct link_token token, const char *words);
/* 1 for an opening bracket of any kind, -1 for a closing one, and else 0. */
int link_nesting(struct link_token token);

/* The text in a constant, which is written as "TEXT" or as 32'h54455854. */
const char *link_constant_text(struct linker *linker, const char *constant);

/* Appends the text between the two, less its tokens, so that the lines after it keep their numbers. */
void link_put_blanked(struct weft_writer *out, const char *start, const char *end);

#endif

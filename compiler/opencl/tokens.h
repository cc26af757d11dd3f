/* Reads C as tokens, without preprocessing it. */
#ifndef WEFT_COMPILER_OPENCL_TOKENS_H
#define WEFT_COMPILER_OPENCL_TOKENS_H

#include <stdbool.h>

/* A word, a literal, or any other single character. At the end of the text it is empty. */
struct token {
    const char *start, *end;
    const char *directive; /* the '#' that starts the directive it is in; else NULL */
};

struct token first_token(const char *text);
struct token token_after(struct token token);
/* The token itself, or the partner of an opening bracket. It stays within the token's directive. */
struct token end_of_group(struct token token);

bool token_is(struct token token, const char *text);
/* `words` has a space between each two. */
bool token_is_among(struct token token, const char *words);
bool is_identifier(struct token token);

#endif

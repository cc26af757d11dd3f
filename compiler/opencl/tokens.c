/* Finds each token from the one before it, so that a text of any size takes no memory. */
#include "compiler/opencl/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || !isascii(letter);
}

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r' || !letter;
}

/* A backslash takes the next character with it, or a whole line end. */
static const char *after_character(const char *text) {
    if (*text != '\\' || !text[1])
        return text + 1;
    return text + (text[1] == '\r' && text[2] == '\n' ? 3 : 2);
}

/* Returns `text` if it starts with no space, comment or joined line. */
static const char *after_blank(const char *text) {
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? end + 2 : text + strlen(text);
    }
    if (text[0] == '/' && text[1] == '/') {
        while (!ends_line(*text))
            text = after_character(text);
        return text;
    }
    bool joins = text[0] == '\\' && text[1] && ends_line(text[1]);
    return joins || isspace((unsigned char)*text) ? after_character(text) : text;
}

/* A quote with no partner, as in the prose under an #if 0, ends with its line. */
static const char *end_of_token(const char *text) {
    char first = *text;
    const char *end = text + (first != 0);
    if (first == '"' || first == '\'') {
        while (!ends_line(*end) && *end != first)
            end = after_character(end);
        end += *end == first;
    }
    while (is_word_letter(first) && is_word_letter(*end))
        end++;
    return end;
}

static struct token scan(const char *text, const char *directive, bool starts_line) {
    for (const char *next; (next = after_blank(text)) != text; text = next)
        starts_line |= ends_line(*text);
    if (starts_line || !*text)
        directive = *text == '#' ? text : NULL;
    return (struct token){text, end_of_token(text), directive};
}

struct token first_token(const char *text) {
    return scan(text, NULL, true);
}

struct token token_after(struct token token) {
    return scan(token.end, token.directive, false);
}

struct token end_of_group(struct token token) {
    for (int depth = 0;;) {
        depth += token_is_among(token, "( [ {") - token_is_among(token, ") ] }");
        struct token next = token_after(token);
        if (depth <= 0 || !*next.start || (token.directive && next.directive != token.directive))
            return token;
        token = next;
    }
}

bool token_is(struct token token, const char *text) {
    size_t length = token.end - token.start;
    return !strncmp(token.start, text, length) && !text[length];
}

bool token_is_among(struct token token, const char *words) {
    size_t length = token.end - token.start;
    for (size_t span; *words; words += span + (words[span] == ' ')) {
        span = strcspn(words, " ");
        if (span == length && !memcmp(words, token.start, length))
            return true;
    }
    return false;
}

bool is_identifier(struct token token) {
    return is_word_letter(*token.start) && !isdigit((unsigned char)*token.start);
}

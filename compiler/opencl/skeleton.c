/* Finds initializers by their neighbouring tokens, without parsing. */
#include "compiler/opencl/skeleton.h"

#include <ctype.h>
#include <string.h>

#define SPACE " \t\n"

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || !isascii(letter);
}

static int nesting(char letter) {
    return (letter == '(' || letter == '[' || letter == '{') -
           (letter == ')' || letter == ']' || letter == '}');
}

/* A token is a word, a literal, or any other single character. The text must not be at its end. */
static const char *after_token(const char *text) {
    char first = *text++;
    if (first == '"' || first == '\'') {
        while (*text && *text != first)
            text += 1 + (*text == '\\' && text[1]);
        text += *text == first;
    }
    while (is_word_letter(first) && is_word_letter(*text))
        text++;
    return text + strspn(text, SPACE);
}

/* Skips a token, and all up to its partner if it is an opening bracket. */
static const char *after_group(const char *text) {
    int depth = 0;
    do {
        depth += nesting(*text);
        text = after_token(text);
    } while (*text && depth > 0);
    return text;
}

/* For an array with no declared length: an expression for the length that the list's designators, such as
   [9] or [0 ... 9], give it. NULL if there is none, and so every element is written out. */
static const char *designated_length(const char *list) {
    struct weft_writer members = {0};
    char previous = '{';
    for (const char *item = after_token(list); *item && *item != '}'; item = after_group(item)) {
        if (*item == '[' && (previous == '{' || previous == ',')) {
            const char *index = after_token(item), *end = index;
            for (; *end && *end != ']'; end = after_group(end))
                index = starts_with(end, "...") ? end + strlen("...") : index;
            append_text(&members, "char m%zu[(%.*s) + 1];", members.bytes, (int)(end - index), index);
        }
        previous = *item;
    }
    return members.bytes ? format_text("sizeof(union {%s})", (const char *)members.data) : NULL;
}

struct scan {
    struct weft_writer out;
    const char *copied;    /* up to here, the text is in `out` */
    const char *no_length; /* the ']' of a "[]" in the present declarator */
    char recent[3];        /* the first letters of the tokens before this one, from the nearest */
    int depth;             /* in brackets */
    int assignment_depth;  /* of the '=' whose right side this is; else -1 */
    int kept_list_depth;   /* inside a list whose items give an array its length; else -1 */
};

static void replace(struct scan *scan, const char *start, const char *end, const char *replacement) {
    append_text(&scan->out, "%.*s%s", (int)(start - scan->copied), scan->copied, replacement);
    scan->copied = end;
}

static bool starts_item(const struct scan *scan) {
    return scan->depth == scan->kept_list_depth && (scan->recent[0] == '{' || scan->recent[0] == ',');
}

/* A list after ')' is a compound literal's. */
static bool opens_list(const struct scan *scan, const char *token) {
    char before = scan->recent[0];
    return *token == '{' &&
           (before == '=' || (before == ')' && scan->assignment_depth >= 0) || starts_item(scan));
}

/* As in `name[9] = "ab"` or `type name = "ab"`, but not in the assignment `name = "ab"`. */
static bool opens_string(const struct scan *scan, const char *token) {
    const char *recent = scan->recent;
    bool declares =
        recent[1] == ']' || recent[1] == ')' || (is_word_letter(recent[1]) && is_word_letter(recent[2]));
    return *token == '"' && !scan->no_length && ((recent[0] == '=' && declares) || starts_item(scan));
}

/* Returns the next token. */
static const char *scan_token(struct scan *scan, const char *token) {
    const char *next = after_token(token);
    bool is_list = opens_list(scan, token);
    const char *length = is_list && scan->no_length ? designated_length(token) : NULL;
    if (length)
        replace(scan, scan->no_length, scan->no_length, length);
    if (is_list && scan->no_length && !length) {
        scan->kept_list_depth = ++scan->depth;
    } else if (is_list) {
        next = after_group(token);
        replace(scan, token, next, "{}");
    } else if (opens_string(scan, token)) {
        while (*next == '"')
            next = after_token(next);
        replace(scan, token, next, "{0}");
    } else {
        scan->depth += nesting(*token);
    }
    if (*token == ']' && scan->recent[0] == '[')
        scan->no_length = token;
    else if (strchr(",;{", *token))
        scan->no_length = NULL;
    if (*token == '=')
        scan->assignment_depth = scan->depth;
    else if (*token == ';' || scan->depth < scan->assignment_depth)
        scan->assignment_depth = -1;
    if (scan->depth < scan->kept_list_depth)
        scan->kept_list_depth = -1;
    memmove(scan->recent + 1, scan->recent, sizeof scan->recent - 1);
    scan->recent[0] = *token;
    return next;
}

const char *make_skeleton(const char *text) {
    struct scan scan = {.copied = text, .assignment_depth = -1, .kept_list_depth = -1};
    for (const char *token = text; *token;)
        token = scan_token(&scan, token);
    append_text(&scan.out, "%s", scan.copied);
    return (const char *)scan.out.data;
}

/* Comments that mean something to one tool or another. Verilator stops at one that starts like a directive of
   its own and is none, and it does not know the ones that hide code from synthesis. */
#include "linker/sources/sources.h"
#include "linker/verilog/tokens.h"

#include <ctype.h>
#include <strings.h>

#define TOOLS "synopsys synthesis pragma xilinx cadence exemplar altera"
#define KEPT_DIRECTIVES                                                                                      \
    "lint_save lint_restore split_var isolate_assignments no_inline_module no_inline_task tracing_on "       \
    "tracing_off "                                                                                           \
    "coverage_on coverage_off"
/* Those that a link shows or fails on. Any other may be unknown to this Verilator. */
#define WAIVABLE "USERWARN USERERROR USERFATAL IMPLICIT UNDRIVEN MULTIDRIVEN PINMISSING SELRANGE WIDTH"

struct comment {
    char *start, *end;
    struct link_name words[3]; /* its first ones */
    bool has_more;
};

static char *end_of_comment(char *start) {
    char *end = start[1] == '/' ? strchrnul(start, '\n') : strstr(start + 2, "*/");
    return !end ? start + strlen(start) : end + (start[1] == '/' ? 0 : 2);
}

/* Finds the next comment from `comment->end` on. */
static bool next_comment(struct comment *comment) {
    char *next = comment->end;
    while (*(next += strcspn(next, "/\"\\")) && !(next[0] == '/' && (next[1] == '/' || next[1] == '*'))) {
        bool opens_token = *next == '"' || (*next == '\\' && !isspace((unsigned char)next[1]));
        next += opens_token ? link_peek((struct link_lexer){.next = next}).end - next : 1;
    }
    if (!*next)
        return false;
    *comment = (struct comment){.start = next, .end = end_of_comment(next)};
    const char *word = next + 2, *last = comment->end - (next[1] == '*' ? 2 : 0);
    for (size_t i = 0; i < WEFT_COUNT(comment->words); i++) {
        word += strspn(word, " \t");
        size_t length = 0;
        while (word + length < last && (isalnum((unsigned char)word[length]) || word[length] == '_'))
            length++;
        comment->words[i] = (struct link_name){word, length};
        word += length;
    }
    comment->has_more = word + strspn(word, " \t") < last;
    return true;
}

static bool is_one_of(struct link_name word, const char *words) {
    return word.length && link_is_among(word, words, strncasecmp);
}

/* `synthesis translate_off` and `synopsys_translate_off` alike. */
static bool says(const struct comment *comment, const char *directives) {
    struct link_name tool = comment->words[0], directive = comment->words[1];
    const char *underscore = memchr(tool.start, '_', tool.length);
    if (underscore) {
        directive = (struct link_name){underscore + 1, tool.length - (size_t)(underscore + 1 - tool.start)};
        tool.length = (size_t)(underscore - tool.start);
    }
    return is_one_of(tool, TOOLS) && is_one_of(directive, directives);
}

static bool hides_from_synthesis(const struct comment *comment) {
    return says(comment, "translate_off synthesis_off");
}

static bool ends_hiding(const struct comment *comment) {
    return says(comment, "translate_on synthesis_on");
}

static bool would_mislead(const struct comment *comment, bool keeps_waivers) {
    struct link_name tool = comment->words[0];
    bool is_verilators =
        tool.length >= strlen("verilator") && !strncasecmp(tool.start, "verilator", strlen("verilator"));
    if (!is_verilators)
        return tool.length > strlen("synopsys") && link_starts_with(tool.start, "synopsys");
    bool is_waiver = is_one_of(comment->words[1], "lint_off lint_on") &&
                     (keeps_waivers ? comment->words[2].length : is_one_of(comment->words[2], WAIVABLE));
    bool is_kept = link_is_among(comment->words[1], KEPT_DIRECTIVES, strncmp) && !comment->words[2].length;
    return tool.length != strlen("verilator") || comment->has_more || !(is_waiver || is_kept);
}

static void blank(char *start, const char *end) {
    for (; start < end; start++)
        if (*start != '\n' && !(start[0] == '\\' && start[1] == '\n'))
            *start = ' ';
}

bool link_hides_from_synthesis(const char *text) {
    for (struct comment comment = {.end = (char *)text}; next_comment(&comment);)
        if (hides_from_synthesis(&comment))
            return true;
    return false;
}

void link_blank_comments(char *text, bool as_synthesized, bool keeps_waivers) {
    char *hidden = NULL;
    for (struct comment comment = {.end = text}; next_comment(&comment);) {
        if (as_synthesized && !hidden && hides_from_synthesis(&comment)) {
            hidden = comment.start;
        } else if (hidden && ends_hiding(&comment)) {
            blank(hidden, comment.end);
            hidden = NULL;
        } else if (would_mislead(&comment, keeps_waivers)) {
            blank(comment.start, comment.end);
        }
    }
}

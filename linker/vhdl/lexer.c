/* Cuts VHDL into names, literals and signs. */
#include "linker/vhdl/entities.h"

#include <ctype.h>

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || (unsigned char)character >= 0x80;
}

static const char *past_space(const char *next) {
    for (;;) {
        next += strspn(next, " \t\r\n\f\v");
        const char *close = link_starts_with(next, "/*") ? strstr(next + 2, "*/") : NULL;
        if (close)
            next = close + 2;
        else if (link_starts_with(next, "--"))
            next = strchrnul(next, '\n');
        else
            return next;
    }
}

static const char *end_of_token(const char *start, bool follows_word) {
    const char *next = start + 1;
    if (is_word_character(*start)) {
        while (is_word_character(*next))
            next++;
    } else if (*start == '"' || *start == '\\') {
        next += strcspn(next, *start == '"' ? "\"\n" : "\\\n");
        next += *next == *start;
    } else if (*start == '\'' && *next && next[1] == '\'') {
        /* In bit'('1'), the first is a tick. */
        bool qualifies = follows_word && *next == '(' && next[2] && next[3] == '\'';
        next += qualifies ? 0 : 2;
    } else if (link_starts_with(start, ":=")) {
        next++;
    }
    return next;
}

struct link_name vhdl_fold(struct linker *linker, struct link_name name) {
    char *folded = link_allocate(linker, name.length + 1);
    for (size_t i = 0; i < name.length; i++)
        folded[i] = (char)tolower((unsigned char)name.start[i]);
    return (struct link_name){folded, name.length};
}

void vhdl_cut_tokens(struct linker *linker, struct vhdl_file *file) {
    const char *text = file->text, *folded = vhdl_fold(linker, link_name_of(text)).start, *counted = text;
    unsigned line = 1;
    for (const char *start = text, *end; *(start = past_space(start)); start = end) {
        end = end_of_token(start, start > text && is_word_character(start[-1]));
        for (; counted < start; counted++)
            line += *counted == '\n';
        size_t length = (size_t)(end - start);
        *LINK_APPEND(linker, file->tokens) =
            (struct vhdl_token){{start, length}, {folded + (start - text), length}, line};
    }
}

bool vhdl_is(const struct vhdl_file *file, size_t token, const char *words) {
    return token < file->tokens.count && link_is_among(file->tokens.items[token].folded, words, strncmp);
}

bool vhdl_is_name(const struct vhdl_file *file, size_t token) {
    return token < file->tokens.count && isalpha((unsigned char)*file->tokens.items[token].text.start);
}

size_t vhdl_find(const struct vhdl_file *file, size_t first, const char *words) {
    for (int depth = 0; first < file->tokens.count; first++) {
        if (!depth && (vhdl_is(file, first, words) || vhdl_is(file, first, ")")))
            break;
        depth += vhdl_is(file, first, "(") - vhdl_is(file, first, ")");
    }
    return first;
}

const char *vhdl_text_of(struct linker *linker, const struct vhdl_file *file, size_t token) {
    return link_format(linker, "%.*s", LINK_SHOW(file->tokens.items[token].text));
}

/* A brace opens code if it is within code, or follows a function's head. */
#include "compiler/cxx/places.h"

#include <ctype.h>
#include <string.h>

static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *found = words; (found = memmem(found, strlen(found), word, length)); found += length)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static bool is_in_code(const struct scanner *scanner) {
    return scanner->holds_code.count && scanner->holds_code.items[scanner->holds_code.count - 1];
}

static const char *scan_word(struct scanner *scanner, const char *word) {
    size_t length = 1;
    while (isalnum((unsigned char)word[length]) || word[length] == '_' ||
           (word[length] == '\'' && isdigit((unsigned char)*word)))
        length++;
    if (!scanner->is_started)
        scanner->declares_class = is_among(word, length, " struct class union ");
    scanner->ends_head &= is_among(word, length, " const volatile noexcept override final mutable ");
    scanner->word_awaited_body = scanner->awaits_body;
    scanner->awaits_body = is_among(word, length, " else do ");
    scanner->is_started = true;
    return word + length;
}

static const char *skip_literal(const char *text) {
    char quote = *text++;
    for (; *text && *text != quote; text++)
        text += *text == '\\' && text[1];
    return text + (*text != '\0');
}

static void scan_sign(struct scanner *scanner, const char *sign) {
    if (*sign == '{') {
        bool opens_code =
            scanner->ends_head || scanner->has_arrow || (is_in_code(scanner) && !scanner->declares_class);
        *APPEND(scanner->holds_code) = opens_code;
    } else if (*sign == '}' && scanner->holds_code.count) {
        scanner->holds_code.count--;
    }
    if (strchr("{};", *sign)) {
        /* A constructor's last initialiser may end with a brace. */
        *scanner = (struct scanner){.holds_code = scanner->holds_code, .ends_head = *sign == '}'};
        return;
    }
    scanner->has_arrow |= scanner->ends_head && starts_with(sign, "->");
    scanner->ends_head = *sign == ')' || (*sign == '&' && scanner->ends_head);
    scanner->awaits_body = *sign == ')' || (*sign == ':' && scanner->word_awaited_body);
    scanner->word_awaited_body = false;
    scanner->is_started = true;
}

void scan_line(struct scanner *scanner, const char *line) {
    while (*line) {
        if (isspace((unsigned char)*line))
            line++;
        else if (isalnum((unsigned char)*line) || *line == '_')
            line = scan_word(scanner, line);
        else if (*line == '"' || *line == '\'')
            line = skip_literal(line);
        else
            scan_sign(scanner, line++);
    }
}

enum place current_place(const struct scanner *scanner) {
    return !is_in_code(scanner) ? OUTSIDE_CODE : scanner->awaits_body ? BEFORE_BODY : AMONG_STATEMENTS;
}

/* Splits a pragma into its options, and writes the call that stands for it. */
#include "compiler/cxx/pragmas.h"

#include <ctype.h>
#include <string.h>

/* As in `#pragma HLS if (N > 1) unroll`. */
#define CONDITION "if"
#define BLANKS " \t"
/* It is no part of C++, so the preprocessor passes it on, and no value holds it. */
#define SEPARATOR "@"

static const struct {
    const char *name, *numbers[PRAGMA_NUMBERS], *reason;
} known[] = {
#define FOLLOWED(kind, name, first, second) {name, {first, second}, NULL},
#define IGNORED(name, reason) {name, {NULL, NULL}, reason},
#include "compiler/cxx/pragmas.def"
#undef FOLLOWED
#undef IGNORED
};

static bool is_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static char *take_word(const char **text) {
    const char *start = *text + strspn(*text, BLANKS), *end = start;
    while (is_letter(*end))
        end++;
    *text = end + strspn(end, BLANKS);
    return format_text("%.*s", (int)(end - start), start);
}

/* A value may be an expression with spaces in it. It ends where a word follows an operand. */
static const char *take_value(const char **text) {
    const char *start = *text + strspn(*text, BLANKS), *end = start;
    for (int brackets = 0, angles = 0; *end; end++) {
        brackets += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
        angles += (*end == '<') - (*end == '>' && angles);
        bool follows_operand = end > start && (is_letter(end[-1]) || strchr(")]\"", end[-1]));
        bool precedes_word = strchr(BLANKS, *end) && is_letter(end[strspn(end, BLANKS)]);
        if (!brackets && (*end == ';' || (*end == ',' && !angles) || (follows_operand && precedes_word)))
            break;
    }
    *text = end;
    return format_text("%.*s", (int)(end - start), start);
}

static void identify(struct pragma *pragma, char *name) {
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    size_t index = 0;
    while (index < WEFT_COUNT(known) && strcmp(known[index].name, name) != 0)
        index++;
    pragma->name = name;
    pragma->kind = index < PRAGMA_IGNORED ? index : PRAGMA_IGNORED;
    pragma->reason = index < WEFT_COUNT(known) ? known[index].reason : "Weft does not know it";
}

struct pragma *parse_pragma(const char *line) {
    if (!starts_with(line, "#pragma"))
        return NULL;
    line += strlen("#pragma");
    const char *family = take_word(&line);
    if (strcasecmp(family, "HLS") != 0 && strcmp(family, "AP") != 0)
        return NULL;
    struct pragma *pragma = allocate(1, sizeof *pragma);
    char *name = take_word(&line);
    if (!strcmp(name, CONDITION) && *line == '(') {
        *APPEND(pragma->options) = (struct pragma_option){.key = CONDITION, .value = take_value(&line)};
        name = take_word(&line);
    }
    identify(pragma, name);
    while (*line && pragma->kind != PRAGMA_IGNORED) {
        const char *key = take_word(&line);
        bool is_bare = *line != '=';
        line += !is_bare || (!*key && *line);
        if (*key)
            *APPEND(pragma->options) = (struct pragma_option){
                .key = key, .value = is_bare ? key : take_value(&line), .is_bare = is_bare};
    }
    return pragma;
}

const char *values_to_expand(const struct pragma *pragma) {
    const char *line = SEPARATOR;
    WEFT_EACH (option, pragma->options)
        line = format_text("%s %s " SEPARATOR, line, option->value);
    return line;
}

void take_expanded_values(struct pragma *pragma, char *line) {
    strsep(&line, SEPARATOR);
    WEFT_EACH (option, pragma->options) {
        char *value = strsep(&line, SEPARATOR);
        if (!value)
            fail("%s:%u: the brackets of this pragma do not match", pragma->file, pragma->line);
        value += strspn(value, BLANKS "\"");
        for (char *end = value + strlen(value); end > value && strchr(BLANKS "\"", end[-1]);)
            *--end = '\0';
        option->value = value;
    }
}

const char *pragma_value(struct pragma *pragma, const char *key) {
    WEFT_EACH (option, pragma->options)
        if (!option->is_bare && !strcasecmp(option->key, key)) {
            option->is_used = true;
            assert(option->value);
            return option->value;
        }
    return NULL;
}

bool pragma_says(struct pragma *pragma, const char *key, const char *word) {
    WEFT_EACH (option, pragma->options) {
        bool is_keyed = !option->is_bare && !strcasecmp(option->key, key);
        if (option->is_bare ? !strcasecmp(option->key, word) || !strcasecmp(option->value, word)
                            : is_keyed && !strcasecmp(option->value, strcmp(key, word) ? word : "true")) {
            option->is_used = true;
            return true;
        }
    }
    return false;
}

/* A master's offset is a word, such as `slave`. */
static const char *number_in(struct pragma *pragma, const char *key) {
    bool is_word = pragma->kind == PRAGMA_INTERFACE && !pragma_says(pragma, "mode", "s_axilite");
    const char *value = key && !is_word ? pragma_value(pragma, key) : NULL;
    return value && *value && strcasecmp(value, "slave") != 0 ? value : "-1";
}

const char *mark_for(struct pragma *pragma, size_t index, bool is_cxx) {
    const char *variable = pragma_value(pragma, "variable");
    const char *call = format_text(PRAGMA_MARK "(%zu, %s", index,
                                   variable ? format_text("__builtin_addressof(%s)", variable) : "0");
    for (int i = 0; i < PRAGMA_NUMBERS; i++)
        call = format_text(
            is_cxx ? "%s, __weft_constant<(long)(%s)>::__value" : "%s, (long)(%s)", call,
            number_in(pragma, pragma->kind == PRAGMA_IGNORED ? NULL : known[pragma->kind].numbers[i]));
    const char *condition = pragma_value(pragma, CONDITION);
    if (condition)
        call = format_text(is_cxx ? "!__weft_constant<!!%s>::__value ? 0 : %s" : "!%s ? 0 : %s", condition,
                           call);
    /* A function with a pragma may be constexpr. */
    return format_text(is_cxx ? "__builtin_is_constant_evaluated() ? 0 : %s)" : "%s)", call);
}

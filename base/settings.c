/* Parses the WEFT_* variables. */
#include "base/settings.h"

#include "base/shape.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct weft_setting_info weft_settings[WEFT_SETTING_COUNT] = {
#define TEXT(name, value, help) {"WEFT_" #name, help, .text_fallback = (value)},
#define CHOICE(name, value, help, ...)                                                                       \
    {"WEFT_" #name, help, value, .choices = (const char *const[]){__VA_ARGS__, NULL}},
#define NUMBER(name, fallback, least, most, help)                                                            \
    {"WEFT_" #name, help, NULL, true, fallback, least, most, NULL},
#define FLAG(name, help) {"WEFT_" #name, help, .numeric = true, .most = 1},
#include "base/settings.def"
};

static const char *value_of(const struct weft_setting_info *info) {
    const char *value = getenv(info->variable);
    return value && *value ? value : NULL;
}

static bool parse_number(const struct weft_setting_info *info, uint64_t *number) {
    const char *value = value_of(info);
    *number = info->fallback;
    if (!value)
        return true;
    while (isspace((unsigned char)*value))
        value++;
    char *end = NULL;
    errno = 0;
    uint64_t parsed = strtoull(value, &end, 10);
    while (isspace((unsigned char)*end))
        end++;
    if (!isdigit((unsigned char)*value) || *end || errno || parsed < info->least || parsed > info->most)
        return false;
    *number = parsed;
    return true;
}

/* The word that the value spells, in either case and with any space around it; NULL if it spells none. */
static const char *find_choice(const struct weft_setting_info *info, const char *value) {
    static const char spaces[] = " \t\r\n";
    value += strspn(value, spaces);
    for (const char *const *word = info->choices; *word; word++) {
        size_t length = strlen(*word);
        if (strncasecmp(value, *word, length) == 0 && !value[length + strspn(value + length, spaces)])
            return *word;
    }
    return NULL;
}

static struct weft_message list_choices(const char *const *words) {
    struct weft_message list = weft_compose("%s", *words);
    while (*++words)
        list = weft_compose("%s%s%s", list.text, words[1] ? ", " : " or ", *words);
    return list;
}

bool weft_settings_check(char *problem, size_t problem_bytes) {
    for (const struct weft_setting_info *info = weft_settings; info < weft_settings + WEFT_SETTING_COUNT;
         info++) {
        uint64_t number = 0;
        if (info->numeric && !parse_number(info, &number)) {
            snprintf(problem, problem_bytes,
                     "%s is \"%.60s\", but must be a whole number from %" PRIu64 " to %" PRIu64,
                     info->variable, value_of(info), info->least, info->most);
            return false;
        }
        if (info->choices && value_of(info) && !find_choice(info, value_of(info))) {
            snprintf(problem, problem_bytes, "%s is \"%.60s\", but must be %s", info->variable,
                     value_of(info), list_choices(info->choices).text);
            return false;
        }
    }
    struct weft_shape shape;
    struct weft_message cause;
    const char *text = weft_setting_text(WEFT_SETTING_SHAPE);
    if (weft_shape_parse(text, &shape, &cause))
        return true;
    snprintf(problem, problem_bytes, "WEFT_SHAPE is \"%.60s\", but %s", text, cause.text);
    return false;
}

const char *weft_setting_text(enum weft_setting setting) {
    const struct weft_setting_info *info = &weft_settings[setting];
    const char *value = value_of(info);
    if (value && info->choices)
        value = find_choice(info, value);
    return value ? value : info->text_fallback;
}

uint64_t weft_setting_number(enum weft_setting setting) {
    uint64_t number = 0;
    parse_number(&weft_settings[setting], &number);
    return number;
}

/* Parses the WEFT_* variables. */
#include "base/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const struct weft_setting_info weft_settings[WEFT_SETTING_COUNT] = {
#define TEXT(name, fallback, help) {"WEFT_" #name, help, fallback, false, 0, 0, 0},
#define NUMBER(name, fallback, least, most, help) {"WEFT_" #name, help, NULL, true, fallback, least, most},
#define FLAG(name, help) {"WEFT_" #name, help, NULL, true, 0, 0, 1},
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
    }
    return true;
}

const char *weft_setting_text(enum weft_setting setting) {
    const char *value = value_of(&weft_settings[setting]);
    return value ? value : weft_settings[setting].text_fallback;
}

uint64_t weft_setting_number(enum weft_setting setting) {
    uint64_t number = 0;
    parse_number(&weft_settings[setting], &number);
    return number;
}

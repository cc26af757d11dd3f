/* Reads the WEFT_* variables of settings.def. An empty variable counts as unset. */
#ifndef WEFT_SETTINGS_H
#define WEFT_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum weft_setting {
#define TEXT(name, ...) WEFT_SETTING_##name,
#define FLAG TEXT
#define NUMBER TEXT
#define CHOICE TEXT
#include "base/settings.def"
#undef CHOICE
#undef NUMBER
#undef FLAG
#undef TEXT
    WEFT_SETTING_COUNT
};

struct weft_setting_info {
    const char *variable, *help;
    const char *text_fallback;
    bool numeric; /* flags are the numbers 0 and 1 */
    uint64_t fallback, least, most;
    const char *const *choices; /* if it takes only these words; the last is NULL */
};

extern const struct weft_setting_info weft_settings[WEFT_SETTING_COUNT];

/* Returns false, with a sentence in `problem`, if a variable holds a value that it cannot take. */
bool weft_settings_check(char *problem, size_t problem_bytes);

/* These give the fallback for a value that weft_settings_check refuses. */
const char *weft_setting_text(enum weft_setting setting);
uint64_t weft_setting_number(enum weft_setting setting);

#endif

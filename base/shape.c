/* Reads a shape as people write it, and holds it to the ranges that the RTL checks. */
#include "base/shape.h"

#include "base/size.h"

#include <shape_table.h>
#include <stdio.h>
#include <string.h>

#define SPACES " \t\r\n"
#define MEMORY_OF_A_UNIT true, 1 << 10, 1 << 20, 0, "a power of two from 1K to 1M"

enum {
    LONGEST_TEXT = 200
};

const struct weft_shape_part_info weft_shape_parts[WEFT_SHAPE_PARTS] = {
    {"units", "Units", false, 1, 8, 1, "from 1 to 8"},
    {"lanes", "Lanes", false, 2, 16, 0, "2, 4, 8 or 16"},
    {"warps", "Warps", false, 4, 64, 0, "4, 8, 16, 32 or 64"},
    {"local", "LocalBytes", MEMORY_OF_A_UNIT},
    {"cache", "CacheBytes", MEMORY_OF_A_UNIT},
    {"icache", "InstructionCacheBytes", MEMORY_OF_A_UNIT},
    {"double", "Double", false, 0, 1, 1, "1 for double precision in hardware, or 0 for software"},
    {"memory", NULL, true, 1 << 20, 3U << 30, 4096, "a multiple of 4K from 1M to 3G"},
};

const struct weft_named_shape weft_named_shapes[] = {NAMED_SHAPES{0}};
const struct weft_shape weft_default_shape = {{DEFAULT_SHAPE}};

static char *trim(char *text) {
    text += strspn(text, SPACES);
    for (size_t length = strlen(text); length && strchr(SPACES, text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

/* Unlike strcasecmp, this takes I for i in a host whose locale is Turkish. */
static void make_lowercase(char *text) {
    for (; *text; text++)
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
}

static bool refuse_word(const char *word, struct weft_message *error) {
    struct weft_message names = {""}, keys = {""};
    for (const struct weft_named_shape *named = weft_named_shapes; named->name; named++)
        names = weft_compose("%s%s%s", names.text, *names.text ? ", " : "", named->name);
    for (int part = 0; part < WEFT_SHAPE_PARTS; part++)
        keys = weft_compose("%s%s%s=", keys.text, part ? ", " : "", weft_shape_parts[part].key);
    return weft_fail(error, "\"%.40s\" is neither a named shape (%s) nor a change (%s)", word, names.text,
                     keys.text);
}

static const struct weft_named_shape *find_named(const char *name) {
    const struct weft_named_shape *named = weft_named_shapes;
    while (named->name && strcmp(named->name, name) != 0)
        named++;
    return named->name ? named : NULL;
}

static bool parse_value(const struct weft_shape_part_info *part, const char *text, uint32_t *value) {
    int64_t number = 0;
    if ((!part->is_size && text[strspn(text, "0123456789")]) || !weft_size_parse(text, &number))
        return false;
    *value = (uint32_t)number;
    return number >= part->least && number <= part->most &&
           !(part->step ? number % part->step : number & (number - 1));
}

/* `changed` has a bit for each part that has been given. */
static bool take_change(const char *key, const char *value, struct weft_shape *shape, unsigned *changed,
                        struct weft_message *error) {
    int part = 0;
    while (part < WEFT_SHAPE_PARTS && strcmp(weft_shape_parts[part].key, key) != 0)
        part++;
    if (part == WEFT_SHAPE_PARTS)
        return refuse_word(key, error);
    if (*changed & 1U << part)
        return weft_fail(error, "%s is given twice", key);
    *changed |= 1U << part;
    return parse_value(&weft_shape_parts[part], value, &shape->parts[part]) ||
           weft_fail(error, "%s must be %s", key, weft_shape_parts[part].legal);
}

bool weft_shape_parse(const char *text, struct weft_shape *shape, struct weft_message *error) {
    char copy[LONGEST_TEXT + 1];
    if (snprintf(copy, sizeof copy, "%s", text ? text : "") > LONGEST_TEXT)
        return weft_fail(error, "a shape has at most %d characters", LONGEST_TEXT);
    make_lowercase(copy);
    *shape = weft_default_shape;
    unsigned changed = 0, items = 0;
    for (char *rest = copy; rest;) {
        char *value = strsep(&rest, ","), *word = trim(strsep(&value, "="));
        if (!*word && !value)
            continue;
        const struct weft_named_shape *named = value ? NULL : find_named(word);
        if (named && items)
            return weft_fail(error, "a shape has one name, which comes first, so %s is out of place", word);
        if (named && strcmp(word, "default") != 0)
            memcpy(shape->parts, named->shape.parts, WEFT_SHAPE_RTL_PARTS * sizeof *shape->parts);
        if (!named && !take_change(word, value ? trim(value) : "", shape, &changed, error))
            return false;
        items++;
    }
    return true;
}

bool weft_shapes_share_rtl(const struct weft_shape *a, const struct weft_shape *b) {
    return !memcmp(a->parts, b->parts, WEFT_SHAPE_RTL_PARTS * sizeof *a->parts);
}

const struct weft_area *weft_shape_area(const struct weft_shape *shape) {
    for (const struct weft_named_shape *named = weft_named_shapes; named->name; named++)
        if (named->area.luts && weft_shapes_share_rtl(&named->shape, shape))
            return &named->area;
    return NULL;
}

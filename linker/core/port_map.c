/* Reads a port map, whose lines are PIN = MEANING. */
#include "linker/core/parts.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MOST_MAP_MB = 1
};

static bool is_number(const char *text) {
    return (isdigit((unsigned char)*text) || *text == '\'') &&
           !text[strspn(text, "0123456789abcdefABCDEF'hHoOxX_")];
}

static const char *in_verilog(struct core *core, const char *number) {
    return strncasecmp(number, "0x", 2) ? number : TEXT("%zu'h%s", 4 * strlen(number + 2), number + 2);
}

static void give_meaning(struct core *core, struct core_pin *pin, const char *meaning, const char *place) {
    static const struct {
        const char *word;
        int use;
    } uses[] = {{"field", PIN_FIELD}, {"argument", PIN_ARGUMENT}, {"open", PIN_TAKEN}};
    bool needs_input = is_number(meaning) || !strcmp(meaning, "argument");
    if (pin->pin->is_output ? needs_input : !strcmp(meaning, "open"))
        link_fail(core->linker, "%s: %s is an %s, which cannot be %s", place, pin->pin->name,
                  pin->pin->is_output ? "output" : "input", meaning);
    for (size_t i = 0; i < WEFT_COUNT(uses); i++) {
        if (!strcmp(meaning, uses[i].word)) {
            pin->use = uses[i].use;
            return;
        }
    }
    if (is_number(meaning)) {
        char *end = NULL;
        unsigned long long value = strtoull(meaning, &end, strncasecmp(meaning, "0x", 2) ? 10 : 16);
        if (!*end && pin->pin->bits < 64 && value >> pin->pin->bits)
            link_fail(core->linker, "%s: %s does not fit the %u bits of %s", place, meaning, pin->pin->bits,
                      pin->pin->name);
        pin->use = PIN_TAKEN;
        pin->value = in_verilog(core, meaning);
        return;
    }
    pin->is_inverted = *meaning == '!';
    pin->alias = link_trim(core->linker, meaning + pin->is_inverted);
    if (!link_is_identifier(pin->alias))
        link_fail(core->linker, "%s: \"%.60s\" is not a pin's name, a number, argument, field or open", place,
                  meaning);
}

static void read_line(struct core *core, const char *line, const char *place) {
    struct linker *linker = core->linker;
    link_strings sides = link_split(linker, line, "=");
    if (sides.count == 1 && !*sides.items[0])
        return;
    if (sides.count != 2 || !*sides.items[0] || !*sides.items[1])
        link_fail(linker, "%s: expected PIN = MEANING", place);
    struct core_bus_line setting = {.bus = sides.items[0], .place = place};
    link_strings words = link_split(linker, sides.items[1], " ");
    if (words.count == 2 && !strcmp(words.items[1], "buffers"))
        setting.buffer_count = link_number(linker, words.items[0], TEXT("%s: the number of buffers", place));
    setting.unit = !strcmp(sides.items[1], "word addresses")   ? UNIT_WORDS
                   : !strcmp(sides.items[1], "byte addresses") ? UNIT_BYTES
                                                               : UNIT_USUAL;
    if (setting.buffer_count || setting.unit) {
        *LINK_APPEND(linker, core->bus_lines) = setting;
        return;
    }
    WEFT_EACH(pin, core->pins) {
        if (!strcasecmp(pin->pin->name, sides.items[0])) {
            give_meaning(core, pin, sides.items[1], place);
            return;
        }
    }
    link_fail(linker, "%s: core %s has no pin %.100s", place, core->kernel->name, sides.items[0]);
}

void core_read_map(struct core *core, const struct weft_link_kernel *given) {
    struct linker *linker = core->linker;
    WEFT_EACH(pin, core->kernel->pins)
        *LINK_APPEND(linker, core->pins) = (struct core_pin){.pin = pin, .alias = pin->name};
    for (size_t i = 0; i < given->map_count; i++) {
        const char *map = given->maps[i];
        if (strchr(map, '=')) {
            read_line(core, map, TEXT("--map %.100s", map));
            continue;
        }
        const char *text = link_decode(linker, link_read_at_most(linker, map, MOST_MAP_MB), map);
        size_t number = 1;
        for (struct link_name line; link_next_line(&text, &line); number++)
            read_line(core, TEXT("%.*s", (int)strcspn(line.start, "#\n"), line.start),
                      TEXT("%s:%zu", map, number));
    }
}

void core_apply_bus_lines(struct core *core) {
    WEFT_EACH(line, core->bus_lines) {
        struct core_bus *named = NULL;
        WEFT_EACH(bus, core->buses)
            named = bus->kind != BUS_STREAM && !strcasecmp(bus->name, line->bus) ? bus : named;
        if (!named)
            link_fail(core->linker, "%s: core %s has no master or slave %.100s", line->place,
                      core->kernel->name, line->bus);
        if (line->buffer_count && !(named->is_master && core->has_calls))
            link_fail(core->linker, "%s: only a master of a core with streams has buffers of its own",
                      line->place);
        named->buffer_count = line->buffer_count ? line->buffer_count : named->buffer_count;
        named->unit = line->unit ? line->unit : named->unit;
    }
}

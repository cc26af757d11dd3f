/* Finds the lines of v++ configurations that concern a step, and the instances that they name. */
#include "linker/elaborate/settings.h"

static const char *unquoted(struct linker *linker, const char *text) {
    size_t length = strlen(text);
    bool is_quoted = length >= 2 && strchr("\"'", *text) && text[length - 1] == *text;
    return is_quoted ? link_format(linker, "%.*s", (int)length - 2, text + 1) : text;
}

link_strings link_settings(struct linker *linker, const struct link_design *design, const char *section,
                           const char *keys) {
    link_strings values = {0};
    const char *prefix = link_format(linker, "%s.", section);
    WEFT_EACH(line, design->settings) {
        const char *own = *line + strspn(*line, " \t-");
        if (link_starts_with(own, prefix))
            own += strlen(prefix);
        size_t length = strcspn(own, " \t=:");
        if (!link_is_among((struct link_name){own, length}, keys, strncasecmp))
            continue;
        const char *sign = own + length + strspn(own + length, " \t");
        if (*sign != '=')
            link_fail(linker, "the line \"%.100s\" must have the form %.*s=VALUE", *line, (int)length, own);
        *LINK_APPEND(linker, values) = unquoted(linker, link_trim(linker, sign + 1));
    }
    return values;
}

size_t link_count_instances(const struct link_design *design, size_t kernel) {
    size_t count = 0;
    WEFT_EACH(slot, design->slots)
        count += slot->kernel == kernel;
    return count;
}

size_t link_find_slot(struct linker *linker, const struct link_design *design, const char *name,
                      const char *user) {
    const char *known = "";
    for (size_t slot = 0; slot < design->slots.count; slot++) {
        if (!strcmp(design->slots.items[slot].name, name))
            return slot;
        known = link_format(linker, "%s%s%s", known, slot ? ", " : "", design->slots.items[slot].name);
    }
    for (size_t slot = 0; slot < design->slots.count; slot++)
        if (!strcmp(link_kernel_in(design, slot)->name, name) &&
            link_count_instances(design, design->slots.items[slot].kernel) == 1)
            return slot;
    link_fail(linker, "%s %.100s, but the instances are: %s", user, name, known);
}

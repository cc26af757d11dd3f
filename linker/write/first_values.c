/* Rewrites how a model's variables get their first values. Verilator draws one for each variable that could
   hold an X, from one sequence, so the values would differ in a model that is built for waves. Here each of a
   kernel's variables gets a value that follows from its name, and Weft's own start at zero. */
#include "linker/support/workspace.h"
#include "linker/tools/tools.h"
#include "linker/write/model.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_numbered(const char *name, const char *prefix) {
    return link_starts_with(name, prefix) && isdigit((unsigned char)name[strlen(prefix)]);
}

/* In the region, a kernel's instance is slotN_NAME, and the wires on its pins are sN_PIN. A module that
   Verilator has not merged into the region has a class of its own. */
static bool belongs_to_kernel(const char *name, const char *file) {
    static const char region[] = "weft_region__DOT__";
    if (!link_starts_with(file, "Vweft_region___024root"))
        return !link_starts_with(file, "Vweft_region_weft_") &&
               (!link_starts_with(name, "__V") || link_starts_with(name, "__Vcell"));
    if (!link_starts_with(name, region))
        return false;
    name += strlen(region);
    return is_numbered(name, "slot") || is_numbered(name, "s") || is_numbered(name, "__Vcellout__slot");
}

/* The line is `vlSelf->NAME[I] = VL_RAND_RESET_I(BITS);` or `VL_RAND_RESET_W(BITS, vlSelf->NAME[I]);`. The
   model's memory starts zeroed, so a variable that stays so needs no line. */
static void rewrite_line(struct weft_writer *out, const char *line, const char *file) {
    static const char self[] = "vlSelf->";
    const char *draw = strstr(line, "RAND_RESET_"), *variable = strstr(line, self);
    const char *bits = draw ? strchr(draw, '(') : NULL;
    if (!bits || !variable) {
        weft_print(out, "%s\n", line);
        return;
    }
    const char *name = variable + strlen(self);
    if (belongs_to_kernel(name, file))
        weft_print(out, "WEFT_FIRST_VALUE(%.*s, %lu, %uU);\n", (int)strcspn(variable, " ,)"), variable,
                   strtoul(bits + 1, NULL, 10), link_hash(name, strcspn(name, " ,)[")));
}

void link_rewrite_first_values(struct linker *linker, link_strings sources) {
    WEFT_EACH(path, sources) {
        char *text = link_runs_once(*path) ? link_text(linker, link_read(linker, *path)) : NULL;
        if (!text || !strstr(text, "RAND_RESET_"))
            continue;
        struct weft_writer *out = link_buffer(linker);
        bool gives_first_values = false;
        while (text) {
            const char *line = strsep(&text, "\n");
            if (isalpha((unsigned char)*line))
                gives_first_values = strstr(line, "_ctor_var_reset");
            if (gives_first_values)
                rewrite_line(out, line, basename(*path));
            else
                weft_print(out, "%s\n", line);
        }
        link_write(linker, *path, link_text(linker, out), out->bytes);
    }
}

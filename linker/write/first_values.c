/* Rewrites how a model's variables get their first values. Verilator draws one for each variable that could
   hold an X, from one sequence, so the values would differ in a model that is built for waves. Here each of a
   kernel's variables gets a value that follows from its name, and Weft's own start at zero. */
#include "linker/support/workspace.h"
#include "linker/tools/tools.h"
#include "linker/write/model_parts.h"

#include <ctype.h>
#include <stdlib.h>

#define SELF "vlSelf->"
#define REGION_CLASS "Vweft_region___024root"
#define DOT "__DOT__"

static bool is_numbered(const char *name, const char *prefix) {
    return link_starts_with(name, prefix) && isdigit((unsigned char)name[strlen(prefix)]);
}

/* In the region, a kernel's instance is slotN_NAME, and the wires on its pins are sN_PIN. A module that
   Verilator has not merged into the region has a class of its own. */
static bool belongs_to_kernel(const char *name, const char *file) {
    static const char region[] = "weft_region" DOT;
    if (!link_starts_with(file, REGION_CLASS))
        return !link_starts_with(file, "Vweft_region_weft_") &&
               (!link_starts_with(name, "__V") || link_starts_with(name, "__Vcell"));
    if (!link_starts_with(name, region))
        return false;
    name += strlen(region);
    return is_numbered(name, "slot") || is_numbered(name, "s") || is_numbered(name, "__Vcellout__slot");
}

static struct link_name name_at(const char *start) {
    static const char private[] = "__PVT__";
    start += link_starts_with(start, private) ? strlen(private) : 0;
    return (struct link_name){start, strcspn(start, " ,)[")};
}

/* The length of the next longer scope that the name lies in, or 0. */
static size_t next_scope(struct link_name name, size_t length) {
    const char *dot = memmem(name.start + length, name.length - length, DOT, strlen(DOT));
    return dot ? dot + strlen(DOT) - name.start : 0;
}

/* Vitis HLS gives some of its control registers neither a reset nor an initial value, and counts on the zeros
   that an FPGA starts with. Its modules are known by the names of their state machines' registers. The
   table gets those scopes, as the names in them begin. */
static void find_generated_scopes(struct linker *linker, struct link_table *generated, const char *text) {
    while ((text = strstr(text, SELF))) {
        struct link_name name = name_at(text += strlen(SELF));
        size_t scope = 0;
        for (size_t next; (next = next_scope(name, scope));)
            scope = next;
        const char *own = name.start + scope;
        if (link_starts_with(own, "ap_CS_fsm") || link_starts_with(own, "ap_enable_reg_pp") ||
            link_starts_with(own, "ap_loop_exit_"))
            link_set_add(linker, generated, (struct link_name){name.start, scope});
    }
}

static bool is_generated(const struct link_table *generated, struct link_name name) {
    size_t scope = 0;
    do {
        if (link_lookup(generated, (struct link_name){name.start, scope}))
            return true;
    } while ((scope = next_scope(name, scope)));
    return false;
}

/* The line is `vlSelf->NAME[I] = VL_RAND_RESET_I(BITS);` or `VL_RAND_RESET_W(BITS, vlSelf->NAME[I]);`. The
   model's memory starts zeroed, so a variable that stays so needs no line. */
static void rewrite_line(struct weft_writer *out, const struct link_table *generated, const char *file,
                         const char *line) {
    const char *draw = strstr(line, "RAND_RESET_"), *variable = strstr(line, SELF);
    const char *bits = draw ? strchr(draw, '(') : NULL;
    if (!bits || !variable) {
        weft_print(out, "%s\n", line);
        return;
    }
    struct link_name name = name_at(variable + strlen(SELF));
    if (belongs_to_kernel(name.start, file) && !is_generated(generated, name))
        weft_print(out, "WEFT_FIRST_VALUE(%.*s, %lu, %uU);\n", (int)strcspn(variable, " ,)"), variable,
                   strtoul(bits + 1, NULL, 10), link_hash(name.start, name.length));
}

static void rewrite(struct linker *linker, const struct link_table *generated, const char *path, char *text) {
    struct weft_writer *out = link_buffer(linker);
    bool is_inside = false;
    while (text) {
        const char *line = strsep(&text, "\n");
        if (isalpha((unsigned char)*line))
            is_inside = strstr(line, "_ctor_var_reset");
        if (is_inside)
            rewrite_line(out, generated, basename(path), line);
        else
            weft_print(out, "%s\n", line);
    }
    link_write(linker, path, link_text(linker, out), out->bytes);
}

void link_rewrite_first_values(struct linker *linker, link_strings sources) {
    /* The region's own class may have several files. Any other is a single module's. */
    struct link_table in_region = {0};
    for (int rewrites = 0; rewrites < 2; rewrites++) {
        WEFT_EACH(path, sources) {
            char *text = link_runs_once(*path) ? link_text(linker, link_read(linker, *path)) : NULL;
            if (!text || !strstr(text, "RAND_RESET_"))
                continue;
            struct link_table in_module = {0};
            struct link_table *generated =
                link_starts_with(basename(*path), REGION_CLASS) ? &in_region : &in_module;
            find_generated_scopes(linker, generated, link_format(linker, "%s", text));
            if (rewrites)
                rewrite(linker, generated, *path, text);
        }
    }
}

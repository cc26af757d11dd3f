/* Gathers the hand-written modules into one file. The device's own get the prefix weft_hls_ too, so that both
   can be in one design, and each is guarded, so that several programs' folders link together. */
#include "base/files.h"
#include "base/paths.h"
#include "compiler/hls/write/write.h"

#include <ctype.h>
#include <string.h>

#define PREFIX "weft_"
#define OWN_PREFIX "weft_hls_"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz_"

static char *renamed(const char *text) {
    struct weft_writer out = {0};
    for (const char *found; (found = strstr(text, PREFIX)); text = found + strlen(PREFIX))
        append_text(&out, "%.*s%s", (int)(found - text), text,
                    starts_with(found, OWN_PREFIX) ? PREFIX : OWN_PREFIX);
    append_text(&out, "%s", text);
    return (char *)out.data;
}

static char *read_module(const char *name) {
    const char *files[] = {name, format_text(PREFIX "%s", name + strlen(OWN_PREFIX))};
    for (size_t i = 0; i < WEFT_COUNT(files); i++) {
        struct weft_writer text = {0};
        const char *path = weft_own_path(format_text("share/weft/hls/%s.sv", files[i]));
        if (path && weft_read_file(path, WEFT_MOST_FILE_MB, &text, NULL))
            return renamed((char *)text.data);
    }
    fail_with(WEFT_BUILD_NO_COMPILER, "cannot read the module %s in share/weft/hls", name);
}

/* A module follows all that it uses. A use is an indented instance, or names a package. */
static void add_modules(struct weft_writer *out, const char *text, struct list *added) {
    for (const char *use = text; (use = strstr(use, OWN_PREFIX)); use++) {
        size_t length = strspn(use, NAME_LETTERS);
        bool is_new = starts_with(use + length, "::") ||
                      (use > text + 1 && isspace((unsigned char)use[-1]) && isspace((unsigned char)use[-2]));
        const char *name = format_text("%.*s", (int)length, use);
        EACH (char, old, *added)
            is_new &= strcmp(old, name) != 0;
        if (!is_new)
            continue;
        list_add(added, name);
        const char *definition = read_module(name);
        add_modules(out, definition, added);
        append_text(out, "\n`ifndef %s_defined\n`define %s_defined\n%s%s`endif\n", name, name,
                    strstr(name, "_pkg")
                        ? "// verilator lint_off UNUSEDPARAM\n// No kernel needs every constant.\n"
                        : "",
                    definition);
    }
}

void write_library(struct weft_writer *out, const char *verilog) {
    append_text(
        out,
        "// The parts of Weft that the pipelines in this folder are built from. Read this file first.\n\n"
        "// verilator lint_off DECLFILENAME\n"
        "// One file holds all parts, so that the folder needs no list of sources.\n");
    add_modules(out, verilog, &(struct list){0});
}

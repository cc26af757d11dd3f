/* --lint: all of Verilator's warnings, about the user's Verilog alone. */
#include "linker/elaborate/parts.h"
#include "linker/lower/lower.h"
#include "linker/sources/sources.h"
#include "linker/tools/tools.h"
#include "linker/vendor/vendor.h"

#define WARNING_MARK "%Warning-"
#define WAIVER_MARK "/*verilator lint_off "

/* A waiver may be for a warning that only a later Verilator has. */
static void allow_unknown_waivers(struct linker *linker, link_strings *command, const char *text) {
    struct link_table seen = {0};
    while ((text = strstr(text, WAIVER_MARK))) {
        text += strlen(WAIVER_MARK);
        struct link_name code = {text, strcspn(text, " *")};
        if (link_set_add(linker, &seen, code))
            *LINK_APPEND(linker, *command) = link_format(linker, "-Wfuture-%.*s", LINK_SHOW(code));
    }
}

/* The line is "%Warning-CODE: FILE:LINE:COLUMN: TEXT". */
static bool is_users(const struct link_design *design, const char *line) {
    const char *place = line + strcspn(line, " \n") + 1;
    for (const char *colon = place; *(colon += strcspn(colon, ": \n")) == ':'; colon++)
        if (link_lookup(&design->sources_by_shown, (struct link_name){place, (size_t)(colon - place)}))
            return !link_starts_with(place, LINK_KIT "/");
    return false;
}

unsigned link_lint(struct linker *linker, struct link_design *design, struct link_kernel *kernel) {
    const char *output = NULL, *conflict = NULL;
    design->extras.keeps_waivers = true;
    const char *text = link_preprocess(linker, design, kernel, false, &output);
    design->extras.keeps_waivers = false;
    if (!text || !(text = link_drop_duplicates(linker, design, kernel, text, &conflict)))
        link_fail_after_tool(linker, output,
                             conflict ? conflict : "the sources could not be preprocessed for --lint");
    struct link_lowered lowered = link_lower(linker, text, kernel->module, &kernel->leniency.refused);
    struct link_kernel copy = *kernel;
    copy.rtl = lowered.text;
    link_supply_cores(linker, design, &copy, lowered.undefined);

    link_strings command = link_verilator(linker);
    link_add_strings(
        linker, &command, "--lint-only", "-Wall", "--top-module", kernel->module,
        link_write_text(linker, "waivers.vlt", link_join_waivers(linker, design->extras.waivers)),
        link_write_text(linker, LINK_KERNELS_FILE, copy.rtl), link_kit_path(linker, "weft_region_base.sv"),
        NULL);
    link_add_vendor_libraries(linker, &command, copy.rtl);
    allow_unknown_waivers(linker, &command, copy.rtl);
    if (!link_verilate(linker, command, &output))
        link_fail_after_tool(linker, output,
                             link_format(linker, "Verilator could not lint kernel %s", kernel->name));
    unsigned count = 0;
    bool is_shown = false;
    for (struct link_name line; link_next_line(&output, &line);) {
        if (*line.start == '%')
            count += is_shown = link_starts_with(line.start, WARNING_MARK) && is_users(design, line.start);
        if (is_shown && !link_names_own_file(line.start))
            weft_print(linker->log, "%.*s\n", LINK_SHOW(line));
    }
    return count;
}

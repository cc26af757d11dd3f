/* Makes one text of a kernel's sources, with includes and macros resolved, so that an image can carry it. */
#include "linker/sources/candidates.h"
#include "linker/tools/tools.h"
#include "linker/vhdl/vhdl.h"

/* These enclose a header that is read only for its macros. */
#define DISCARD_FROM "weft_discard_from_here"
#define DISCARD_TO "weft_discard_to_here"

static void list_file(struct weft_writer *list, const struct link_listed_file *file) {
    const char *before = file->macros_only        ? DISCARD_FROM "\n"
                         : file->is_plain_verilog ? "`begin_keywords \"1364-2005\"\n"
                                                  : "";
    const char *after = file->macros_only ? DISCARD_TO "\n" : file->is_plain_verilog ? "`end_keywords\n" : "";
    weft_print(list, "%s`include \"%s\"\n%s`default_nettype wire\n", before, file->source->staged_name,
               after);
    WEFT_EACH(guard, file->guards)
        weft_print(list, "`undef %.*s\n", LINK_SHOW(*guard));
}

/* Writes a file that includes all the kernel's sources, and returns its path. */
static const char *list_sources(struct linker *linker, const struct link_kernel *kernel, bool for_synthesis) {
    struct weft_writer *list = link_buffer(linker);
    if (for_synthesis)
        weft_print(list, "`undef VERILATOR\n`undef verilator\n`undef verilator3\n");
    bool is_defined = for_synthesis || link_is_defined_by_option(linker, link_name_of("SYNTHESIS"));
    WEFT_EACH(file, kernel->files) {
        struct link_name name = link_name_of(file->source->staged_name);
        bool defines = !is_defined && link_lookup(&kernel->leniency.as_synthesized, name);
        if (link_lookup(&kernel->leniency.left_out, name))
            continue;
        weft_print(list, "%s", defines ? "`define SYNTHESIS\n" : "");
        list_file(list, file);
        weft_print(list, "%s", defines ? "`undef SYNTHESIS\n" : "");
    }
    return link_write_text(linker, LINK_SOURCE_LIST, link_text(linker, list));
}

static void discard_marked(char *text) {
    for (char *to; (text = strstr(text, DISCARD_FROM)) && (to = strstr(text, DISCARD_TO));)
        memmove(text, to + strlen(DISCARD_TO), strlen(to + strlen(DISCARD_TO)) + 1);
}

static const char *define_option(struct linker *linker, const char *definition) {
    const char *name = link_format(linker, "%.*s", (int)strcspn(definition, "="), definition);
    if (!link_is_kernel_name(name))
        link_fail(linker, "-D %.100s: expected NAME or NAME=TEXT", definition);
    return link_format(linker, "-D%s", definition);
}

/* For the headers that a macro names, which are not staged. The kernel's own folders come first. */
static void add_folders(struct linker *linker, const struct link_design *design,
                        const struct link_kernel *kernel, link_strings *command) {
    link_strings folders = {0};
    for (size_t i = 0; i < linker->request->include_count; i++)
        *LINK_APPEND(linker, folders) = linker->request->includes[i];
    WEFT_EACH(folder, design->folders)
        *LINK_APPEND(linker, folders) = *folder;
    unsigned *affinities = link_allocate(linker, folders.count * sizeof *affinities);
    for (size_t i = 0; i < folders.count; i++) {
        struct link_location location =
            link_locate(linker, design->archives, link_format(linker, "%s/", folders.items[i]));
        affinities[i] = link_affinity(design, kernel, location) + !location.archive;
    }
    for (unsigned affinity = LINK_MOST_AFFINITY; affinity; affinity--)
        for (size_t i = 0; i < folders.count; i++)
            if (affinities[i] == affinity)
                *LINK_APPEND(linker, *command) = link_format(linker, "-I%s", folders.items[i]);
}

const char *link_preprocess(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                            bool for_synthesis, const char **errors) {
    link_stage_sources(linker, design, kernel, for_synthesis);
    link_strings command = link_verilator(linker);
    link_add_strings(linker, &command, "-E", "-Wno-REDEFMACRO",
                     link_format(linker, "-I%s", link_path(linker, LINK_STAGED)), NULL);
    add_folders(linker, design, kernel, &command);
    WEFT_EACH(definition, kernel->defines)
        *LINK_APPEND(linker, command) = define_option(linker, *definition);
    for (size_t i = 0; i < linker->request->define_count; i++)
        *LINK_APPEND(linker, command) = define_option(linker, linker->request->defines[i]);
    if (for_synthesis)
        link_add_strings(linker, &command, "--pp-comments", "-DSYNTHESIS", NULL);
    *LINK_APPEND(linker, command) = list_sources(linker, kernel, for_synthesis);

    struct link_process *process = link_start(linker, command, NULL);
    if (!link_wait(linker, process, errors)) {
        *errors = link_restore_names(linker, design, *errors);
        return NULL;
    }
    char *text = link_restore_names(linker, design, link_standard_output(linker, process));
    discard_marked(text);
    /* Hints for synthesis, which Verilator would turn into assertions. */
    link_erase(text, "/*verilator full_case*/");
    link_erase(text, "/*verilator parallel_case*/");
    return link_set_parameters(linker, design, kernel,
                               link_supply_vhdl(linker, design, kernel, text, for_synthesis));
}

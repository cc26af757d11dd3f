/* Makes one text of a kernel's sources, with includes and macros resolved, so that an image can carry it. */
#include "linker/design/design.h"
#include "linker/tools/tools.h"

/* These enclose a header that is read only for its macros. */
#define DISCARD_FROM "weft_discard_from_here"
#define DISCARD_TO "weft_discard_to_here"

static void list_part(struct weft_writer *list, const struct link_kernel *kernel,
                      const struct link_part *part) {
    bool is_strict = kernel->strict_verilog && link_has_extension(part->copy->original, ".v");
    const char *before = part->macros_only ? DISCARD_FROM "\n"
                         : is_strict       ? "`begin_keywords \"1364-2005\"\n"
                                           : "";
    const char *after = part->macros_only ? DISCARD_TO "\n" : is_strict ? "`end_keywords\n" : "";
    weft_print(list, "%s`include \"%s\"\n%s`default_nettype wire\n", before, part->copy->name, after);
    LINK_EACH(guard, part->guards)
        weft_print(list, "`undef %.*s\n", LINK_SHOW(*guard));
}

/* Writes a file that includes all the kernel's sources, and returns its path. */
static const char *list_sources(struct link_job *job, const struct link_kernel *kernel, bool for_synthesis) {
    struct weft_writer *list = link_buffer(job);
    if (for_synthesis)
        weft_print(list, "`undef VERILATOR\n`undef verilator\n`undef verilator3\n");
    LINK_EACH(part, kernel->parts)
        list_part(list, kernel, part);
    const char *path = link_path(job, LINK_SOURCE_LIST), *text = link_text(job, list);
    link_write(job, path, text, list->bytes);
    return path;
}

static void discard_marked(struct weft_writer *text) {
    for (char *from = (char *)text->data, *to;
         (from = strstr(from, DISCARD_FROM)) && (to = strstr(from, DISCARD_TO));) {
        to += strlen(DISCARD_TO);
        memmove(from, to, strlen(to) + 1);
        text->bytes -= (size_t)(to - from);
    }
}

bool link_is_defined_by_option(const struct link_job *job, struct link_name macro) {
    for (size_t i = 0; i < job->request->define_count; i++) {
        const char *definition = job->request->defines[i];
        if (link_same_names(macro, (struct link_name){definition, strcspn(definition, "=")}))
            return true;
    }
    return false;
}

static const char *define_option(struct link_job *job, const char *definition) {
    const char *name = link_format(job, "%.*s", (int)strcspn(definition, "="), definition);
    if (!link_is_kernel_name(name))
        link_fail(job, "-D %.100s: expected NAME or NAME=TEXT", definition);
    return link_format(job, "-D%s", definition);
}

/* For the headers that a macro names, which have no copies. The kernel's own folders come first. */
static void add_folders(struct link_job *job, const struct link_design *design,
                        const struct link_kernel *kernel, link_words *command) {
    link_words folders = {0};
    for (size_t i = 0; i < job->request->include_count; i++)
        *LINK_APPEND(job, folders) = job->request->includes[i];
    LINK_EACH(folder, design->folders)
        *LINK_APPEND(job, folders) = *folder;
    unsigned *claims = link_allocate(job, folders.count * sizeof *claims);
    for (size_t i = 0; i < folders.count; i++) {
        struct link_place place =
            link_place_of(job, design, link_format(job, "%s/", *folders.items[i] ? folders.items[i] : "."));
        claims[i] = link_claim(design, kernel, place) + !place.archive;
    }
    for (unsigned claim = LINK_STRONGEST_CLAIM; claim; claim--)
        for (size_t i = 0; i < folders.count; i++)
            if (claims[i] == claim)
                *LINK_APPEND(job, *command) =
                    link_format(job, "-I%s", *folders.items[i] ? folders.items[i] : ".");
}

const char *link_preprocess(struct link_job *job, struct link_design *design, struct link_kernel *kernel,
                            bool for_synthesis, const char **errors) {
    link_write_copies(job, design, kernel);
    link_words command = link_verilator(job);
    link_add_words(job, &command, "-E", "-Wno-REDEFMACRO",
                   link_format(job, "-I%s", link_path(job, LINK_COPIES)), NULL);
    add_folders(job, design, kernel, &command);
    LINK_EACH(definition, kernel->defines)
        *LINK_APPEND(job, command) = define_option(job, *definition);
    for (size_t i = 0; i < job->request->define_count; i++)
        *LINK_APPEND(job, command) = define_option(job, job->request->defines[i]);
    if (for_synthesis)
        link_add_words(job, &command, "--pp-comments", "-DSYNTHESIS", NULL);
    *LINK_APPEND(job, command) = list_sources(job, kernel, for_synthesis);

    struct link_process *process = link_start_in_working_folder(job, command);
    if (!link_wait(job, process, errors)) {
        *errors = link_text(job, link_name_originals(job, design, *errors));
        return NULL;
    }
    struct weft_writer *text = link_name_originals(job, design, link_text(job, link_product(job, process)));
    discard_marked(text);
    /* Hints for synthesis, which Verilator would turn into assertions. */
    link_erase(text, "/*verilator full_case*/");
    link_erase(text, "/*verilator parallel_case*/");
    return link_set_parameters(job, kernel, link_text(job, text));
}

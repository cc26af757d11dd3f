/* Makes one text of the sources, with includes and macros resolved, so that an image can carry them. */
#include "linker/design.h"
#include "linker/tools.h"

#include <string.h>

struct source {
    const struct link_copy *copy;
    bool has_package, is_placed;
};
typedef LINK_LIST(struct source) source_list;

/* Kernels that share a helper often bring a copy each. */
static source_list distinct_sources(struct link_job *job, const struct link_design *design) {
    source_list sources = {0};
    for (size_t i = 0; i < design->source_copies; i++) {
        const struct link_copy *copy = &design->copies.items[i];
        bool known = false;
        LINK_EACH(other, sources)
            known |= !strcmp(other->copy->text, copy->text);
        if (!known)
            *LINK_APPEND(job, sources) =
                (struct source){copy, strstr(copy->text, "endpackage") != NULL, false};
    }
    return sources;
}

/* Whether `user` names a package that `provider` declares. */
static bool uses_package(struct link_job *job, const struct source *user, const struct source *provider) {
    for (const char *next = provider->copy->text; provider->has_package && (next = strstr(next, "package"));
         next++) {
        const char *name = next + strlen("package"), *start = name + strspn(name, " \t\r\n");
        int length = (int)strcspn(start, " \t\r\n;");
        if (start != name && length && start[length + strspn(start + length, " \t\r\n")] == ';' &&
            strstr(user->copy->text, link_format(job, "%.*s::", length, start)))
            return true;
    }
    return false;
}

/* Includes the source in `list`, after the packages that it uses. */
/* NOLINTNEXTLINE(misc-no-recursion): each source is entered once */
static void place(struct link_job *job, const struct link_design *design, source_list sources,
                  struct source *source, struct weft_writer *list) {
    if (source->is_placed)
        return;
    source->is_placed = true;
    LINK_EACH(other, sources)
        if (!other->is_placed && uses_package(job, source, other))
            place(job, design, sources, other, list);
    bool is_strict = design->strict_verilog && link_has_extension(source->copy->original, ".v");
    weft_print(list, "%s`include \"%s\"\n%s`default_nettype wire\n",
               is_strict ? "`begin_keywords \"1364-2005\"\n" : "", basename(source->copy->path),
               is_strict ? "`end_keywords\n" : "");
}

/* Writes a file that includes all the sources, and returns its path. */
static const char *list_sources(struct link_job *job, const struct link_design *design, bool for_synthesis) {
    struct weft_writer *list = link_buffer(job);
    if (for_synthesis)
        weft_print(list, "`undef VERILATOR\n`undef verilator\n`undef verilator3\n");
    source_list sources = distinct_sources(job, design);
    LINK_EACH(source, sources)
        place(job, design, sources, source, list);
    const char *path = link_path(job, LINK_SOURCE_LIST), *text = link_text(job, list);
    link_write(job, path, text, list->bytes);
    return path;
}

static const char *define_option(struct link_job *job, const char *definition) {
    const char *name = link_format(job, "%.*s", (int)strcspn(definition, "="), definition);
    if (!link_is_kernel_name(name))
        link_fail(job, "-D %.100s: expected NAME or NAME=TEXT", definition);
    return link_format(job, "-D%s", definition);
}

struct weft_writer *link_preprocess(struct link_job *job, const struct link_design *design,
                                    bool for_synthesis) {
    link_words command = link_verilator(job);
    link_add_words(job, &command, "-E", "-Wno-REDEFMACRO",
                   link_format(job, "-I%s", link_path(job, LINK_COPIES)), NULL);
    /* For the headers that a macro names, which have no copies. */
    LINK_EACH(folder, design->includes)
        *LINK_APPEND(job, command) = link_format(job, "-I%s", **folder ? *folder : ".");
    for (size_t i = 0; i < job->request->define_count; i++)
        *LINK_APPEND(job, command) = define_option(job, job->request->defines[i]);
    if (for_synthesis)
        link_add_words(job, &command, "-P", "--pp-comments", "-DSYNTHESIS", NULL);
    *LINK_APPEND(job, command) = list_sources(job, design, for_synthesis);

    const char *errors = NULL;
    struct link_process *process = link_start_in_working_folder(job, command);
    if (!link_wait(job, process, &errors)) {
        link_log_errors(job, link_text(job, link_name_originals(job, design, errors)));
        link_fail(job, "the sources could not be preprocessed");
    }
    struct weft_writer *text = link_name_originals(job, design, link_text(job, link_product(job, process)));
    /* Hints for synthesis, which Verilator would turn into assertions. */
    link_erase(text, "/*verilator full_case*/");
    link_erase(text, "/*verilator parallel_case*/");
    return text;
}

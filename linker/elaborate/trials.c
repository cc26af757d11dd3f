/* Makes each kernel's RTL from its files. Where Verilator refuses what Vivado would take, it tries again with
   the files read more as Vivado reads them. */
#include "linker/elaborate/parts.h"

#include "linker/elaborate/elaborate.h"
#include "linker/lower/lower.h"
#include "linker/sources/sources.h"
#include "linker/tools/tools.h"
#include "linker/vhdl/vhdl.h"

enum {
    MOST_TRIALS = 24
};

/* A result, or else what is wrong. */
struct attempt {
    const struct weft_writer *summary;
    const char *conflict, *output;
    bool is_preprocessed;
    struct link_lowered lowered;
};

static struct attempt compile_once(struct linker *linker, struct link_design *design,
                                   struct link_kernel *kernel) {
    struct attempt attempt = {0};
    const char *text = link_preprocess(linker, design, kernel, false, &attempt.output);
    text = text ? link_drop_duplicates(linker, design, kernel, text, &attempt.conflict) : NULL;
    if (!text)
        return attempt;
    attempt.is_preprocessed = true;
    attempt.lowered = link_lower(linker, text, kernel->module, &kernel->leniency.refused);
    kernel->rtl = attempt.lowered.text;
    link_supply_cores(linker, design, kernel, attempt.lowered.undefined);
    attempt.summary = link_summarize_rtl(linker, design, kernel, &attempt.output);
    return attempt;
}

/* Each round shows the generics of one more layer of VHDL. */
static struct attempt compile(struct linker *linker, struct link_design *design, struct link_kernel *kernel) {
    struct attempt attempt = compile_once(linker, design, kernel);
    for (unsigned trial = 0; trial < MOST_TRIALS && attempt.is_preprocessed && !attempt.summary &&
                             link_learn_generics(linker, design, kernel, attempt.output);
         trial++)
        attempt = compile_once(linker, design, kernel);
    return attempt;
}

static bool has_syntax_error(struct attempt attempt) {
    return attempt.is_preprocessed && !attempt.summary && strstr(attempt.output, "syntax error");
}

/* NULL unless the first error lies in one of the kernel's .v files. */
static struct link_listed_file *verilog_with_error(struct linker *linker, const struct link_kernel *kernel,
                                                   const char *output) {
    const char *error = strstr(output, "%Error: ");
    WEFT_EACH(file, kernel->files)
        if (error && link_has_extension(file->source->path, ".v") &&
            link_starts_with(error, link_format(linker, "%%Error: %s:", file->source->shown)))
            return file;
    return NULL;
}

/* A .v file may use SystemVerilog, or else use its keywords as names. Only a trial tells which: first with
   none of them as plain Verilog, then with all, and then with those that fail, one after another. */
static struct attempt compile_either_way(struct linker *linker, struct link_design *design,
                                         struct link_kernel *kernel) {
    WEFT_EACH(file, kernel->files)
        file->is_plain_verilog = false;
    struct attempt attempt = compile(linker, design, kernel);
    if (!has_syntax_error(attempt))
        return attempt;
    WEFT_EACH(file, kernel->files)
        file->is_plain_verilog = link_has_extension(file->source->path, ".v");
    struct attempt next = compile(linker, design, kernel);
    if (!has_syntax_error(next))
        return next;
    WEFT_EACH(file, kernel->files)
        file->is_plain_verilog = false;
    for (struct link_listed_file *file; has_syntax_error(attempt) &&
                                        (file = verilog_with_error(linker, kernel, attempt.output)) &&
                                        !file->is_plain_verilog;) {
        file->is_plain_verilog = true;
        next = compile(linker, design, kernel);
        if (!has_syntax_error(next) || verilog_with_error(linker, kernel, next.output) != file)
            attempt = next;
    }
    return attempt;
}

struct error {
    struct link_name place, file; /* FILE:LINE, and FILE */
    struct link_name line;        /* from the place on */
};
typedef WEFT_VECTOR(struct error) error_list;

static error_list errors_in(struct linker *linker, const char *output) {
    error_list errors = {0};
    for (struct link_name line; link_next_line(&output, &line);) {
        if (!link_starts_with(line.start, "%Error"))
            continue;
        const char *start = line.start + strcspn(line.start, " \n") + 1, *end = line.start + line.length;
        for (const char *colon = start; colon < end && *colon != ' '; colon++) {
            size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
            if (!digits || colon[1 + digits] != ':')
                continue;
            *LINK_APPEND(linker, errors) = (struct error){{start, (size_t)(colon - start) + 1 + digits},
                                                          {start, (size_t)(colon - start)},
                                                          {start, (size_t)(end - start)}};
            break;
        }
    }
    return errors;
}

/* Returns whether that leaves more assertions out. */
static bool refuse_assertions(struct linker *linker, struct link_kernel *kernel, error_list errors) {
    struct link_table places = {0};
    WEFT_EACH(error, errors) {
        link_set_add(linker, &kernel->leniency.refused, error->place);
        link_set_add(linker, &places, error->place);
    }
    return link_lower(linker, kernel->rtl, kernel->module, &places).has_refused_assertion;
}

/* Returns whether a file with an error can be left out, or read as synthesis reads it. */
static bool excuse_files(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                         error_list errors) {
    bool has_changed = false;
    WEFT_EACH(error, errors) {
        const struct link_source *source = link_lookup(&design->sources_by_shown, error->file);
        if (source)
            has_changed |= link_excuse_source(linker, design, kernel, source,
                                              link_format(linker, "%.*s", LINK_SHOW(error->line)));
    }
    return has_changed;
}

static struct attempt compile_leniently(struct linker *linker, struct link_design *design,
                                        struct link_kernel *kernel) {
    struct attempt attempt = compile_either_way(linker, design, kernel);
    for (unsigned trial = 0; trial < MOST_TRIALS && !attempt.summary && !attempt.conflict; trial++) {
        error_list errors = errors_in(linker, attempt.output);
        if (!(attempt.is_preprocessed && refuse_assertions(linker, kernel, errors)) &&
            !excuse_files(linker, design, kernel, errors))
            break;
        attempt = compile_either_way(linker, design, kernel);
    }
    return attempt;
}

static _Noreturn void explain_failure(struct linker *linker, const struct link_design *design,
                                      const struct link_kernel *kernel, struct attempt attempt) {
    if (attempt.conflict)
        link_fail(linker, "%s", attempt.conflict);
    if (!attempt.is_preprocessed)
        link_fail_after_tool(linker, attempt.output, "the sources could not be preprocessed");
    if (!has_syntax_error(attempt))
        link_refuse_missing(linker, design, kernel, attempt.output);
    link_fail_after_tool(linker, attempt.output,
                         link_format(linker, "the RTL of kernel %s has errors", kernel->name));
}

static void note_places(struct linker *linker, link_strings places, const char *what) {
    if (places.count)
        link_note(linker, "%s: %s%s", places.items[0], what,
                  places.count > 1 ? link_format(linker, ", as are %zu more", places.count - 1) : "");
}

static const struct weft_writer *summarize_sources(struct linker *linker, struct link_design *design,
                                                   struct link_kernel *kernel) {
    struct attempt first = compile_leniently(linker, design, kernel), attempt = first;
    if (!first.summary && !first.conflict && link_widen_selection(kernel))
        attempt = compile_leniently(linker, design, kernel);
    if (!attempt.summary)
        explain_failure(linker, design, kernel, first);
    note_places(linker, attempt.lowered.assertions, "this assertion cannot be simulated, and is left out");
    note_places(linker, attempt.lowered.processes,
                "this code waits for time to pass, which only a testbench does, and is left out");
    note_places(linker, kernel->leniency.reasons, "so this file's code for simulation alone is left out");
    return attempt.summary;
}

/* Only the first elaboration is of the user's own top modules. */
static void check_once(struct linker *linker, struct link_design *design) {
    if (design->extras.is_checked)
        return;
    design->extras.is_checked = true;
    link_check_parameters(linker, design);
    unsigned warnings = 0;
    WEFT_EACH(kernel, design->kernels)
        warnings += linker->request->lints ? link_lint(linker, design, kernel) : 0;
    if (warnings)
        link_fail(linker,
                  "--lint found %u warning%s; a `verilator lint_off` comment or a .vlt file can waive one",
                  warnings, warnings == 1 ? "" : "s");
}

void link_elaborate(struct linker *linker, struct link_design *design) {
    WEFT_EACH(kernel, design->kernels) {
        struct attempt attempt = {.is_preprocessed = true};
        attempt.summary = design->is_relinked ? link_summarize_rtl(linker, design, kernel, &attempt.output)
                                              : summarize_sources(linker, design, kernel);
        if (!attempt.summary)
            explain_failure(linker, design, kernel, attempt);
        link_take_summary(linker, kernel, attempt.summary);
        kernel->is_pipeline = weft_is_pipeline_module(kernel->rtl, kernel->module);
    }
    check_once(linker, design);
}

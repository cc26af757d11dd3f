/* Has Verilator elaborate each kernel's module, which finds errors in the RTL, and gives the module's pins
   and the names of its memory files. */
#include "linker/elaborate/elaborate.h"
#include "linker/sources/sources.h"
#include "linker/tools/netlist.h"
#include "linker/tools/tools.h"
#include "linker/tools/warnings.h"

/* In the form that the cache keeps. */
static struct weft_writer *summarize(struct linker *linker, const struct link_kernel *kernel,
                                     const char *path, const char *output) {
    struct link_netlist netlist = link_read_netlist(linker, path);
    struct weft_writer *summary = link_buffer(linker);
    /* Kernels often leave `interrupt` or `awcache` open. */
    link_strings idle_pins = {0};
    WEFT_EACH(pin, netlist.pins)
        if (pin->is_output && !strcasestr(pin->name, "data") && !strcasestr(pin->name, "addr"))
            *LINK_APPEND(linker, idle_pins) = pin->name;
    weft_put_string(summary, link_pick_warnings(linker, output, kernel->rtl, idle_pins));
    weft_put_word(summary, netlist.memories.count);
    WEFT_EACH(memory, netlist.memories) {
        weft_put_word(summary, memory->name != NULL);
        weft_put_string(summary, memory->name);
        weft_put_word(summary, memory->is_certain);
    }
    WEFT_EACH(pin, netlist.pins) {
        if (!pin->bits || !link_is_identifier(pin->name))
            link_fail(linker, "kernel %s: pin %s must be a packed vector with a plain name", kernel->name,
                      pin->name);
        weft_put_string(summary, pin->name);
        weft_put_word(summary, pin->is_output);
        weft_put_word(summary, pin->bits);
    }
    link_text(linker, summary);
    return summary;
}

static void read_summary(struct linker *linker, struct link_kernel *kernel,
                         const struct weft_writer *summary) {
    struct weft_reader in = {summary->data, summary->bytes, false};
    link_show_warnings(linker, weft_get_string(&in));
    for (uint32_t left = weft_get_count(&in); left; left--) {
        bool is_known = weft_get_word(&in);
        const char *name = weft_get_string(&in);
        bool is_certain = weft_get_word(&in);
        /* These two are how RTL says that a memory has no file. */
        if (!is_known || (*name && strcasecmp(name, "none") != 0))
            *LINK_APPEND(linker, kernel->memories) =
                (struct link_memory_file){is_known ? name : NULL, is_certain};
    }
    while (in.left) {
        struct link_pin *pin = LINK_APPEND(linker, kernel->pins);
        pin->name = weft_get_string(&in);
        pin->is_output = weft_get_word(&in);
        pin->bits = weft_get_word(&in);
        assert(!in.failed && pin->bits); /* the cache's key covers this form, and a seal its bytes */
    }
}

/* A result, or else what is wrong. */
struct attempt {
    const struct weft_writer *summary;
    const char *conflict, *output;
    bool is_preprocessed;
};

static _Noreturn void explain_failure(struct linker *linker, const struct link_design *design,
                                      const struct link_kernel *kernel, struct attempt attempt) {
    const char *output = attempt.output;
    if (attempt.conflict)
        link_fail(linker, "%s", attempt.conflict);
    if (!attempt.is_preprocessed)
        link_fail_after_tool(linker, output, "the sources could not be preprocessed");
    const char *mark = "Cannot find file containing module: '", *missing = strstr(output, mark);
    bool lacks_top = strstr(output, "Specified --top-module") || strstr(output, "No top level module");
    if (strstr(output, "syntax error") || (!missing && !lacks_top))
        link_fail_after_tool(linker, output,
                             link_format(linker, "the RTL of kernel %s has errors", kernel->name));
    WEFT_EACH(file, design->unusable)
        link_warn(linker, "%s is %s, which cannot be linked", *file,
                  strcasestr(*file, ".vhd") ? "VHDL" : "vendor IP");
    if (lacks_top)
        link_fail(linker, "kernel %s: none of the sources defines its module, %s", kernel->name,
                  kernel->module);
    const char *position = missing, *name = missing + strlen(mark);
    while (position > output && position[-1] != '\n')
        position--;
    position += strcspn(position, " ") + 1;
    link_fail(linker, "%.*smodule %.*s is missing: add its source, or for vendor IP a Verilog model of it",
              (int)(missing - position), position, (int)strcspn(name, "'"), name);
}

static struct attempt elaborate(struct linker *linker, const struct link_design *design,
                                const struct link_kernel *kernel) {
    struct weft_writer *key = link_cache_key(linker, design->is_relinked ? "pins of an image" : "pins");
    weft_put_string(key, kernel->module);
    weft_put_string(key, kernel->rtl);
    struct attempt attempt = {.summary = link_cache_load(linker, key), .output = "", .is_preprocessed = true};
    if (attempt.summary)
        return attempt;

    const char *source = link_write_text(linker, LINK_KERNELS_FILE, kernel->rtl),
               *netlist = link_path(linker, "netlist");
    link_strings command = link_verilator(linker);
    link_add_strings(linker, &command, LINK_WARNING_OPTIONS, NULL);
    /* These are the RTL's own checks of its parameters. An image that was once linked stays linkable. */
    if (!design->is_relinked)
        link_add_strings(linker, &command, "-Werror-USERERROR", "-Werror-USERFATAL", NULL);
    link_ask_for_netlist(linker, &command, netlist);
    link_add_strings(linker, &command, "--top-module", kernel->module, source,
                     link_kit_path(linker, "weft_region_base.sv"), "-v", link_kit_path(linker, "xpm.sv"),
                     NULL);
    if (link_verilate(linker, command, &attempt.output)) {
        attempt.summary = summarize(linker, kernel, netlist, attempt.output);
        link_cache_store(linker, key, attempt.summary);
    }
    return attempt;
}

/* Verilator takes a comment that starts with its name for a directive, even if it is prose. Returns whether
   it refused any, which are then gone from the kernel's RTL. */
static bool drop_refused_comments(struct linker *linker, struct link_kernel *kernel, const char *output) {
    const char *mark = "Unknown verilator comment: '", *before = kernel->rtl;
    char *rtl = link_format(linker, "%s", before);
    for (const char *end; (output = strstr(output, mark)) && (end = strstr(output += strlen(mark), "*/'"));)
        link_erase(rtl, link_format(linker, "%.*s*/", (int)(end - output), output));
    kernel->rtl = rtl;
    return strlen(rtl) < strlen(before);
}

static struct attempt compile(struct linker *linker, struct link_design *design, struct link_kernel *kernel) {
    struct attempt attempt = {0};
    const char *text = link_preprocess(linker, design, kernel, false, &attempt.output);
    kernel->rtl = text ? link_drop_duplicates(linker, design, kernel, text, &attempt.conflict) : NULL;
    for (bool again = kernel->rtl; again;
         again = !attempt.summary && drop_refused_comments(linker, kernel, attempt.output))
        attempt = elaborate(linker, design, kernel);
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

void link_elaborate(struct linker *linker, struct link_design *design) {
    WEFT_EACH(kernel, design->kernels) {
        struct attempt first = design->is_relinked ? elaborate(linker, design, kernel)
                                                   : compile_either_way(linker, design, kernel);
        const struct weft_writer *summary = first.summary;
        if (!summary && !first.conflict && !design->is_relinked && link_widen_selection(kernel))
            summary = compile_either_way(linker, design, kernel).summary;
        if (!summary)
            explain_failure(linker, design, kernel, first);
        read_summary(linker, kernel, summary);
        kernel->is_pipeline = weft_is_pipeline_module(kernel->rtl, kernel->module);
    }
}

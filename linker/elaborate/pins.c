/* Has Verilator elaborate each kernel's module, which finds errors in the RTL, and gives the module's pins
   and the names of its memory files. */
#include "linker/tools/cache.h"
#include "linker/tools/netlist.h"
#include "linker/tools/tools.h"
#include "linker/tools/warnings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *link_constant_text(struct link_job *job, const char *constant) {
    if (!constant || !*constant)
        return "";
    if (*constant == '"')
        return link_format(job, "%.*s", (int)strlen(constant) - 2, constant + 1);
    const char *digits = strchrnul(constant, 'h');
    struct weft_writer *text = link_buffer(job);
    digits += *digits != '\0';
    for (size_t length = 2 - strlen(digits) % 2; isxdigit((unsigned char)*digits);
         digits += length, length = 2) {
        char character = (char)strtoul(link_format(job, "%.*s", (int)length, digits), NULL, 16);
        weft_put_raw(text, &character, character != '\0');
    }
    return link_text(job, text);
}

/* In the form that the cache keeps. */
static struct weft_writer *summarize(struct link_job *job, const struct link_kernel *kernel, const char *path,
                                     const char *output) {
    struct link_netlist netlist = link_read_netlist(job, path);
    struct weft_writer *summary = link_buffer(job);
    /* Kernels often leave `interrupt` or `awcache` open. */
    link_words idle_pins = {0};
    LINK_EACH(pin, netlist.pins)
        if (pin->is_output && !strcasestr(pin->name, "data") && !strcasestr(pin->name, "addr"))
            *LINK_APPEND(job, idle_pins) = pin->name;
    weft_put_string(summary, link_pick_warnings(job, output, kernel->rtl, idle_pins));
    weft_put_word(summary, netlist.memories.count);
    LINK_EACH(memory, netlist.memories) {
        weft_put_word(summary, memory->name != NULL);
        weft_put_string(summary, memory->name);
        weft_put_word(summary, memory->is_certain);
    }
    LINK_EACH(pin, netlist.pins) {
        if (!pin->bits || !link_is_identifier(pin->name))
            link_fail(job, "kernel %s: pin %s must be a packed vector with a plain name", kernel->name,
                      pin->name);
        weft_put_string(summary, pin->name);
        weft_put_word(summary, pin->is_output);
        weft_put_word(summary, pin->bits);
    }
    link_text(job, summary);
    return summary;
}

static void read_summary(struct link_job *job, struct link_kernel *kernel,
                         const struct weft_writer *summary) {
    struct weft_reader in = {summary->data, summary->bytes, false};
    link_show_warnings(job, weft_get_string(&in));
    for (uint32_t left = weft_get_count(&in); left; left--) {
        bool is_known = weft_get_word(&in);
        const char *name = weft_get_string(&in);
        bool is_certain = weft_get_word(&in);
        /* These two are how RTL says that a memory has no file. */
        if (!is_known || (*name && strcasecmp(name, "none") != 0))
            *LINK_APPEND(job, kernel->memories) = (struct link_memory){is_known ? name : NULL, is_certain};
    }
    while (in.left && !in.failed) {
        struct link_pin *pin = LINK_APPEND(job, kernel->pins);
        pin->name = weft_get_string(&in);
        pin->is_output = weft_get_word(&in);
        pin->bits = weft_get_word(&in);
    }
}

/* A result, or else what is wrong. */
struct attempt {
    const struct weft_writer *summary;
    const char *clash, *output;
    bool is_preprocessed;
};

static _Noreturn void explain_failure(struct link_job *job, const struct link_design *design,
                                      const struct link_kernel *kernel, struct attempt attempt) {
    const char *output = attempt.output;
    if (attempt.clash)
        link_fail(job, "%s", attempt.clash);
    if (!attempt.is_preprocessed) {
        link_log_errors(job, output);
        link_fail(job, "the sources could not be preprocessed");
    }
    const char *mark = "Cannot find file containing module: '", *missing = strstr(output, mark);
    bool lacks_top = strstr(output, "Specified --top-module") || strstr(output, "No top level module");
    if (strstr(output, "syntax error") || (!missing && !lacks_top)) {
        link_log_errors(job, output);
        link_fail(job, "the RTL of kernel %s has errors", kernel->name);
    }
    LINK_EACH(file, design->unusable)
        link_warn(job, "%s is %s, which cannot be linked", *file,
                  strcasestr(*file, ".vhd") ? "VHDL" : "vendor IP");
    if (lacks_top)
        link_fail(job, "kernel %s: none of the sources defines its module, %s", kernel->name, kernel->module);
    const char *place = missing, *name = missing + strlen(mark);
    while (place > output && place[-1] != '\n')
        place--;
    place += strcspn(place, " ") + 1;
    link_fail(job, "%.*smodule %.*s is missing: add its source, or for vendor IP a Verilog model of it",
              (int)(missing - place), place, (int)strcspn(name, "'"), name);
}

static struct attempt elaborate(struct link_job *job, const struct link_design *design,
                                const struct link_kernel *kernel) {
    struct weft_writer *key = link_key(job, design->is_stored ? "pins of an image" : "pins");
    weft_put_string(key, kernel->module);
    weft_put_string(key, kernel->rtl);
    struct attempt attempt = {.summary = link_recall(job, key), .output = "", .is_preprocessed = true};
    if (attempt.summary)
        return attempt;

    const char *source = link_path(job, "kernels.sv"), *netlist = link_path(job, "netlist");
    link_write(job, source, kernel->rtl, strlen(kernel->rtl));
    link_words command = link_verilator(job);
    link_ask_for_warnings(job, &command);
    /* These are the RTL's own checks of its parameters. An image that was once linked stays linkable. */
    if (!design->is_stored)
        link_add_words(job, &command, "-Werror-USERERROR", "-Werror-USERFATAL", NULL);
    link_ask_for_netlist(job, &command, netlist);
    link_add_words(job, &command, "--top-module", kernel->module, source,
                   link_kit_path(job, "weft_region_base.sv"), "-v", link_kit_path(job, "xpm.sv"), NULL);
    if (link_wait(job, link_start(job, command), &attempt.output)) {
        attempt.summary = summarize(job, kernel, netlist, attempt.output);
        link_remember(job, key, attempt.summary);
    }
    return attempt;
}

static struct attempt compile(struct link_job *job, struct link_design *design, struct link_kernel *kernel,
                              bool is_strict) {
    struct attempt attempt = {0};
    kernel->strict_verilog = is_strict;
    const char *text = link_preprocess(job, design, kernel, false, &attempt.output);
    kernel->rtl = text ? link_drop_copies(job, design, kernel, text, &attempt.clash) : NULL;
    return kernel->rtl ? elaborate(job, design, kernel) : attempt;
}

static bool has_syntax_error(struct attempt attempt) {
    return attempt.is_preprocessed && !attempt.summary && strstr(attempt.output, "syntax error");
}

/* A .v file may use SystemVerilog, or else use its keywords as names. Only a trial tells which. */
static struct attempt compile_either_way(struct link_job *job, struct link_design *design,
                                         struct link_kernel *kernel) {
    struct attempt first = compile(job, design, kernel, false);
    if (!has_syntax_error(first))
        return first;
    struct attempt second = compile(job, design, kernel, true);
    return has_syntax_error(second) ? first : second;
}

static const struct weft_writer *find_summary(struct link_job *job, struct link_design *design,
                                              struct link_kernel *kernel) {
    struct attempt first =
        design->is_stored ? elaborate(job, design, kernel) : compile_either_way(job, design, kernel);
    const struct weft_writer *summary = first.summary;
    if (!summary && !first.clash && !design->is_stored && link_widen_selection(kernel))
        summary = compile_either_way(job, design, kernel).summary;
    if (!summary)
        explain_failure(job, design, kernel, first);
    return summary;
}

void link_find_pins(struct link_job *job, struct link_design *design) {
    LINK_EACH(kernel, design->kernels) {
        read_summary(job, kernel, find_summary(job, design, kernel));
        kernel->is_pipeline = weft_is_pipeline_module(kernel->rtl, kernel->module);
    }
}

/* Has Verilator elaborate each kernel's module, which finds errors in the RTL and gives the module's pins. */
#include "linker/cache.h"
#include "linker/netlist.h"
#include "linker/tools.h"

#include <string.h>

#define DUPLICATE_MARK "%Warning-MODDUP: "

static struct weft_writer *list_pins(struct link_job *job, const struct link_kernel *kernel,
                                     const char *path) {
    link_pins pins = link_read_netlist(job, path);
    struct weft_writer *list = link_buffer(job);
    LINK_EACH(pin, pins) {
        if (!pin->bits || !link_is_identifier(pin->name))
            link_fail(job, "kernel %s: pin %s must be a packed vector with a plain name", kernel->name,
                      pin->name);
        weft_put_string(list, pin->name);
        weft_put_word(list, pin->is_output);
        weft_put_word(list, pin->bits);
    }
    link_text(job, list);
    return list;
}

static _Noreturn void explain_failure(struct link_job *job, const struct link_design *design,
                                      const struct link_kernel *kernel, const char *output) {
    const char *mark = "Cannot find file containing module: '", *missing = strstr(output, mark);
    bool has_syntax_error = strstr(output, "syntax error") != NULL;
    bool lacks_top = strstr(output, "Specified --top-module") || strstr(output, "No top level module");
    if (has_syntax_error || (!missing && !lacks_top)) {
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

/* A module that two sources define differently is a trap, unlike the rest of what Verilator warns of. */
static void warn_of_duplicates(struct link_job *job, const char *output) {
    for (const char *next = output; (next = strstr(next, DUPLICATE_MARK));) {
        next += strlen(DUPLICATE_MARK);
        link_warn(job, "%.*s; the first is used", (int)strcspn(next, "\n"), next);
    }
}

/* Returns NULL, with Verilator's output, if the module does not elaborate. */
static struct weft_writer *elaborate(struct link_job *job, const struct link_design *design,
                                     const struct link_kernel *kernel, const char **output) {
    struct weft_writer *key = link_key(job, "pins");
    weft_put_string(key, kernel->module);
    weft_put_raw(key, design->rtl->data, design->rtl->bytes);
    struct weft_writer *list = link_recall(job, key);
    if (list)
        return list;

    const char *source = link_path(job, "kernels.sv"), *netlist = link_path(job, "netlist");
    link_write(job, source, design->rtl->data, design->rtl->bytes);
    link_words command = link_verilator(job);
    link_ask_for_netlist(job, &command, netlist);
    link_add_words(job, &command, "--top-module", kernel->module, source,
                   link_kit_path(job, "weft_region_base.sv"), "-v", link_kit_path(job, "xpm.sv"), NULL);
    if (!link_wait(job, link_start(job, command), output))
        return NULL;
    if (kernel == design->kernels.items)
        warn_of_duplicates(job, *output);
    list = list_pins(job, kernel, netlist);
    /* An entry holds no warnings, and every link must give them. */
    if (!strstr(*output, DUPLICATE_MARK))
        link_remember(job, key, list);
    return list;
}

/* A .v file may use SystemVerilog, or else use its keywords as names. Only a trial tells which. */
static struct weft_writer *elaborate_either_way(struct link_job *job, struct link_design *design,
                                                const struct link_kernel *kernel) {
    const char *output = "", *second_output = "";
    struct weft_writer *list = elaborate(job, design, kernel, &output);
    if (!list && !design->strict_verilog && !design->is_stored && strstr(output, "syntax error")) {
        design->strict_verilog = true;
        design->rtl = link_preprocess(job, design, false);
        list = elaborate(job, design, kernel, &second_output);
        if (!strstr(second_output, "syntax error"))
            output = second_output;
    }
    if (!list)
        explain_failure(job, design, kernel, output);
    return list;
}

void link_find_pins(struct link_job *job, struct link_design *design) {
    LINK_EACH(kernel, design->kernels) {
        const struct weft_writer *list = elaborate_either_way(job, design, kernel);
        kernel->is_pipeline = weft_is_pipeline_module(link_text(job, design->rtl), kernel->module);
        for (struct weft_reader in = {list->data, list->bytes, false}; in.left && !in.failed;) {
            struct link_pin *pin = LINK_APPEND(job, kernel->pins);
            pin->name = weft_get_string(&in);
            pin->is_output = weft_get_word(&in);
            pin->bits = weft_get_word(&in);
        }
    }
}

/* Has Verilator elaborate each kernel's module, which finds errors in the RTL, and gives the module's pins
   and the names of its memory files. */
#include "linker/elaborate/parts.h"
#include "linker/tools/netlist.h"
#include "linker/tools/tools.h"
#include "linker/tools/warnings.h"
#include "linker/vendor/vendor.h"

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
        weft_put_word(summary, pin->lowest);
    }
    link_text(linker, summary);
    return summary;
}

void link_take_summary(struct linker *linker, struct link_kernel *kernel, const struct weft_writer *summary) {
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
        pin->lowest = weft_get_word(&in);
        assert(!in.failed && pin->bits); /* the cache's key covers this form, and a seal its bytes */
    }
}

const struct weft_writer *link_summarize_rtl(struct linker *linker, const struct link_design *design,
                                             const struct link_kernel *kernel, const char **output) {
    struct weft_writer *key = link_cache_key(linker, design->is_relinked ? "pins of an image" : "pins");
    weft_put_string(key, kernel->module);
    weft_put_string(key, kernel->rtl);
    struct weft_writer *summary = link_cache_load(linker, key);
    *output = "";
    if (summary)
        return summary;

    const char *source = link_write_text(linker, LINK_KERNELS_FILE, kernel->rtl),
               *netlist = link_path(linker, "netlist");
    link_strings command = link_verilator(linker);
    link_add_strings(linker, &command, LINK_WARNING_OPTIONS, "--error-limit", "10000", NULL);
    /* These are the RTL's own checks of its parameters. An image that was once linked stays linkable. */
    if (!design->is_relinked)
        link_add_strings(linker, &command, "-Werror-USERERROR", "-Werror-USERFATAL", NULL);
    link_ask_for_netlist(linker, &command, netlist);
    link_add_strings(linker, &command, "--top-module", kernel->module, source,
                     link_kit_path(linker, "weft_region_base.sv"), NULL);
    link_add_vendor_libraries(linker, &command, kernel->rtl);
    if (link_verilate(linker, command, output)) {
        summary = summarize(linker, kernel, netlist, *output);
        link_cache_store(linker, key, summary);
    }
    return summary;
}

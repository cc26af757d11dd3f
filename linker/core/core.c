/* Elaborates each core to learn its pins, and then puts its wrapper in its place. */
#include "linker/core/core.h"

#include "linker/core/parts.h"
#include "linker/elaborate/elaborate.h"
#include "linker/sources/sources.h"

static struct link_kernel *kernel_for(struct linker *linker, const struct link_design *design,
                                      const struct weft_link_kernel *given) {
    const char *name = link_split(linker, given->name, ":").items[0];
    struct link_kernel *kernel = design->kernels.items;
    for (; strcmp(kernel->name, name) != 0; kernel++)
        assert(kernel + 1 < design->kernels.items + design->kernels.count);
    return kernel;
}

/* The file counts as lying beside the core, so that the kernel keeps the files that were its own. */
static void put_on_top(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                       const char *module, const char *text) {
    const char *file = link_format(linker, "%s.sv", module);
    const char *marked = link_format(linker, "`line 1 \"" LINK_KIT "/%s\" 0\n%s", file, text);
    link_add_input(linker, design, link_write_text(linker, file, marked), LINK_SOURCE);
    design->inputs.items[design->inputs.count - 1].location.path =
        link_format(linker, "%s%s", link_folder_of(linker, kernel->home.path), file);
    kernel->module = module;
}

/* Returns whether the core has interfaces. */
static bool flatten(struct linker *linker, struct link_design *design, struct link_kernel *kernel) {
    const char *errors = NULL, *name = link_format(linker, "weft_pins_of_%s", kernel->name);
    bool may_have_interfaces = false;
    WEFT_EACH(file, kernel->files)
        may_have_interfaces |= strstr(file->source->text, "endinterface") != NULL;
    /* The parameters of its interfaces can be set only once they are the module's own. */
    struct link_kernel bare = *kernel;
    bare.parameters.count = 0;
    const char *rtl = may_have_interfaces ? link_preprocess(linker, design, &bare, false, &errors) : NULL;
    const char *flat = rtl ? core_flatten(linker, rtl, kernel->module, name) : NULL;
    if (flat) {
        put_on_top(linker, design, kernel, name, flat);
        kernel->user_module = name;
    }
    return flat;
}

void link_wrap_cores(struct linker *linker, struct link_design *design) {
    const struct weft_link_kernel *first = linker->request->kernels,
                                  *end = first + linker->request->kernel_count;
    bool has_cores = false, has_interfaces = false;
    for (const struct weft_link_kernel *given = first; given < end; given++)
        has_cores |= given->is_core;
    if (!has_cores)
        return;
    link_select_sources(linker, design);
    for (const struct weft_link_kernel *given = first; given < end; given++)
        if (given->is_core)
            has_interfaces |= flatten(linker, design, kernel_for(linker, design, given));
    if (has_interfaces)
        link_select_sources(linker, design);
    link_elaborate(linker, design);
    const char *parts = link_own_path(linker, "lib/weft/core_parts.sv");
    for (const struct weft_link_kernel *given = first; given < end; given++) {
        if (!given->is_core)
            continue;
        struct core core = {.linker = linker, .kernel = kernel_for(linker, design, given)};
        const char *name = link_format(linker, "weft_kernel_of_%s", core.kernel->name);
        core_read_map(&core, given);
        core_find_buses(&core);
        const char *wrapper = core_write_wrapper(&core, name);
        put_on_top(linker, design, core.kernel, name,
                   link_format(linker, "%s%s", link_read(linker, parts)->data, wrapper));
    }
    WEFT_EACH(kernel, design->kernels) {
        kernel->pins = (link_pins){0};
        kernel->memories = (link_memory_files){0};
    }
}

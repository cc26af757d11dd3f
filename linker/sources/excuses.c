/* Vivado never reads a testbench that lies among the sources, or code that is for simulation alone. So an
   error in either must not stop a link. */
#include "linker/sources/sources.h"
#include "linker/vendor/vendor.h"

static bool has_simulation_code(link_sources closure) {
    WEFT_EACH(source, closure) {
        if (link_hides_from_synthesis((*source)->text))
            return true;
        WEFT_EACH(macro, (*source)->outline.tested)
            if (link_is_among(*macro, "SYNTHESIS", strncmp))
                return true;
    }
    return false;
}

/* Such as the vendor's own model of a block RAM, for which Weft has one too. */
static bool has_stand_in(struct linker *linker, const struct link_source *source) {
    const char *name = basename(source->path);
    return link_vendor_library(linker, link_format(linker, "%.*s", (int)strcspn(name, "."), name));
}

static bool holds(link_sources closure, const struct link_source *source) {
    WEFT_EACH(member, closure)
        if (*member == source)
            return true;
    return false;
}

bool link_excuse_source(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                        const struct link_source *source, const char *error) {
    struct link_leniency *leniency = &kernel->leniency;
    bool has_changed = false;
    WEFT_EACH(file, kernel->files) {
        struct link_name name = link_name_of(file->source->staged_name);
        link_sources closure = link_with_headers(linker, design, kernel, file->source);
        if (!holds(closure, source) || link_lookup(&leniency->left_out, name))
            continue;
        bool is_replaced = has_stand_in(linker, file->source);
        if (is_replaced || (file->is_loose && file->source->outline.modules.count)) {
            has_changed = link_set_add(linker, &leniency->left_out, name);
            link_note(linker, "%s; %s is left out, since %s", error, file->source->shown,
                      is_replaced ? "Weft has a model of its own" : "the kernel does not seem to need it");
        } else if (!link_lookup(&leniency->as_synthesized, name) && has_simulation_code(closure)) {
            has_changed = true;
            *LINK_APPEND(linker, leniency->reasons) = error;
            link_set_add(linker, &leniency->as_synthesized, name);
        }
    }
    return has_changed;
}

/* Adds kernels and files to a design, and tells to which kernels a file belongs. */
#include "linker/design/design.h"

struct link_kernel *link_add_kernel(struct linker *linker, struct link_design *design, const char *origin) {
    if (design->kernels.count == WEFT_LIMIT_SLOTS)
        link_fail(linker, "%s: an image holds at most %d kernels", origin, WEFT_LIMIT_SLOTS);
    struct link_kernel *kernel = LINK_APPEND(linker, design->kernels);
    kernel->origin = origin;
    return kernel;
}

void link_check_names(struct linker *linker, const struct link_design *design) {
    WEFT_EACH(kernel, design->kernels) {
        if (!link_is_kernel_name(kernel->name) || !link_is_identifier(kernel->module))
            link_fail(linker,
                      "%s: the name of kernel \"%.100s\", or of its module, is not a plain identifier",
                      kernel->origin, kernel->name);
        for (const struct link_kernel *other = design->kernels.items; other < kernel; other++)
            if (!strcmp(other->name, kernel->name))
                link_fail(linker, "kernel %s is described twice, in %s and in %s", kernel->name,
                          other->origin, kernel->origin);
    }
}

enum weft_control_protocol link_protocol_named(struct linker *linker, const char *name, const char *origin) {
    static const char *const names[] = {[WEFT_CONTROL_HANDSHAKE] = "ap_ctrl_hs",
                                        [WEFT_CONTROL_CHAIN] = "ap_ctrl_chain",
                                        [WEFT_CONTROL_NONE] = "ap_ctrl_none",
                                        [WEFT_CONTROL_USER] = "user_managed"};
    if (!name)
        return WEFT_CONTROL_UNSTATED;
    for (enum weft_control_protocol protocol = WEFT_CONTROL_HANDSHAKE; protocol <= WEFT_CONTROL_USER;
         protocol++)
        if (!strcasecmp(name, names[protocol]))
            return protocol;
    link_fail(linker,
              "%s: the control protocol is \"%.60s\", but must be ap_ctrl_hs, ap_ctrl_chain, "
              "ap_ctrl_none or user_managed",
              origin, name);
}

void link_add_folder(struct linker *linker, struct link_design *design, const char *file) {
    const char *folder = strchr(file, '/') ? link_folder_of(linker, file) : ".";
    if (!link_contains(design->folders, folder))
        *LINK_APPEND(linker, design->folders) = folder;
}

enum link_input_kind link_kind_by_extension(const char *path) {
    return link_has_extension(path, ".v .sv")                 ? LINK_SOURCE
           : link_has_extension(path, LINK_HEADER_EXTENSIONS) ? LINK_HEADER
           : link_has_extension(path, ".xci .tcl")            ? LINK_CORE
                                                              : LINK_DATA_FILE;
}

void link_add_input(struct linker *linker, struct link_design *design, const char *path,
                    enum link_input_kind kind) {
    link_add_folder(linker, design, path);
    struct link_input input = {path, kind, link_locate(linker, design->archives, path), NULL};
    if (link_set_add(linker, &design->listed, link_name_of(input.location.path)))
        *LINK_APPEND(linker, design->inputs) = input;
}

void link_take_packaged_file(struct linker *linker, struct link_design *design, const char *path,
                             enum link_input_kind kind, const char *shown) {
    if (link_has_extension(path, LINK_VHDL_EXTENSIONS " " LINK_VENDOR_EXTENSIONS))
        *LINK_APPEND(linker, design->unusable) = shown;
    else if (!link_has_extension(path, ".xdc"))
        link_add_input(linker, design, path, kind);
}

unsigned link_affinity(const struct link_design *design, const struct link_kernel *kernel,
                       struct link_location location) {
    if (location.archive)
        return location.archive == kernel->home.archive ? LINK_MOST_AFFINITY : 0;
    size_t own = link_common_folders(kernel->home, location);
    unsigned affinity = 1;
    WEFT_EACH(other, design->kernels) {
        size_t theirs = link_common_folders(other->home, location);
        if (theirs > own)
            return 0;
        affinity += theirs < own;
    }
    assert(affinity < LINK_MOST_AFFINITY);
    return affinity;
}

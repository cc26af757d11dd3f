/* Sorts the files that the linker is given by their kind. */
#include "linker/design/design.h"

#include <string.h>

enum {
    MOST_CONFIGURATION_MB = 1
};

struct link_kernel *link_add_kernel(struct link_job *job, struct link_design *design, const char *origin) {
    if (design->kernels.count == WEFT_LIMIT_SLOTS)
        link_fail(job, "%s: an image holds at most %d kernels", origin, WEFT_LIMIT_SLOTS);
    struct link_kernel *kernel = LINK_APPEND(job, design->kernels);
    kernel->origin = origin;
    return kernel;
}

void link_add_folder(struct link_job *job, struct link_design *design, const char *file) {
    const char *folder = strchr(file, '/') ? link_folder_of(job, file) : ".";
    if (!link_contains(design->folders, folder))
        *LINK_APPEND(job, design->folders) = folder;
}

enum link_input_kind link_kind_by_extension(const char *path) {
    return link_has_extension(path, ".v .sv")                 ? LINK_SOURCE
           : link_has_extension(path, LINK_HEADER_EXTENSIONS) ? LINK_HEADER
                                                              : LINK_DATA_FILE;
}

void link_add_input(struct link_job *job, struct link_design *design, const char *path,
                    enum link_input_kind kind) {
    link_add_folder(job, design, path);
    struct link_input input = {path, kind, link_place_of(job, design, path), NULL};
    if (link_note(job, &design->listed, link_name_of(input.place.path)))
        *LINK_APPEND(job, design->inputs) = input;
}

static void read_configuration(struct link_job *job, struct link_design *design, const char *path) {
    link_require_file(job, path, MOST_CONFIGURATION_MB);
    for (char *rest = link_decode(job, link_read(job, path), path); rest;) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "#;")] = '\0';
        if (*line)
            *LINK_APPEND(job, design->settings) = line;
    }
}

static void read_input(struct link_job *job, struct link_design *design, const char *path) {
    if (link_has_extension(path, LINK_VHDL_EXTENSIONS))
        link_fail(job, "%s is VHDL; only Verilog and SystemVerilog can be linked", path);
    if (link_has_extension(path, LINK_VENDOR_EXTENSIONS))
        link_fail(job,
                  "%s is vendor IP or a netlist, which only the vendor's tools can read; give a Verilog "
                  "model in its place",
                  path);
    if (link_has_extension(path, ".xml")) {
        link_read_description(job, design, path, path);
    } else if (link_has_extension(path, ".xo")) {
        link_read_archive(job, design, path);
    } else if (link_has_extension(path, ".cfg .ini")) {
        read_configuration(job, design, path);
    } else if (link_has_extension(path, LINK_SOURCE_EXTENSIONS)) {
        link_require_file(job, path, WEFT_MOST_FILE_MB);
        link_add_input(job, design, path, link_kind_by_extension(path));
    } else {
        link_fail(job, "cannot tell what %s is: expected a name that ends in .xml .xo .cfg %s", path,
                  LINK_SOURCE_EXTENSIONS);
    }
}

void link_read_inputs(struct link_job *job, struct link_design *design) {
    const struct weft_link_request *request = job->request;
    for (size_t i = 0; i < request->input_count; i++)
        read_input(job, design, request->inputs[i]);
    for (size_t i = 0; i < request->kernel_count; i++)
        link_declare_kernel(job, design, &request->kernels[i]);
    for (size_t i = 0; i < request->setting_count; i++)
        *LINK_APPEND(job, design->settings) = request->settings[i];

    if (!design->kernels.count)
        link_fail(job,
                  "no kernel is described: give a kernel.xml, an .xo, or --kernel with its --arg options");
    link_check_names(job, design);
    LINK_EACH(input, design->inputs)
        if (input->kind != LINK_DATA_FILE)
            input->copy = link_enlist(job, design, input->path);
}

void link_check_names(struct link_job *job, const struct link_design *design) {
    LINK_EACH(kernel, design->kernels) {
        if (!link_is_kernel_name(kernel->name) || !link_is_identifier(kernel->module))
            link_fail(job, "%s: the name of kernel \"%.100s\", or of its module, is not a plain identifier",
                      kernel->origin, kernel->name);
        for (const struct link_kernel *other = design->kernels.items; other < kernel; other++)
            if (!strcmp(other->name, kernel->name))
                link_fail(job, "kernel %s is described twice, in %s and in %s", kernel->name, other->origin,
                          kernel->origin);
    }
}

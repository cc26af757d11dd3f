/* Hands each file that the linker is given to the reader for its kind. */
#include "linker/read/ip_xact.h"
#include "linker/read/lists.h"
#include "linker/read/read.h"

#include <unistd.h>

enum {
    MOST_CONFIGURATION_MB = 1
};

struct reader {
    struct linker *linker;
    struct link_design *design;
    link_components components; /* that lie in no archive */
};

static void read_configuration(struct linker *linker, struct link_design *design, const char *path) {
    const char *text = link_decode(linker, link_read_at_most(linker, path, MOST_CONFIGURATION_MB), path);
    for (struct link_name line; link_next_line(&text, &line);)
        *LINK_APPEND(linker, design->settings) =
            link_format(linker, "%.*s", (int)strcspn(line.start, "#;\n"), line.start);
}

static void read_component(struct reader *reader, const char *path) {
    struct linker *linker = reader->linker;
    struct link_component component = link_read_loose_component(linker, path);
    WEFT_EACH(file, component.files)
        link_take_component_file(linker, reader->design, &component, file, file->name);
    *LINK_APPEND(linker, reader->components) = component;
}

/* A script that goes as far as package_xo makes its components only on the way there. */
static void read_script(struct reader *reader, const char *path) {
    struct link_products products = link_run_script(reader->linker, path, false);
    WEFT_EACH(archive, products.archives)
        link_read_archive(reader->linker, reader->design, *archive);
    if (products.archives.count)
        return;
    WEFT_EACH(component, products.components)
        read_component(reader, *component);
    WEFT_EACH(core, products.cores)
        link_add_input(reader->linker, reader->design, *core, LINK_CORE);
}

static void read_input(struct reader *reader, const char *given) {
    struct linker *linker = reader->linker;
    struct link_design *design = reader->design;
    const char *path = link_component_path(linker, given);
    if (link_take_extra_input(linker, design, path))
        return;
    if (link_has_extension(path, LINK_VENDOR_EXTENSIONS))
        link_fail(linker,
                  "%s is vendor IP or a netlist, which only the vendor's tools can read; give a Verilog "
                  "model in its place",
                  path);
    if (link_has_extension(path, ".xml")) {
        if (link_xml_is(link_xml_read_user_file(linker, path, path), "component"))
            read_component(reader, path);
        else
            link_read_kernel_xml(linker, design, path, path);
    } else if (link_has_extension(path, ".xo")) {
        link_read_archive(linker, design, path);
    } else if (link_has_extension(path, ".tcl")) {
        read_script(reader, path);
    } else if (link_has_extension(path, ".cfg .ini")) {
        read_configuration(linker, design, path);
    } else if (link_has_extension(path, LINK_SOURCE_EXTENSIONS " .xci .xdc")) {
        /* A file that is missing is named first, before any error that only follows from its absence. */
        link_read(linker, path);
        if (!link_has_extension(path, ".xdc"))
            link_add_input(linker, design, path, link_kind_by_extension(path));
    } else {
        link_fail(linker,
                  "cannot tell what %s is: expected a name that ends in .xml .xo .tcl .xci .cfg .vlt %s",
                  path, LINK_SOURCE_EXTENSIONS " " LINK_VHDL_EXTENSIONS " " LINK_MODEL_EXTENSIONS);
    }
}

static bool is_outside_archives(const struct link_kernel *kernel) {
    return !kernel->home.archive;
}

/* A component is a kernel of its own, unless it is a part of another, or a description was given for it. */
static void settle_components(struct reader *reader) {
    struct linker *linker = reader->linker;
    struct link_design *design = reader->design;
    size_t described = 0;
    WEFT_EACH(kernel, design->kernels)
        described += is_outside_archives(kernel);
    struct link_table taken = {0};
    WEFT_EACH(kernel, design->kernels) {
        const struct link_component *own =
            is_outside_archives(kernel)
                ? link_apply_component(linker, kernel, reader->components, NULL, described == 1)
                : NULL;
        if (own)
            link_set_add(linker, &taken, link_name_of(own->shown));
    }
    WEFT_EACH(component, reader->components) {
        if (link_lookup(&taken, link_name_of(component->shown)) ||
            link_is_sub_core(linker, reader->components, component))
            continue;
        /* Vitis HLS leaves one there. */
        const char *path = link_format(linker, "%skernel.xml", component->folder), *shown = path;
        if (access(path, F_OK)) {
            shown = component->shown;
            path = link_write_text(
                linker, "kernel.xml",
                link_describe_component(linker, component, link_kernel_name_of(linker, component), NULL));
        }
        link_read_kernel_xml(linker, design, path, shown);
        struct link_kernel *kernel = &design->kernels.items[design->kernels.count - 1];
        kernel->home = link_locate(linker, design->archives, link_format(linker, "%s.", component->folder));
        link_apply_component(linker, kernel, (link_components){component, 1, 1}, NULL, true);
    }
}

void link_read_inputs(struct linker *linker, struct link_design *design) {
    link_expand_lists(linker, &design->extras);
    const struct weft_link_request *request = linker->request;
    struct reader reader = {.linker = linker, .design = design};
    for (size_t i = 0; i < request->configuration_count; i++)
        read_configuration(linker, design, request->configurations[i]);
    for (size_t i = 0; i < request->input_count; i++)
        read_input(&reader, request->inputs[i]);
    for (size_t i = 0; i < request->kernel_count; i++)
        link_declare_kernel(linker, design, &request->kernels[i]);
    for (size_t i = 0; i < request->setting_count; i++)
        *LINK_APPEND(linker, design->settings) = request->settings[i];
    settle_components(&reader);

    if (!design->kernels.count && request->only_lints)
        link_declare_root(linker, design);
    if (!design->kernels.count)
        link_fail(linker, "no kernel is described: give a kernel.xml, an .xo, a component.xml, a packaging "
                          "script, or --kernel with its --arg options");
    link_check_names(linker, design);
    link_take_parameters(linker, design);
}

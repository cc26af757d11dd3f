/* Hands each file that the linker is given to the reader for its kind. */
#include "linker/read/read.h"

enum {
    MOST_CONFIGURATION_MB = 1
};

static void read_configuration(struct linker *linker, struct link_design *design, const char *path) {
    const char *text = link_decode(linker, link_read_at_most(linker, path, MOST_CONFIGURATION_MB), path);
    for (struct link_name line; link_next_line(&text, &line);)
        *LINK_APPEND(linker, design->settings) =
            link_format(linker, "%.*s", (int)strcspn(line.start, "#;\n"), line.start);
}

static void read_input(struct linker *linker, struct link_design *design, const char *path) {
    if (link_has_extension(path, LINK_VHDL_EXTENSIONS))
        link_fail(linker, "%s is VHDL; only Verilog and SystemVerilog can be linked", path);
    if (link_has_extension(path, LINK_VENDOR_EXTENSIONS))
        link_fail(linker,
                  "%s is vendor IP or a netlist, which only the vendor's tools can read; give a Verilog "
                  "model in its place",
                  path);
    if (link_has_extension(path, ".xml")) {
        link_read_kernel_xml(linker, design, path, path);
    } else if (link_has_extension(path, ".xo")) {
        link_read_archive(linker, design, path);
    } else if (link_has_extension(path, ".cfg .ini")) {
        read_configuration(linker, design, path);
    } else if (link_has_extension(path, LINK_SOURCE_EXTENSIONS)) {
        /* A file that is missing is named first, before any error that only follows from its absence. */
        link_read(linker, path);
        link_add_input(linker, design, path, link_kind_by_extension(path));
    } else {
        link_fail(linker, "cannot tell what %s is: expected a name that ends in .xml .xo .cfg %s", path,
                  LINK_SOURCE_EXTENSIONS);
    }
}

void link_read_inputs(struct linker *linker, struct link_design *design) {
    const struct weft_link_request *request = linker->request;
    for (size_t i = 0; i < request->configuration_count; i++)
        read_configuration(linker, design, request->configurations[i]);
    for (size_t i = 0; i < request->input_count; i++)
        read_input(linker, design, request->inputs[i]);
    for (size_t i = 0; i < request->kernel_count; i++)
        link_declare_kernel(linker, design, &request->kernels[i]);
    for (size_t i = 0; i < request->setting_count; i++)
        *LINK_APPEND(linker, design->settings) = request->settings[i];

    if (!design->kernels.count)
        link_fail(linker,
                  "no kernel is described: give a kernel.xml, an .xo, or --kernel with its --arg options");
    link_check_names(linker, design);
}

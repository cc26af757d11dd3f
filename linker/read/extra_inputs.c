/* Takes the files that are not Verilog, and the parameters that the command line sets. */
#include "linker/read/lists.h"
#include "linker/verilog/hierarchy.h"

#define DIGITS "0123456789"

void link_add_vhdl(struct linker *linker, struct link_design *design, const char *path, const char *library) {
    struct link_vhdl_input input = {path, library, link_locate(linker, design->archives, path)};
    if (link_set_add(linker, &design->listed, link_name_of(input.location.path)))
        *LINK_APPEND(linker, design->extras.vhdl) = input;
}

static const char *library_of(struct linker *linker, const struct link_component *component,
                              const char *name) {
    link_nodes files = link_xml_find(linker, component->root, "file");
    WEFT_EACH(file, files) {
        const char *library = link_xml_child_text(linker, *file, "logicalName");
        if (*library && link_ends_with(name, link_name_of(link_normalize(
                                                 linker, link_xml_child_text(linker, *file, "name")))))
            return library;
    }
    return NULL;
}

void link_take_component_file(struct linker *linker, struct link_design *design,
                              const struct link_component *component, const struct link_component_file *file,
                              const char *path) {
    if (link_has_extension(path, LINK_VHDL_EXTENSIONS))
        link_add_vhdl(linker, design, path, library_of(linker, component, file->name));
    else
        link_take_packaged_file(linker, design, path, file->kind, link_shown_path(linker, path));
}

/* Verilog's headers may end in .h too. */
static bool is_c_header(struct linker *linker, const char *path) {
    if (!link_has_extension(path, ".h"))
        return link_has_extension(path, ".hh .hpp .hxx");
    const char *text = link_decode(linker, link_read(linker, path), path);
    for (struct link_name line; link_next_line(&text, &line);)
        if (link_starts_with(line.start, "#include") || link_starts_with(line.start, "#define") ||
            link_starts_with(line.start, "#pragma") || link_starts_with(line.start, "#if"))
            return true;
    return false;
}

bool link_take_extra_input(struct linker *linker, struct link_design *design, const char *path) {
    struct link_extras *extras = &design->extras;
    if (link_has_extension(path, ".o .a .so"))
        link_fail(
            linker,
            "%s is compiled, but an image must keep a DPI model's source, to be linked again; give that, "
            "or name a library by -LDFLAGS in a file list",
            path);
    if (link_has_extension(path, LINK_VHDL_EXTENSIONS))
        link_add_vhdl(linker, design, path, link_lookup(&extras->vhdl_libraries, link_name_of(path)));
    else if (link_has_extension(path, ".vlt"))
        *LINK_APPEND(linker, extras->waivers) = path;
    else if (is_c_header(linker, path))
        *LINK_APPEND(linker, extras->model_headers) = path;
    else if (!link_has_extension(path, LINK_MODEL_EXTENSIONS))
        return false;
    else if (link_set_add(linker, &design->listed,
                          link_name_of(link_locate(linker, design->archives, path).path)))
        *LINK_APPEND(linker, extras->models) = path;
    /* A file that is missing is named first. */
    link_read(linker, path);
    return true;
}

/* Without a size, a number of Verilog's has only 32 bits. */
static const char *sized(struct linker *linker, const char *value) {
    size_t length = strlen(value);
    const char *digits = value + (*value == '-');
    if (length > 2 && !strncasecmp(value, "0x", 2) && strspn(value + 2, DIGITS "abcdefABCDEF") == length - 2)
        return link_format(linker, "%zu'h%s", length <= 10 ? 32 : 4 * (length - 2), value + 2);
    size_t count = strspn(digits, DIGITS), most = strlen("2147483647");
    if (!digits[count] && (count > most || (count == most && strcmp(digits, "2147483647") > 0)))
        return link_format(linker, "%.*s%zu'sd%s", (int)(digits - value), value, count < 19 ? 64 : 4 * count,
                           digits);
    return value;
}

void link_take_parameters(struct linker *linker, struct link_design *design) {
    for (size_t i = 0; i < linker->request->parameter_count; i++) {
        const char *given = linker->request->parameters[i], *equals = strchrnul(given, '=');
        const char *dot = memchr(given, '.', (size_t)(equals - given)), *start = dot ? dot + 1 : given;
        const char *name = link_format(linker, "%.*s", (int)(equals - start), start);
        if (!*equals || !link_is_kernel_name(name) || strchr(equals, '\n'))
            link_fail(linker, "-G %.100s: expected NAME=VALUE or KERNEL.NAME=VALUE", given);
        bool has_kernel = false;
        WEFT_EACH(kernel, design->kernels) {
            if (dot && !link_same_names(link_name_of(kernel->name),
                                        (struct link_name){given, (size_t)(dot - given)}))
                continue;
            has_kernel = true;
            *LINK_APPEND(linker, kernel->parameters) =
                (struct link_parameter){name, sized(linker, equals + 1), true};
        }
        if (!has_kernel)
            link_fail(linker, "-G %.100s: there is no kernel %.*s", given, (int)(dot - given), given);
    }
}

void link_declare_root(struct linker *linker, struct link_design *design) {
    link_strings texts = {0};
    WEFT_EACH(input, design->inputs)
        if (input->kind == LINK_SOURCE)
            *LINK_APPEND(linker, texts) = link_decode(linker, link_read(linker, input->path), input->path);
    const char *root = design->extras.top ? design->extras.top : link_root_module(linker, texts);
    if (!root)
        link_fail(linker, "--lint found no Verilog module with ports");
    link_note(linker, "the top module is %s", root);
    struct link_kernel *kernel = link_add_kernel(linker, design, "--lint");
    kernel->name = kernel->module = root;
    kernel->home = link_locate(linker, design->archives, "./.");
}

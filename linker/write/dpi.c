/* Compiles the users' DPI models into a model's library. An import that none of them defines gets a function
   that fails the kernel, since RTL often declares more than it calls. */
#include "linker/tools/tools.h"
#include "linker/write/model_extras.h"

#include <unistd.h>

#define DPI_HEADER "model/Vweft_region__Dpi.h"
#define UNDEFINED_MARK "undefined reference to `"
#define SUMMARY "the kernels' model could not be compiled"

static bool compile_as(struct linker *linker, const struct link_model_extras *extras, const char *source,
                       const char *language, bool with_header, const char **output) {
    link_strings command = link_model_compiler(linker);
    link_add_strings(linker, &command, "-fno-diagnostics-show-caret", "-Imodel", "-Igenerated", NULL);
    WEFT_EACH(flag, extras->compiler_flags)
        *LINK_APPEND(linker, command) = *flag;
    if (with_header)
        link_add_strings(linker, &command, "-include", DPI_HEADER, NULL);
    link_add_strings(linker, &command, "-c", "-x", language, source, "-o",
                     link_format(linker, "%s.o", source), NULL);
    return link_wait(linker, link_start(linker, command, linker->scratch.path), output);
}

/* Verilator compiles a .c file as C++, and other simulators do not. The header gives a function in C++ the
   linkage of C, unless their types differ. */
static const char *compile_model(struct linker *linker, const struct link_model_extras *extras,
                                 const char *source) {
    const char *errors = NULL, *ignored = NULL;
    bool is_c = link_has_extension(source, ".c");
    if (!(is_c && compile_as(linker, extras, source, "c", false, &errors)) &&
        !compile_as(linker, extras, source, "c++", true, &ignored) &&
        !compile_as(linker, extras, source, "c++", false, is_c ? &ignored : &errors))
        link_fail_after_tool(
            linker, link_erase((char *)errors, LINK_MODELS "/"),
            link_format(linker, "the DPI model %s could not be compiled", source + strlen(LINK_MODELS "/")));
    return link_format(linker, "%s.o", source);
}

static link_strings undefined_imports(struct linker *linker, const char *output) {
    const char *header = link_text(linker, link_read(linker, link_path(linker, DPI_HEADER)));
    link_strings names = {0};
    while ((output = strstr(output, UNDEFINED_MARK))) {
        output += strlen(UNDEFINED_MARK);
        const char *name = link_format(linker, "%.*s", (int)strcspn(output, "'"), output);
        if (link_is_kernel_name(name) && strstr(header, link_format(linker, " %s(", name)) &&
            !link_contains(names, name))
            *LINK_APPEND(linker, names) = name;
    }
    return names;
}

static const char *write_stand_ins(struct linker *linker, link_strings names) {
    struct weft_writer *text = link_buffer(linker);
    weft_print(text, "void vl_fatal(const char *, int, const char *, const char *);\n");
    WEFT_EACH(name, names)
        weft_print(text,
                   "extern \"C\" void %s() { vl_fatal(\"\", 0, \"\", \"the RTL calls the DPI function %s, "
                   "which has no model; "
                   "give its C file to `weft link`\"); }\n",
                   *name, *name);
    link_write_text(linker, "imports.cpp", link_text(linker, text));
    return "imports.cpp";
}

static bool run_linker(struct linker *linker, const struct link_model_extras *extras, link_strings command,
                       link_strings objects, const char **output) {
    link_strings whole = {0};
    WEFT_EACH(word, command) {
        *LINK_APPEND(linker, whole) = *word;
        /* They go before the libraries. */
        for (size_t i = 0; word == command.items && i < objects.count; i++)
            *LINK_APPEND(linker, whole) = objects.items[i];
    }
    WEFT_EACH(flag, extras->linker_flags)
        *LINK_APPEND(linker, whole) = *flag;
    return link_wait(linker, link_start(linker, whole, linker->scratch.path), output);
}

const char *link_library_with_models(struct linker *linker, const struct link_model_extras *extras,
                                     link_strings command) {
    bool has_dpi = !access(link_path(linker, DPI_HEADER), F_OK);
    link_strings objects = {0}, undefined = {0};
    const char *output = NULL, *warnings = "";
    if (!has_dpi && extras->sources.count)
        warnings = "the RTL has no DPI function, so its models in C are not used\n";
    for (size_t i = 0; has_dpi && i < extras->sources.count; i++)
        *LINK_APPEND(linker, objects) = compile_model(linker, extras, extras->sources.items[i]);
    if (run_linker(linker, extras, command, objects, &output))
        return warnings;
    if (!has_dpi || !(undefined = undefined_imports(linker, output)).count)
        link_fail_after_tool(linker, output, SUMMARY);
    *LINK_APPEND(linker, objects) = write_stand_ins(linker, undefined);
    if (!run_linker(linker, extras, command, objects, &output))
        link_fail_after_tool(linker, output, SUMMARY);
    for (size_t i = 0; extras->sources.count && i < undefined.count; i++)
        warnings = link_format(linker, "%snone of the DPI models defines %s; a call of it fails the kernel\n",
                               warnings, undefined.items[i]);
    return warnings;
}

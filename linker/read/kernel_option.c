/* Describes a kernel that has no kernel.xml, from arguments of the form NAME:TYPE[@OFFSET]. */
#include "linker/read/read.h"

#include <ctype.h>

/* The size of an OpenCL C scalar or vector type; 0 for anything else. */
static uint32_t size_of_type(const char *type) {
    static const struct {
        const char *name;
        uint32_t bytes;
    } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}},
      vectors[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t s = 0; s < WEFT_COUNT(scalars); s++) {
        size_t length = strlen(scalars[s].name);
        for (size_t v = 0; v < WEFT_COUNT(vectors); v++)
            if (!strncmp(type, scalars[s].name, length) && !strcmp(type + length, vectors[v].name))
                return scalars[s].bytes * vectors[v].bytes;
    }
    return 0;
}

static struct link_argument declare_argument(struct linker *linker, const char *text, uint32_t offset) {
    link_strings placed = link_split(linker, text, "@"), named = link_split(linker, placed.items[0], ":");
    if (placed.count > 2 || named.count != 2 || !*named.items[0] || !*named.items[1])
        link_fail(linker, "--arg %.100s: expected NAME:TYPE or NAME:TYPE@OFFSET", text);
    const char *type = named.items[1];
    struct link_argument argument = {.name = named.items[0], .type = type, .offset = offset, .alignment = 1};
    if (placed.count == 2)
        argument.offset =
            link_number(linker, placed.items[1], link_format(linker, "the offset of %s", argument.name));
    if (!strcmp(type, "stream")) {
        argument.space = LINK_STREAM;
    } else if (!strcmp(type, "buffer") || type[strlen(type) - 1] == '*') {
        argument.space = LINK_GLOBAL;
        argument.bytes = LINK_POINTER_BYTES;
    } else if (isdigit((unsigned char)*type)) {
        argument.bytes = link_number(linker, type, link_format(linker, "the size of %s", argument.name));
    } else if (!(argument.bytes = size_of_type(type))) {
        link_fail(linker,
                  "--arg %.100s: the type must be buffer, stream, an OpenCL C type such as uint or float4, "
                  "or a number of bytes",
                  text);
    }
    argument.host_bytes = argument.bytes;
    return argument;
}

void link_declare_kernel(struct linker *linker, struct link_design *design,
                         const struct weft_link_kernel *given) {
    link_strings names = link_split(linker, given->name, ":");
    if (names.count > 2)
        link_fail(linker, "--kernel %.100s: expected NAME or NAME:MODULE", given->name);
    struct link_kernel *kernel = link_add_kernel(linker, design, "the command line");
    kernel->name = names.items[0];
    kernel->module = names.items[names.count - 1];
    kernel->home = link_locate(linker, design->archives, "./");
    kernel->attributes = "";
    kernel->protocol = link_protocol_named(linker, given->protocol, kernel->origin);
    uint32_t offset = WEFT_FIRST_ARGUMENT_OFFSET;
    for (size_t i = 0; i < given->argument_count; i++) {
        struct link_argument argument = declare_argument(linker, given->arguments[i], offset);
        *LINK_APPEND(linker, kernel->arguments) = argument;
        /* Vitis leaves a word free after each argument. */
        if (argument.space != LINK_STREAM)
            offset = argument.offset + (link_words_for_bytes(argument.bytes) + 1) * WEFT_WORD_BYTES;
    }
}

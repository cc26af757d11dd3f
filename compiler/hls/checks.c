/* Writes the assertions on memory accesses, and what they need to name a work-item. Only they read it, so
   synthesis drops it all. */
#include "compiler/hls/verilog.h"

#include <ctype.h>
#include <string.h>

enum {
    NAME_BYTES = 48 /* of name_t */
};

/* The buffers or arrays in one of which an access must be. The lists are Verilog, with the last first. */
struct extents {
    const char *what, *bounded; /* for the message; when they count */
    const char *names, *values;
    unsigned count;
};

const char *bundle_of(const struct pipeline *pipeline, const char *token) {
    /* In a single work-item's loops, tokens count iterations. */
    return pipeline->is_task ? "bundles - 1" : format_text("bundle_of[%s]", token);
}

static const char *name_literal(const char *name) {
    size_t length = strnlen(name, NAME_BYTES);
    while (length && (name[length] & 0xc0) == 0x80)
        length--;
    const char *text = "";
    for (const unsigned char *letter = (const unsigned char *)name; length--; letter++)
        text = format_text(isalnum(*letter) || strchr("_ ", *letter) ? "%s%c" : "%s\\%03o", text, *letter);
    return format_text("name_t'(\"%s\")", text);
}

static void add_extent(struct extents *extents, const char *name, const char *start, const char *bytes) {
    const char *names = name_literal(name), *values = format_text("%s, %s", start, bytes);
    extents->names = extents->count ? format_text("%s, %s", names, extents->names) : names;
    extents->values = extents->count ? format_text("%s, %s", values, extents->values) : values;
    extents->count++;
}

static struct extents argument_extents(const struct pipeline *pipeline, const struct memory *memory) {
    const struct weft_kernel_image *kernel = pipeline->kernel;
    bool is_global = memory->kind == MEMORY_GLOBAL, has_sizes = has_size_words(kernel);
    struct extents extents = {.what = is_global ? "its buffers" : "its local arguments",
                              .bounded = has_sizes ? format_text("registers[%u][0]", checking_word(kernel))
                                                   : "1'b0"};
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        const struct weft_argument *argument = &kernel->arguments[i];
        if (argument->kind == (is_global ? WEFT_ARGUMENT_BUFFER : WEFT_ARGUMENT_LOCAL))
            add_extent(&extents, argument->name,
                       is_global ? format_text("argument%u", i)
                                 : format_text("32'h%x + argument%u", memory->base, i),
                       has_sizes ? format_text("registers[%u]", size_word(kernel, i)) : "32'h0");
    }
    return extents;
}

static struct extents whole_memory(const struct memory *memory) {
    struct extents extents = {.what = memory->kind == MEMORY_LOCAL ? "a local array" : "a private array",
                              .bounded = memory->kind == MEMORY_GLOBAL ? "1'b0" : "1'b1"};
    add_extent(&extents, memory->name, format_text("32'h%x", memory->base),
               format_text("32'd%u", memory->declared_bytes));
    return extents;
}

/* Which of the kernel's buffers the access goes through; -1 if that may be several. */
static int origin_of(const struct weft_kernel_image *kernel, const struct access *access) {
    if (access->memory->kind != MEMORY_GLOBAL || __builtin_popcountll(access->buffers) != 1 ||
        access->buffers >> (ARGUMENT_BITS - 1))
        return -1;
    int earlier_buffers = 0;
    for (int i = 0; i < __builtin_ctzll(access->buffers); i++)
        earlier_buffers += kernel->arguments[i].kind == WEFT_ARGUMENT_BUFFER;
    return earlier_buffers;
}

static void declare_sites(struct module *module, const struct port *port) {
    struct weft_writer lines = {0}, origins = {0};
    EACH (struct node, node, port->accesses) {
        const char *separator = !node->access.index ? "" : node->access.index % 16 ? ", " : ",\n      ";
        append_text(&lines, "%s%u", separator, node->place.line);
        append_text(&origins, "%s%d", separator, origin_of(module->pipeline->kernel, &node->access));
    }
    declare(module, "localparam int %s_Lines[%zu] = '{%s};", port->name, port->accesses.count,
            (char *)lines.data);
    declare(module, "localparam int %s_Origins[%zu] = '{%s};", port->name, port->accesses.count,
            (char *)origins.data);
}

static void write_checker(struct module *module, const struct port *port, const char *role,
                          struct extents extents) {
    const char *name = port->name;
    put_part(&module->body, 2,
             "checker #(\n      .Lanes(Lanes), .Extents(%u), .Outside(%s), .Noun(%s),\n      .Names({%s})\n  "
             ") %s_%s;"
             "chooses_i(%s_chooses);line_i(%s_Lines[%s_choice]);origin_i(%s_Origins[%s_choice]);"
             "bundle_i(%s);accesses_i(%s_accesses);bounded_i(%s);extents_i({%s});range_i(range)",
             extents.count, name_literal(extents.what),
             name_literal(port->memory->kind == MEMORY_GLOBAL ? "a buffer" : "an array"), extents.names, name,
             role, name, name, name, name, name, bundle_of(module->pipeline, format_text("%s_token", name)),
             name, extents.bounded, extents.values);
}

/* Reads near a buffer are legal, and so are overruns among local arguments: only WEFT_CHECK reports those. */
static void check_port(struct module *module, const struct port *port) {
    const struct memory *memory = port->memory;
    struct extents arguments =
        memory->origin ? (struct extents){0} : argument_extents(module->pipeline, memory);
    if (memory->kind == MEMORY_GLOBAL && port->kind != PORT_READER &&
        has_size_words(module->pipeline->kernel))
        arguments.bounded = "1'b1";
    declare_sites(module, port);
    if (arguments.count)
        write_checker(module, port, "argument_checker", arguments);
    if (!arguments.count || memory->kind != MEMORY_GLOBAL)
        write_checker(module, port, "checker", whole_memory(memory));
}

void write_checks(struct module *module) {
    const struct pipeline *pipeline = module->pipeline;
    declare(module, "range_t range;\n  bundle_t bundles%s;", pipeline->is_task ? "" : ", bundle_of[Tokens]");
    append_text(
        &module->body,
        "\n  // Only assertions read what follows, up to the lanes.\n"
        "  assign range = {local_size, group_count, global_offset};\n"
        "  always_ff @(posedge ap_clk) bundles <= launch ? '0 : bundles + bundle_t'(dispatched_valid);\n");
    if (!pipeline->is_task)
        append_text(
            &module->body,
            "  always_ff @(posedge ap_clk) if (dispatched_valid) bundle_of[dispatched_token] <= bundles;\n");
    EACH (struct port, port, pipeline->ports)
        if (port->kind != PORT_DIVISION)
            check_port(module, port);
}

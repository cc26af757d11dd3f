/* Every name of the VHDL's is written as an escaped one, since it may be a keyword in Verilog. */
#include "linker/vhdl/shell.h"

#include "linker/verilog/tokens.h"

#include <stdlib.h>

/* What a parameter holds while its generic keeps its default. */
#define UNSET "weft:unset"
#define UNSET_REAL "-1e300"
#define SEPARATOR "<|>"
#define CHOICE "variant__"

struct vhdl_shell *vhdl_make_shell(struct vhdl_scope scope, const struct vhdl_unit *entity,
                                   const char *name) {
    struct linker *linker = scope.linker;
    struct vhdl_shell *shell = link_allocate(linker, sizeof *shell);
    *shell = (struct vhdl_shell){.name = name,
                                 .entity = entity,
                                 .files = vhdl_files_for(scope, entity),
                                 .generics = vhdl_members_of(linker, entity, "generic"),
                                 .ports = vhdl_members_of(linker, entity, "port")};
    shell->kinds = link_allocate(linker, (shell->generics.count + 1) * sizeof *shell->kinds);
    for (size_t i = 0; i < shell->generics.count; i++)
        shell->kinds[i] = vhdl_kind_of(shell->files, entity->file, shell->generics.items[i].type);
    return shell;
}

static void write_test(struct linker *linker, struct weft_writer *out, const char *name,
                       enum vhdl_type_kind kind, struct vhdl_value value) {
    size_t length = value.text ? strlen(value.text) : 0;
    if (kind == VHDL_REAL)
        weft_print(out, " && \\%s == %s", name, value.text ? value.text : UNSET_REAL);
    else if (kind == VHDL_STRING || !value.text)
        weft_print(out, " && \\%s == %s", name, link_verilog_string(linker, value.text ? value.text : UNSET));
    else
        weft_print(out, " && $bits(\\%s ) == %zu && \\%s == %zu'b%s && (\\%s < 0) == %d", name, length, name,
                   length, value.text, name, value.is_negative);
}

static void write_choice(struct linker *linker, struct weft_writer *out, const struct vhdl_shell *shell) {
    weft_print(out, "  localparam integer " CHOICE " =\n");
    for (size_t i = 0; i < shell->variants.count; i++) {
        weft_print(out, "    1");
        for (size_t j = 0; j < shell->generics.count; j++)
            write_test(linker, out, shell->generics.items[j].name, shell->kinds[j],
                       shell->variants.items[i].values[j]);
        weft_print(out, " ? %zu :\n", i);
    }
    weft_print(out, "    -1;\n");
}

static void write_request(struct weft_writer *out, const struct vhdl_shell *shell) {
    weft_print(out, "begin : none\n    $error(\"" VHDL_REQUEST_MARK "%s" SEPARATOR, shell->name);
    for (size_t i = 0; i < shell->generics.count; i++)
        weft_print(out, "%s" SEPARATOR,
                   shell->kinds[i] == VHDL_REAL     ? "%.17e"
                   : shell->kinds[i] == VHDL_STRING ? "%0s"
                                                    : "%0d%b");
    weft_print(out, "\"");
    for (size_t i = 0; i < shell->generics.count; i++) {
        if (shell->kinds[i] != VHDL_REAL && shell->kinds[i] != VHDL_STRING)
            weft_print(out, ", \\%s == \"" UNSET "\" ? 2 : \\%s < 0", shell->generics.items[i].name,
                       shell->generics.items[i].name);
        weft_print(out, ", \\%s ", shell->generics.items[i].name);
    }
    weft_print(out, ");\n  end\n");
}

static vhdl_ports ports_of_variant(const struct vhdl_shell *shell, size_t index) {
    return shell->variants.items[index].modules.items[0]->ports;
}

/* A netlist has a port for each field of a record. */
static vhdl_ports ports_of(struct linker *linker, const struct vhdl_shell *shell) {
    vhdl_ports ports = {0};
    if (shell->variants.count)
        return ports_of_variant(shell, 0);
    WEFT_EACH(port, shell->ports)
        *LINK_APPEND(linker, ports) = (struct vhdl_port){.name = port->name, .is_output = port->is_output};
    return ports;
}

static void write_port(struct weft_writer *out, const struct vhdl_shell *shell, const struct vhdl_port *port,
                       size_t index) {
    weft_print(out, "  %s [", port->is_inout ? "inout" : port->is_output ? "output" : "input");
    for (size_t i = 0; i < shell->variants.count; i++) {
        uint32_t bits = ports_of_variant(shell, i).items[index].bits;
        weft_print(out, CHOICE " == %zu ? %u : ", i, bits ? bits - 1 : 0);
    }
    weft_print(out, "0 : 0] \\%s ;\n", port->name);
}

static void write_instance(struct weft_writer *out, const char *module, vhdl_ports ports) {
    size_t count = 0;
    weft_print(out, "begin : vhdl\n    %s top (", module);
    WEFT_EACH(port, ports)
        if (port->bits)
            weft_print(out, "%s.%s" VHDL_NAME_SUFFIX "(\\%s )", count++ ? ", " : "", port->name, port->name);
    weft_print(out, ");\n");
    WEFT_EACH(port, ports)
        if (!port->bits && port->is_output)
            weft_print(out, "    assign \\%s = 1'b0;\n", port->name);
    weft_print(out, "  end else ");
}

const char *vhdl_write_shell(struct linker *linker, const struct vhdl_shell *shell,
                             struct vhdl_surroundings surroundings) {
    struct weft_writer *out = link_buffer(linker), *netlists = link_buffer(linker);
    vhdl_ports ports = ports_of(linker, shell);
    weft_print(out, "\n" LINK_LINE_MARK "1 \"" LINK_KIT "/vhdl/%s\" 0\nmodule %s (", shell->name,
               shell->name);
    WEFT_EACH(port, ports)
        weft_print(out, "%s\\%s ", port > ports.items ? ", " : "", port->name);
    weft_print(out, ");\n");
    for (size_t i = 0; i < shell->generics.count; i++)
        weft_print(out,
                   shell->kinds[i] == VHDL_REAL ? "  parameter real \\%s = " UNSET_REAL ";\n"
                                                : "  parameter \\%s = \"" UNSET "\";\n",
                   shell->generics.items[i].name);
    write_choice(linker, out, shell);
    for (size_t i = 0; i < ports.count; i++)
        write_port(out, shell, &ports.items[i], i);
    weft_print(out, "  ");
    for (size_t i = 0; i < shell->variants.count; i++) {
        surroundings.top_name = link_format(linker, "%s_vhdl%zu", shell->name, i);
        weft_print(out, "if (" CHOICE " == %zu) ", i);
        write_instance(out, surroundings.top_name, ports_of_variant(shell, i));
        weft_print(netlists, "%s",
                   vhdl_write_verilog(linker, shell->variants.items[i].modules, &surroundings));
    }
    weft_print(out, "if (1) ");
    write_request(out, shell);
    weft_print(out, "endmodule\n%s", link_text(linker, netlists));
    return link_text(linker, out);
}

/* Bits follow a digit, which is 1 for a negative number and 2 for none. */
static struct vhdl_value read_value(enum vhdl_type_kind kind, const char *text) {
    if (kind == VHDL_REAL)
        return (struct vhdl_value){.text = strtod(text, NULL) > strtod(UNSET_REAL, NULL) ? text : NULL};
    if (kind == VHDL_STRING)
        return (struct vhdl_value){.text = strcmp(text, UNSET) != 0 ? text : NULL};
    return (struct vhdl_value){*text == '0' || *text == '1' ? text + 1 : NULL, *text == '1'};
}

bool vhdl_add_variant(struct vhdl_scope scope, struct vhdl_shell *shell, const char *request) {
    struct linker *linker = scope.linker;
    WEFT_EACH(variant, shell->variants)
        if (!strcmp(variant->request, request))
            return false;
    struct vhdl_value *values = link_allocate(linker, (shell->generics.count + 1) * sizeof *values);
    const char *end = strstr(request, SEPARATOR);
    for (size_t i = 0; i < shell->generics.count; i++) {
        const char *start = end ? end + strlen(SEPARATOR) : "";
        if (!(end = strstr(start, SEPARATOR)))
            link_fail(linker, "the generic %s of %s has a value of several lines",
                      shell->generics.items[i].name, shell->name);
        values[i] = read_value(shell->kinds[i], link_format(linker, "%.*s", (int)(end - start), start));
    }
    link_strings staged = vhdl_stage(scope, shell->entity, shell->files, shell->generics, values);
    struct vhdl_variant variant = {request, values,
                                   vhdl_synthesize(linker, shell->name, shell->files, staged)};
    vhdl_repair(linker, variant.modules, shell->files, shell->entity);
    *LINK_APPEND(linker, shell->variants) = variant;
    assert(ports_of_variant(shell, 0).count == variant.modules.items[0]->ports.count);
    return true;
}

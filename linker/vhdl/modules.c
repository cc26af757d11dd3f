/* Writes a netlist's modules, with their ports and their instances. */
#include "linker/vhdl/writer.h"

#include <stdlib.h>

enum {
    HASH_DIGITS = 40,
};

/* GHDL ends a name with a hash of the generics, which may hold temporary paths. */
static const char *module_name(const struct vhdl_writer *writer, const struct vhdl_module *module) {
    const char *top = writer->surroundings->top_name, *last = strrchr(module->name, '_');
    bool has_hash = last && strlen(last + 1) == HASH_DIGITS;
    int length = (int)(has_hash ? (size_t)(last - module->name) : strlen(module->name));
    return module->number
               ? link_format(writer->linker, "%s_%zu_%.*s", top, module->number, length, module->name)
               : top;
}

/* GHDL gives every value as bits. */
static const char *next_passed_value(struct vhdl_writer *writer, const struct vhdl_gate *gate,
                                     const char *type) {
    link_strings values = writer->module->passed_values;
    if (writer->values_passed == values.count)
        vhdl_refuse(writer, gate, "GHDL did not give the values of this instance's generics");
    const char *value = values.items[writer->values_passed++], *digits = strstr(value, "'b");
    if (!digits || !(strstr(type, "real") || strstr(type, "integer")))
        return value;
    uint64_t bits = strtoull(digits + 2, NULL, 2);
    if (strstr(type, "integer"))
        return link_format(writer->linker, "%d", (int32_t)bits);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return link_format(writer->linker, "%.17e", real);
}

static const char *foreign_name(const struct vhdl_writer *writer, const struct vhdl_module *module,
                                const char *name) {
    return link_format(writer->linker, "\\%s ",
                       writer->surroundings->spelling(writer->surroundings->context, module->name, name));
}

static void write_instance(struct vhdl_writer *writer, const struct vhdl_gate *gate) {
    const struct vhdl_module *module = gate->module;
    const struct vhdl_surroundings *surroundings = writer->surroundings;
    struct weft_writer *out = writer->body;
    bool is_verilog = !module->gates.count;
    vhdl_begin_line(writer, out, gate);
    weft_print(out, "%s ",
               is_verilog ? surroundings->spelling(surroundings->context, module->name, NULL)
                          : module_name(writer, module));
    for (size_t i = 0; is_verilog && i < module->parameters.count; i++) {
        struct vhdl_parameter parameter = module->parameters.items[i];
        weft_print(out, "%s.%s(%s)%s", i ? "" : "#(", foreign_name(writer, module, parameter.name),
                   next_passed_value(writer, gate, parameter.type),
                   i + 1 < module->parameters.count ? ", " : ") ");
    }
    weft_print(out, "%s (", vhdl_unique_name(writer, gate->name));
    size_t inputs = 0, outputs = 0, count = 0;
    WEFT_EACH(port, module->ports) {
        struct vhdl_net *net =
            port->is_output ? gate->outputs.items[outputs++] : gate->inputs.items[inputs++];
        if (net ? net->bits : port->bits)
            weft_print(out, "%s.%s%s(%s)", count++ ? ", " : "",
                       is_verilog ? foreign_name(writer, module, port->name) : port->name,
                       is_verilog ? "" : VHDL_NAME_SUFFIX, vhdl_operand(writer, net));
    }
    weft_print(out, ");\n");
}

/* An instance that is joined to an inout port must see what drives that from outside. */
static void name_inout(struct vhdl_net *net, const char *name) {
    struct vhdl_net *driven = net->driver->inputs.items[0];
    net->name = name;
    if (driven && driven->driver->module)
        driven->name = name;
}

static void write_ports(struct vhdl_writer *writer, struct weft_writer *out) {
    const struct vhdl_gate *self = writer->module->gates.items[0];
    size_t inputs = 0, outputs = 0, count = 0;
    WEFT_EACH(port, writer->module->ports) {
        struct vhdl_net *net =
            port->is_output ? self->inputs.items[outputs++] : self->outputs.items[inputs++];
        if (!port->bits)
            continue;
        const char *name = vhdl_unique_name(writer, port->name);
        weft_print(out, "%s%s [%u:0] %s", count++ ? ", " : "",
                   port->is_inout    ? "inout"
                   : port->is_output ? "output"
                                     : "input",
                   port->bits - 1, name);
        if (port->is_inout)
            name_inout(net, name);
        else if (!port->is_output)
            net->name = name;
    }
}

static void drive_outputs(struct vhdl_writer *writer) {
    struct vhdl_net **next = writer->module->gates.items[0]->inputs.items;
    WEFT_EACH(port, writer->module->ports) {
        if (port->is_output && port->bits && !port->is_inout)
            weft_print(writer->body, "  assign %s" VHDL_NAME_SUFFIX " = %s;\n", port->name,
                       vhdl_operand(writer, *next));
        next += port->is_output;
    }
}

static void write_module(struct vhdl_writer *writer, struct weft_writer *out) {
    const struct vhdl_module *module = writer->module;
    WEFT_EACH(gate, module->gates)
        writer->has_floating_nets |= vhdl_gate_is(*gate, "$inout $iinout $tri");
    /* The top module alone has no place of its own. */
    for (size_t i = module->gates.count; i--;)
        writer->placed = module->gates.items[i]->file ? module->gates.items[i] : writer->placed;
    vhdl_begin_line(writer, out, module->gates.items[0]);
    weft_print(out, "module %s (", module_name(writer, module));
    write_ports(writer, out);
    for (size_t i = 1; i < module->gates.count; i++) {
        struct vhdl_gate *gate = module->gates.items[i];
        if (gate->module)
            write_instance(writer, gate);
        else if (vhdl_gate_is(gate, "$memory $memory_init"))
            vhdl_write_memory(writer, gate);
        else if (!link_starts_with(gate->kind, "$mem_"))
            vhdl_write_gate(writer, gate);
    }
    drive_outputs(writer);
    /* The statements are GHDL's, so their counts would say nothing of the VHDL's. */
    weft_print(out, ");\n%s  /*verilator coverage_off*/\n%s%s  /*verilator coverage_on*/\nendmodule\n",
               link_text(writer->linker, writer->signals), link_text(writer->linker, writer->nets),
               link_text(writer->linker, writer->body));
}

const char *vhdl_write_verilog(struct linker *linker, vhdl_modules modules,
                               const struct vhdl_surroundings *surroundings) {
    struct weft_writer *out = link_buffer(linker);
    WEFT_EACH(module, modules) {
        if (!(*module)->gates.count)
            continue;
        WEFT_EACH(gate, (*module)->gates)
            WEFT_EACH(net, (*gate)->outputs)
                (*net)->name = NULL;
        WEFT_EACH(gate, (*module)->gates)
            (*gate)->is_written = false;
        struct vhdl_writer writer = {.linker = linker,
                                     .surroundings = surroundings,
                                     .module = *module,
                                     .signals = link_buffer(linker),
                                     .nets = link_buffer(linker),
                                     .body = link_buffer(linker)};
        write_module(&writer, out);
    }
    return link_text(linker, out);
}

/* GHDL 2.0's Verilog loses the default of every case, the signs of divisions and shifts, and more. Its dump
   of the same netlist is whole, so that is read here. */
#include "linker/vhdl/netlist.h"

#include <ctype.h>
#include <stdlib.h>

#define NET_MARK "{n"

struct reader {
    struct linker *linker;
    vhdl_modules modules;
    struct vhdl_module *module;
    struct vhdl_gate *gate;
    struct link_table nets; /* by their numbers */
    size_t name_length;     /* of the gate, as the dump has it */
    const char *file;
    unsigned line;
};

/* \g.%1.\v becomes g_1_v. */
static const char *plain_name(struct linker *linker, const char *start, const char *end) {
    char *name = link_allocate(linker, (size_t)(end - start) + 2), *next = name;
    for (; start < end; start++)
        if (*start != '\\' && *start != '%')
            *next++ = isalnum((unsigned char)*start) ? *start : '_';
    return name;
}

/* A net is written as NAME{nNUMBERwBITS}. */
static struct vhdl_net *net_at(struct reader *reader, const char *mark) {
    const char *digits = mark + strlen(NET_MARK);
    struct link_name number = {digits, strspn(digits, "0123456789")};
    struct vhdl_net *net = link_lookup(&reader->nets, number);
    if (!net) {
        net = link_allocate(reader->linker, sizeof *net);
        net->bits = (uint32_t)strtoul(digits + number.length + 1, NULL, 10);
        link_insert(reader->linker, &reader->nets, number, net);
    }
    return net;
}

static const char *find_in(struct link_name line, const char *from, const char *wanted) {
    return memmem(from, (size_t)(line.start + line.length - from), wanted, strlen(wanted));
}

/* NAME, NAME[HIGH:0], or NAME[?] if it has no bits. */
static void read_port(struct reader *reader, struct link_name rest, bool is_output) {
    const char *end = rest.start + rest.length - 1, *range = memrchr(rest.start, '[', rest.length);
    uint32_t bits = !range ? 1 : range[1] == '?' ? 0 : (uint32_t)strtoul(range + 1, NULL, 10) + 1;
    *LINK_APPEND(reader->linker, reader->module->ports) =
        (struct vhdl_port){.name = plain_name(reader->linker, rest.start, range ? range : end),
                           .bits = bits,
                           .is_output = is_output};
}

/* NAME{iNUMBER}: KIND */
static void read_gate(struct reader *reader, struct link_name rest) {
    struct linker *linker = reader->linker;
    const char *number = find_in(rest, rest.start, "{i"), *end = rest.start + rest.length;
    const char *kind = number ? find_in(rest, number, "}: ") : NULL;
    if (!kind)
        link_fail(linker, "cannot read this in GHDL's netlist: %.*s", LINK_SHOW(rest));
    kind += strlen("}: ");
    struct vhdl_gate *gate = reader->gate = link_allocate(linker, sizeof *gate);
    reader->name_length = (size_t)(number - rest.start);
    gate->name = plain_name(linker, rest.start, number);
    gate->kind =
        *kind == '$' ? link_format(linker, "%.*s", (int)(end - kind), kind) : plain_name(linker, kind, end);
    gate->file = reader->file;
    gate->line = reader->line;
    reader->file = NULL;
    *LINK_APPEND(linker, reader->module->gates) = gate;
}

/* FILE:LINE:COLUMN */
static void read_place(struct reader *reader, struct link_name rest) {
    const char *column = memrchr(rest.start, ':', rest.length);
    const char *line = column ? memrchr(rest.start, ':', (size_t)(column - rest.start)) : NULL;
    if (line) {
        reader->file = link_format(reader->linker, "%.*s", (int)(line - rest.start), rest.start);
        reader->line = (unsigned)strtoul(line + 1, NULL, 10);
    }
}

static void note_pin(struct reader *reader, const char *name) {
    if (*reader->gate->kind != '$')
        *LINK_APPEND(reader->linker, reader->gate->pins) =
            plain_name(reader->linker, name, name + strcspn(name, "={\n"));
}

static void read_parameters(struct reader *reader, struct link_name rest) {
    for (const char *next = rest.start, *end = next + rest.length; next < end; next++) {
        size_t length = strcspn(next, " \n");
        const char *equals = memchr(next, '=', length);
        *LINK_APPEND(reader->linker, reader->gate->parameters) =
            (uint32_t)strtoul(equals ? equals + 1 : next, NULL, 10);
        note_pin(reader, next);
        next += length;
    }
}

static bool take_prefix(struct link_name *line, const char *prefix) {
    size_t length = strlen(prefix);
    if (!link_starts_with(line->start, prefix))
        return false;
    *line = (struct link_name){line->start + length, line->length - length};
    return true;
}

static void read_line_of_gate(struct reader *reader, struct link_name line) {
    if (take_prefix(&line, "      parameters ")) {
        read_parameters(reader, line);
    } else if (take_prefix(&line, "      input ")) {
        const char *mark = find_in(line, line.start, NET_MARK);
        struct vhdl_net *net = mark ? net_at(reader, mark) : NULL;
        *LINK_APPEND(reader->linker, reader->gate->inputs) = net;
        note_pin(reader, line.start + reader->name_length + 1);
    } else if (take_prefix(&line, "      outputs ")) {
        for (const char *next = line.start, *mark; (mark = find_in(line, next, NET_MARK));
             next = mark + strcspn(mark, " \n")) {
            note_pin(reader, next + (*next == ' ') + reader->name_length + 1);
            struct vhdl_net *net = net_at(reader, mark);
            net->driver = reader->gate;
            *LINK_APPEND(reader->linker, reader->gate->outputs) = net;
        }
    }
}

static void read_line_of_module(struct reader *reader, struct link_name line) {
    struct linker *linker = reader->linker;
    if (take_prefix(&line, "    input ")) {
        read_port(reader, line, false);
    } else if (take_prefix(&line, "    output ")) {
        read_port(reader, line, true);
    } else if (take_prefix(&line, "    parameter ")) {
        const char *colon = line.start + strcspn(line.start, ":\n");
        *LINK_APPEND(linker, reader->module->parameters) =
            (struct vhdl_parameter){plain_name(linker, line.start, colon),
                                    link_format(linker, "%.*s", (int)strcspn(colon, "\n"), colon)};
    } else if (take_prefix(&line, "    # ")) {
        read_place(reader, line);
    } else if (take_prefix(&line, "    instance ")) {
        read_gate(reader, line);
    } else if (reader->gate) {
        read_line_of_gate(reader, line);
    }
}

/* Each instance of an unbound component has a module of its own, under the component's name. */
static bool fits(const struct vhdl_module *module, const struct vhdl_gate *gate) {
    const char **pin = gate->pins.items;
    if (gate->pins.count != module->parameters.count + module->ports.count)
        return false;
    WEFT_EACH(parameter, module->parameters)
        if (strcmp(parameter->name, *pin++) != 0)
            return false;
    for (int outputs = 0; outputs < 2; outputs++)
        WEFT_EACH(port, module->ports)
            if (port->is_output == outputs && strcmp(port->name, *pin++) != 0)
                return false;
    return true;
}

static void bind_instances(struct linker *linker, vhdl_modules modules, struct vhdl_module *parent) {
    for (size_t i = 1; i < parent->gates.count; i++) {
        struct vhdl_gate *gate = parent->gates.items[i];
        if (*gate->kind == '$')
            continue;
        WEFT_EACH(module, modules)
            if (!gate->module && *module != parent && !strcmp((*module)->name, gate->kind) &&
                fits(*module, gate))
                gate->module = *module;
        if (!gate->module)
            link_fail(linker, "GHDL's netlist lacks the module %s", gate->kind);
    }
}

static void find_inout_ports(struct vhdl_module *module) {
    size_t index = 0;
    WEFT_EACH(port, module->ports) {
        const struct vhdl_net *net = port->is_output ? module->gates.items[0]->inputs.items[index++] : NULL;
        port->is_inout = net && net->driver && vhdl_gate_is(net->driver, "$inout $iinout");
    }
}

vhdl_modules vhdl_read_netlist(struct linker *linker, const char *dump) {
    struct reader reader = {.linker = linker};
    for (struct link_name line; link_next_line(&dump, &line);) {
        if (take_prefix(&line, "  module {")) {
            const char *name = line.start + strcspn(line.start, " \n") + 1;
            reader.gate = NULL;
            reader.module = *name == '$' ? NULL : link_allocate(linker, sizeof *reader.module);
            if (!reader.module)
                continue;
            reader.module->name = plain_name(linker, name, line.start + line.length);
            reader.module->number = reader.modules.count;
            *LINK_APPEND(linker, reader.modules) = reader.module;
        } else if (!link_starts_with(line.start, "    ")) {
            reader.module = NULL;
        } else if (reader.module) {
            read_line_of_module(&reader, line);
        }
    }
    if (!reader.modules.count || !reader.modules.items[0]->gates.count)
        link_fail(linker, "cannot read GHDL's netlist; Weft knows that of GHDL 2.0");
    WEFT_EACH(module, reader.modules) {
        bind_instances(linker, reader.modules, *module);
        if ((*module)->gates.count)
            find_inout_ports(*module);
    }
    return reader.modules;
}

bool vhdl_passes_parameters(vhdl_modules modules) {
    WEFT_EACH(module, modules)
        if ((*module)->parameters.count && !(*module)->gates.count)
            return true;
    return false;
}

void vhdl_read_passed_values(struct linker *linker, vhdl_modules modules, const char *verilog) {
    struct vhdl_module *parent = NULL;
    bool is_in_list = false;
    for (struct link_name line; link_next_line(&verilog, &line);) {
        const char *end = line.start + line.length;
        if (take_prefix(&line, "module ")) {
            parent = NULL;
            WEFT_EACH(module, modules)
                if ((*module)->gates.count && link_same_names(link_name_of((*module)->name), line))
                    parent = *module;
        } else if (is_in_list && parent && take_prefix(&line, "    .")) {
            /* .NAME(VALUE), or .NAME(VALUE)) */
            const char *value = line.start + strcspn(line.start, "(\n") + 1;
            *LINK_APPEND(linker, parent->passed_values) =
                link_format(linker, "%.*s", (int)(end - 2 - value), value);
        } else {
            is_in_list = line.length > 2 && link_starts_with(end - 2, "#(");
        }
    }
}

/* Each word of the value may be followed by one that marks its z and x. */
static char *digits_of_words(struct linker *linker, const struct vhdl_gate *gate, uint32_t bits) {
    bool has_marks = vhdl_gate_is(gate, "$const_UL32 $const_log");
    size_t step = has_marks ? 2 : 1, count = gate->parameters.count;
    const uint32_t *words = gate->parameters.items;
    bool is_negative = vhdl_gate_is(gate, "$const_SB32") && count && words[0] >> 31;
    char *digits = link_allocate(linker, (size_t)bits + 1);
    for (uint32_t bit = 0; bit < bits; bit++) {
        size_t word = bit / 32 * step;
        unsigned value = word < count ? words[word] >> bit % 32 & 1 : is_negative;
        unsigned mark = has_marks && word + 1 < count ? words[word + 1] >> bit % 32 & 1 : 0;
        digits[bits - 1 - bit] = "01zx"[2 * mark + value];
    }
    return digits;
}

/* NOLINTBEGIN(misc-no-recursion): each net is entered once */
static const char *evaluate(struct linker *linker, const struct vhdl_gate *gate, uint32_t bits) {
    if (vhdl_gate_is(gate, "$const_X $const_Z"))
        return memset(link_allocate(linker, (size_t)bits + 1), vhdl_gate_is(gate, "$const_X") ? 'x' : 'z',
                      bits);
    if (link_starts_with(gate->kind, "$const_"))
        return digits_of_words(linker, gate, bits);
    if (!vhdl_gate_is(gate, "$extract $concat2 $concat3 $concat4 $concatn"))
        return NULL;
    WEFT_EACH(input, gate->inputs)
        if (!*input || !vhdl_constant(linker, *input))
            return NULL;
    char *digits = link_allocate(linker, (size_t)bits + 1), *next = digits;
    if (vhdl_gate_is(gate, "$extract")) {
        const struct vhdl_net *whole = gate->inputs.items[0];
        return memcpy(digits, whole->constant + whole->bits - gate->parameters.items[0] - bits, bits);
    }
    WEFT_EACH(input, gate->inputs)
        next = mempcpy(next, (*input)->constant, (*input)->bits);
    return digits;
}

const char *vhdl_constant(struct linker *linker, struct vhdl_net *net) {
    if (!net->is_evaluated) {
        net->is_evaluated = true;
        net->constant = !net->bits ? "" : net->driver ? evaluate(linker, net->driver, net->bits) : NULL;
    }
    return net->constant;
}
/* NOLINTEND(misc-no-recursion) */

struct vhdl_net *vhdl_constant_net(struct linker *linker, const char *digits) {
    struct vhdl_gate *driver = link_allocate(linker, sizeof *driver);
    driver->kind = "$const_log";
    struct vhdl_net *net = link_allocate(linker, sizeof *net);
    *net = (struct vhdl_net){
        .driver = driver, .bits = (uint32_t)strlen(digits), .constant = digits, .is_evaluated = true};
    return net;
}

/* Where all that a clocked process does to a vector is to write it at an index, GHDL 2.0 makes no register.
   The write is then enabled by the clock's edge itself. A form that is not mended here is refused later. */
#include "linker/vhdl/netlist.h"

#include <ctype.h>

/* The inputs of $mux2 and of $dyn_insert_en. */
enum {
    SELECT,
    IF_CLEAR,
    IF_SET,
    OLD_VALUE = 0,
    ENABLE = 3,
};

#define SIGNAL_GATES "$signal $isignal"

/* NOLINTNEXTLINE(misc-no-recursion): it follows the conditions around one assignment */
static struct vhdl_net **edge_in(struct vhdl_net **condition) {
    const struct vhdl_gate *gate = (*condition)->driver;
    if (!vhdl_gate_is(gate, "$and"))
        return vhdl_gate_is(gate, "$posedge $negedge") ? condition : NULL;
    struct vhdl_net **edge = edge_in(&gate->inputs.items[0]);
    return edge ? edge : edge_in(&gate->inputs.items[1]);
}

static struct vhdl_net *add_gate(struct linker *linker, struct vhdl_module *module, struct vhdl_gate gate,
                                 uint32_t bits) {
    struct vhdl_gate *added = *LINK_APPEND(linker, module->gates) = link_allocate(linker, sizeof *added);
    struct vhdl_net *net = link_allocate(linker, sizeof *net);
    *added = gate;
    *net = (struct vhdl_net){.driver = added, .bits = bits};
    return *LINK_APPEND(linker, added->outputs) = net;
}

/* The same condition at the moment of the edge. Its gates may serve others, so they are copied. */
/* NOLINTNEXTLINE(misc-no-recursion): as edge_in */
static struct vhdl_net *at_edge(struct linker *linker, struct vhdl_module *module,
                                struct vhdl_net *condition) {
    if (!edge_in(&condition))
        return condition;
    if (!vhdl_gate_is(condition->driver, "$and"))
        return vhdl_constant_net(linker, "1");
    struct vhdl_gate both = {.kind = "$and"};
    WEFT_EACH(input, condition->driver->inputs) {
        struct vhdl_net *term = at_edge(linker, module, *input);
        *LINK_APPEND(linker, both.inputs) = term;
    }
    return add_gate(linker, module, both, 1);
}

/* The one gate that reads the net; NULL if there are more. */
static struct vhdl_gate *only_reader(const struct vhdl_module *module, const struct vhdl_net *net) {
    struct vhdl_gate *reader = NULL;
    WEFT_EACH(gate, module->gates) {
        WEFT_EACH(input, (*gate)->inputs) {
            if (*input == net && reader)
                return NULL;
            reader = *input == net ? *gate : reader;
        }
    }
    return reader;
}

/* NULL if it has none. */
static struct vhdl_net *first_value(struct linker *linker, const struct vhdl_net *held) {
    const struct vhdl_gate *part = vhdl_gate_is(held->driver, "$extract") ? held->driver : NULL;
    const struct vhdl_gate *signal = part ? part->inputs.items[0]->driver : held->driver;
    const char *digits =
        vhdl_gate_is(signal, "$isignal") ? vhdl_constant(linker, signal->inputs.items[1]) : NULL;
    if (!digits)
        return NULL;
    digits += strlen(digits) - held->bits - (part ? part->parameters.items[0] : 0);
    return vhdl_constant_net(linker, link_format(linker, "%.*s", (int)held->bits, digits));
}

static void restore(struct linker *linker, struct vhdl_module *module, struct vhdl_gate *write,
                    struct vhdl_net *edge) {
    struct vhdl_net *written = write->outputs.items[0], *held = write->inputs.items[OLD_VALUE];
    struct vhdl_gate *signal =
        vhdl_gate_is(held->driver, "$extract") ? held->driver->inputs.items[0]->driver : held->driver;
    struct vhdl_gate *reader = only_reader(module, written);
    /* A variable's name starts with its process's number, and what else reads it sees the new value. */
    bool is_variable = vhdl_gate_is(signal, SIGNAL_GATES) && isdigit((unsigned char)*signal->name);
    bool is_reset = reader && !is_variable && held != written && vhdl_gate_is(reader, "$mux2") &&
                    reader->inputs.items[IF_CLEAR] == written;
    bool feeds_signal =
        vhdl_gate_is(signal, SIGNAL_GATES) &&
        (signal->inputs.items[0] == written ||
         (reader && link_starts_with(reader->kind, "$concat") && signal->inputs.items[0]->driver == reader));
    if (!is_reset && !feeds_signal && held != written)
        return;
    write->inputs.items[ENABLE] = at_edge(linker, module, write->inputs.items[ENABLE]);
    struct vhdl_net *first = first_value(linker, held),
                    *replaced = is_reset ? reader->outputs.items[0] : written;
    struct vhdl_gate flop = {.kind = is_reset ? (first ? "$iadff" : "$adff") : (first ? "$idff" : "$dff"),
                             .file = write->file,
                             .line = write->line};
    struct vhdl_net *inputs[] = {edge, written, is_reset ? reader->inputs.items[SELECT] : NULL,
                                 is_reset ? reader->inputs.items[IF_SET] : NULL, first};
    for (size_t i = 0; i < WEFT_COUNT(inputs); i++)
        if (inputs[i])
            *LINK_APPEND(linker, flop.inputs) = inputs[i];
    struct vhdl_net *stored = add_gate(linker, module, flop, written->bits);
    WEFT_EACH(gate, module->gates)
        WEFT_EACH(input, (*gate)->inputs)
            if (*input == replaced && *gate != stored->driver &&
                (!is_variable || *gate == signal ||
                 (*gate == reader && reader == signal->inputs.items[0]->driver)))
                *input = stored;
}

void vhdl_restore_registers(struct linker *linker, struct vhdl_module *module) {
    for (size_t i = 0; i < module->gates.count; i++) {
        struct vhdl_gate *gate = module->gates.items[i];
        struct vhdl_net **edge =
            vhdl_gate_is(gate, "$dyn_insert_en") ? edge_in(&gate->inputs.items[ENABLE]) : NULL;
        if (edge)
            restore(linker, module, gate, *edge);
    }
    /* A condition that has been copied may be left with no reader. */
    WEFT_EACH(gate, module->gates)
        if (vhdl_gate_is(*gate, "$and") && edge_in(&(*gate)->outputs.items[0]))
            (*gate)->is_timed = true;
}

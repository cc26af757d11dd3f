/* Names and declares the nets of a module, each as it is first used. */
#include "linker/verilog/tokens.h"
#include "linker/vhdl/writer.h"

#include <ctype.h>
#include <sys/param.h>

#define NAMED_GATES "$signal $isignal"
#define PROCEDURAL_GATES "$dff $idff $adff $iadff $dlatch $pmux $dyn_insert $dyn_insert_en $mem_rd_sync"

enum {
    INDEX_BITS = 32,
    LONGEST_LITERAL = 2048, /* in bits; Verilator has a limit */
};

void vhdl_begin_line(struct vhdl_writer *writer, struct weft_writer *out, const struct vhdl_gate *gate) {
    if (gate->file)
        writer->placed = gate;
    if (writer->placed)
        weft_print(out, LINK_LINE_MARK "%u \"%s\" 0\n", writer->placed->line, writer->placed->file);
    weft_print(out, "  ");
}

void vhdl_refuse(const struct vhdl_writer *writer, const struct vhdl_gate *gate, const char *what) {
    const struct vhdl_gate *placed = gate->file ? gate : writer->placed;
    link_fail(writer->linker, "%s:%u: %s", placed ? placed->file : writer->module->name,
              placed ? placed->line : 0, what);
}

const char *vhdl_unique_name(struct vhdl_writer *writer, const char *wanted) {
    const char *name = link_format(writer->linker, "%s%s" VHDL_NAME_SUFFIX,
                                   isdigit((unsigned char)*wanted) ? "n" : "", wanted);
    if (!link_set_add(writer->linker, &writer->names, link_name_of(name))) {
        name = link_format(writer->linker, "%s_%zu", name, writer->names.count);
        link_set_add(writer->linker, &writer->names, link_name_of(name));
    }
    return name;
}

/* What is undefined is 0, so that a card does as the simulator does. */
const char *vhdl_literal(const struct vhdl_writer *writer, const char *digits, size_t count) {
    struct weft_writer *out = link_buffer(writer->linker);
    weft_print(out, "%s", !count ? "1'b0" : count > LONGEST_LITERAL ? "{" : "");
    for (size_t first = 0; first < count; first += LONGEST_LITERAL) {
        size_t length = MIN(count - first, LONGEST_LITERAL);
        char part[LONGEST_LITERAL + 1] = "";
        for (size_t i = 0; i < length; i++) {
            char digit = digits[first + i];
            part[i] = digit == '1' || (digit == 'z' && writer->has_floating_nets) ? digit : '0';
        }
        weft_print(out, "%s%zu'b%s", first ? ",\n" : "", length, part);
    }
    weft_print(out, "%s", count > LONGEST_LITERAL ? "}" : "");
    return link_text(writer->linker, out);
}

const char *vhdl_name_of(struct vhdl_writer *writer, struct vhdl_net *net) {
    struct linker *linker = writer->linker;
    if (net->name)
        return net->name;
    const struct vhdl_gate *gate = net->driver;
    assert(gate);
    if (gate->is_timed || vhdl_gate_is(gate, "$posedge $negedge"))
        vhdl_refuse(writer, gate, "GHDL found no register for this clock edge; write it in a usual form");
    bool is_named = vhdl_gate_is(gate, NAMED_GATES);
    /* Verilator counts no toggles of a name that starts with an underscore. */
    net->name =
        is_named ? vhdl_unique_name(writer, gate->name) : link_format(linker, "_%zu", writer->names.count);
    link_set_add(linker, &writer->names, link_name_of(net->name));
    struct weft_writer *out = is_named ? writer->signals : writer->nets;
    if (is_named)
        vhdl_begin_line(writer, out, gate);
    weft_print(out, "%s%s [%u:0] %s", is_named ? "" : "  ",
               vhdl_gate_is(gate, PROCEDURAL_GATES) ? "reg" : "wire",
               (vhdl_gate_is(gate, "$memidx $addidx") ? INDEX_BITS : MAX(net->bits, 1)) - 1, net->name);
    if (vhdl_constant(linker, net))
        weft_print(out, " = %s", vhdl_literal(writer, net->constant, net->bits));
    weft_print(out, ";\n");
    return net->name;
}

const char *vhdl_operand(struct vhdl_writer *writer, struct vhdl_net *net) {
    if (!net)
        return "1'b0";
    return vhdl_constant(writer->linker, net) ? vhdl_literal(writer, net->constant, net->bits)
                                              : vhdl_name_of(writer, net);
}

const char *vhdl_edge(struct vhdl_writer *writer, const struct vhdl_gate *user, struct vhdl_net *net) {
    if (!net || !vhdl_gate_is(net->driver, "$posedge $negedge"))
        vhdl_refuse(writer, user, "GHDL found no clock edge for this register; write it in a usual form");
    return link_format(writer->linker, "%s %s", net->driver->kind + 1,
                       vhdl_name_of(writer, net->driver->inputs.items[0]));
}

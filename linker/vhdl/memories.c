/* A memory's ports form a chain through their first inputs, in the order in which they act. */
#include "linker/vhdl/writer.h"

/* The inputs of a port. A read without a clock has only the first two. */
enum {
    EARLIER,
    ADDRESS,
    CLOCK,
    ENABLE,
    DATA
};

typedef WEFT_VECTOR(struct vhdl_gate *) gate_list;

static struct vhdl_gate *earlier_than(const struct vhdl_gate *port) {
    return port->inputs.items[EARLIER]->driver;
}

/* NOLINTNEXTLINE(misc-no-recursion): each port is entered once */
static void list_ports(struct linker *linker, struct vhdl_gate *last, gate_list *ports) {
    if (last->is_written)
        return;
    last->is_written = true;
    list_ports(linker, earlier_than(last), ports);
    if (vhdl_gate_is(last, "$mem_multiport"))
        list_ports(linker, last->inputs.items[1]->driver, ports);
    else
        *LINK_APPEND(linker, *ports) = last;
}

static struct vhdl_net *data_of(const struct vhdl_gate *port) {
    return vhdl_gate_is(port, "$mem_wr_sync") ? port->inputs.items[DATA] : port->outputs.items[1];
}

/* A run of equal words becomes a loop. */
static void write_contents(struct vhdl_writer *writer, const struct vhdl_gate *memory, const char *name,
                           uint32_t bits) {
    struct vhdl_net *contents = memory->inputs.items[1];
    const char *digits = vhdl_constant(writer->linker, contents);
    if (!digits)
        vhdl_refuse(writer, memory, "this memory's first contents are not a constant");
    if (!strpbrk(digits, "01"))
        return;
    weft_print(writer->body, "  initial begin : %scontents\n    integer i;\n", name);
    const char *lowest = digits + contents->bits - bits;
    for (size_t first = 0, end = 0, depth = contents->bits / bits; first < depth; first = end) {
        const char *word = lowest - first * bits, *value = vhdl_literal(writer, word, bits);
        while (end < depth && !memcmp(word, lowest - end * bits, bits))
            end++;
        if (end - first > 1)
            weft_print(writer->body, "    for (i = %zu; i < %zu; i = i + 1) %s[i] = %s;\n", first, end, name,
                       value);
        else
            weft_print(writer->body, "    %s[%zu] = %s;\n", name, first, value);
    }
    weft_print(writer->body, "  end\n");
}

static const char *input_of(struct vhdl_writer *writer, const struct vhdl_gate *port, size_t index) {
    return vhdl_operand(writer, port->inputs.items[index]);
}

static const char *edge_of(struct vhdl_writer *writer, const struct vhdl_gate *port) {
    return vhdl_edge(writer, port, port->inputs.items[CLOCK]);
}

/* A read of a variable sees what its process has just written. */
static void write_read(struct vhdl_writer *writer, const struct vhdl_gate *port, const char *name) {
    const char *address = input_of(writer, port, ADDRESS), *data = vhdl_name_of(writer, data_of(port));
    const char *edge = vhdl_gate_is(port, "$mem_rd_sync") ? edge_of(writer, port) : NULL;
    vhdl_begin_line(writer, writer->body, port);
    if (edge)
        weft_print(writer->body, "always @(%s) if (%s) %s <= ", edge, input_of(writer, port, ENABLE), data);
    else
        weft_print(writer->body, "assign %s = ", data);
    for (const struct vhdl_gate *other = earlier_than(port);
         !vhdl_gate_is(other, "$memory $memory_init $mem_multiport"); other = earlier_than(other))
        if (vhdl_gate_is(other, "$mem_wr_sync") && (!edge || !strcmp(edge, edge_of(writer, other))))
            weft_print(writer->body, "%s && %s == %s ? %s : ", input_of(writer, other, ENABLE),
                       input_of(writer, other, ADDRESS), address, input_of(writer, other, DATA));
    weft_print(writer->body, "%s[%s];\n", name, address);
}

/* Writes on one clock share a block, so that the last of them wins. */
static void write_writes(struct vhdl_writer *writer, gate_list ports, const char *name) {
    const char *edge = NULL;
    WEFT_EACH(port, ports) {
        if (!vhdl_gate_is(*port, "$mem_wr_sync"))
            continue;
        if (!edge || strcmp(edge, edge_of(writer, *port)) != 0) {
            weft_print(writer->body, "%s", edge ? "  end\n" : "");
            vhdl_begin_line(writer, writer->body, *port);
            edge = edge_of(writer, *port);
            weft_print(writer->body, "always @(%s) begin\n", edge);
        }
        weft_print(writer->body, "    if (%s) %s[%s] <= %s;\n", input_of(writer, *port, ENABLE), name,
                   input_of(writer, *port, ADDRESS), input_of(writer, *port, DATA));
    }
    weft_print(writer->body, "%s", edge ? "  end\n" : "");
}

void vhdl_write_memory(struct vhdl_writer *writer, struct vhdl_gate *memory) {
    gate_list ports = {0};
    memory->is_written = true;
    if (memory->inputs.items[EARLIER])
        list_ports(writer->linker, earlier_than(memory), &ports);
    uint32_t bits = ports.count ? data_of(ports.items[0])->bits : 0;
    if (!bits)
        return;
    WEFT_EACH(port, ports)
        if (data_of(*port)->bits != bits)
            vhdl_refuse(writer, *port, "this memory has ports of different widths");
    const char *name = vhdl_unique_name(writer, memory->name);
    weft_print(writer->nets, "  reg [%u:0] %s [0:%u];\n", bits - 1, name,
               memory->outputs.items[0]->bits / bits - 1);
    if (vhdl_gate_is(memory, "$memory_init"))
        write_contents(writer, memory, name, bits);
    WEFT_EACH(port, ports)
        if (!vhdl_gate_is(*port, "$mem_wr_sync"))
            write_read(writer, *port, name);
    write_writes(writer, ports, name);
}

/* The state of writing one module of a netlist as Verilog. */
#ifndef WEFT_LINKER_VHDL_WRITER_H
#define WEFT_LINKER_VHDL_WRITER_H

#include "linker/vhdl/netlist.h"

struct vhdl_writer {
    struct linker *linker;
    const struct vhdl_surroundings *surroundings;
    const struct vhdl_module *module;
    struct weft_writer *signals, *nets, *body; /* the VHDL's own names, GHDL's, and the statements */
    struct link_table names;
    const struct vhdl_gate *placed; /* the last that had a place */
    size_t values_passed;
    bool has_floating_nets; /* else a z only stands for what nothing assigns */
};

/* nets.c */
/* Starts a line of `out`, which messages will call the gate's line of VHDL. */
void vhdl_begin_line(struct vhdl_writer *writer, struct weft_writer *out, const struct vhdl_gate *gate);
_Noreturn void vhdl_refuse(const struct vhdl_writer *writer, const struct vhdl_gate *gate, const char *what);
/* A name for something that the VHDL calls `wanted`, unlike any other in the module. */
const char *vhdl_unique_name(struct vhdl_writer *writer, const char *wanted);
const char *vhdl_literal(const struct vhdl_writer *writer, const char *digits, size_t count);
/* Declares the net if it is not yet. */
const char *vhdl_name_of(struct vhdl_writer *writer, struct vhdl_net *net);
/* A name or a literal. */
const char *vhdl_operand(struct vhdl_writer *writer, struct vhdl_net *net);
/* Such as "posedge clock". */
const char *vhdl_edge(struct vhdl_writer *writer, const struct vhdl_gate *user, struct vhdl_net *net);

/* gates.c: any built-in gate, but for the parts of memories. */
void vhdl_write_gate(struct vhdl_writer *writer, struct vhdl_gate *gate);
/* memories.c: with all its ports. */
void vhdl_write_memory(struct vhdl_writer *writer, struct vhdl_gate *memory);

#endif

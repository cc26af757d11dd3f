/* The gates that GHDL makes of an entity, and the Verilog for them. */
#ifndef WEFT_LINKER_VHDL_NETLIST_H
#define WEFT_LINKER_VHDL_NETLIST_H

#include "linker/support/table.h"

struct vhdl_net {
    struct vhdl_gate *driver;
    uint32_t bits;
    const char *name;     /* in the Verilog, once it is declared */
    const char *constant; /* its digits, from the highest on; NULL if it has none */
    bool is_evaluated;
};
typedef WEFT_VECTOR(struct vhdl_net *) vhdl_nets;

struct vhdl_gate {
    const char *name, *kind;          /* the kind of a built-in gate starts with $ */
    const struct vhdl_module *module; /* of an instance */
    const char *file;                 /* NULL if GHDL gives no place */
    unsigned line;
    WEFT_VECTOR(uint32_t) parameters;
    vhdl_nets inputs, outputs; /* an input that is open is NULL */
    link_strings pins;         /* of an instance: the names of its parameters, inputs and outputs */
    bool is_timed;             /* it is a condition with a clock edge in it, which has no Verilog */
    bool is_written;
};

struct vhdl_port {
    const char *name;
    uint32_t bits;
    bool is_output, is_inout;
};
typedef WEFT_VECTOR(struct vhdl_port) vhdl_ports;

struct vhdl_parameter {
    const char *name, *type;
};

struct vhdl_module {
    const char *name;
    size_t number;
    vhdl_ports ports;
    WEFT_VECTOR(struct vhdl_parameter) parameters;
    /* The first stands for the module, seen from inside. A component that no entity is bound to has none. */
    WEFT_VECTOR(struct vhdl_gate *) gates;
    link_strings passed_values; /* of the parameters of such components' instances, one after another */
};
typedef WEFT_VECTOR(struct vhdl_module *) vhdl_modules;

static inline bool vhdl_gate_is(const struct vhdl_gate *gate, const char *kinds) {
    return link_is_among(link_name_of(gate->kind), kinds, strncmp);
}

/* netlist.c: reads the text of `ghdl --synth --out=dump`. The top module comes first. */
vhdl_modules vhdl_read_netlist(struct linker *linker, const char *dump);
/* A dump lacks the values of parameters, which the text of `--out=verilog` has. */
bool vhdl_passes_parameters(vhdl_modules modules);
void vhdl_read_passed_values(struct linker *linker, vhdl_modules modules, const char *verilog);
/* The digits of a net that never changes, among 0, 1, x and z; or NULL. */
const char *vhdl_constant(struct linker *linker, struct vhdl_net *net);
struct vhdl_net *vhdl_constant_net(struct linker *linker, const char *digits);

/* lost_registers.c */
void vhdl_restore_registers(struct linker *linker, struct vhdl_module *module);

/* What modules.c asks of its caller. */
struct vhdl_surroundings {
    const char *top_name; /* which the other modules' names start with */
    bool for_synthesis;
    /* How the Verilog spells a module, or with `name` one of its ports or parameters. */
    const char *(*spelling)(void *context, const char *module, const char *name);
    /* The statement that tells of the failed assertion at a place. */
    const char *(*complaint)(void *context, const char *file, unsigned line);
    void *context;
};
/* modules.c: a port's name gets this after it, which keeps it from being one of Verilog's keywords. */
#define VHDL_NAME_SUFFIX "_"
const char *vhdl_write_verilog(struct linker *linker, vhdl_modules modules,
                               const struct vhdl_surroundings *surroundings);

#endif

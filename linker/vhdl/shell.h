/* The Verilog module that stands for an entity. It picks a netlist by the values of its parameters; and if it
   has none for them, it fails its elaboration with a message that lists them. */
#ifndef WEFT_LINKER_VHDL_SHELL_H
#define WEFT_LINKER_VHDL_SHELL_H

#include "linker/vhdl/entities.h"

/* Is followed by the shell's name, and by the values. */
#define VHDL_REQUEST_MARK "no netlist of the VHDL entity "

struct vhdl_variant {
    const char *request; /* the values, as the message had them */
    struct vhdl_value *values;
    vhdl_modules modules;
};

struct vhdl_shell {
    const char *name;
    const struct vhdl_unit *entity;
    vhdl_files files;
    vhdl_members generics, ports;
    enum vhdl_type_kind *kinds; /* of the generics */
    WEFT_VECTOR(struct vhdl_variant) variants;
};

struct vhdl_shell *vhdl_make_shell(struct vhdl_scope scope, const struct vhdl_unit *entity, const char *name);
/* With its netlists. */
const char *vhdl_write_shell(struct linker *linker, const struct vhdl_shell *shell,
                             struct vhdl_surroundings surroundings);
/* Returns false if it has that variant already. */
bool vhdl_add_variant(struct vhdl_scope scope, struct vhdl_shell *shell, const char *request);

#endif

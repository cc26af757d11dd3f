/* Gives a kernel the Verilog of the VHDL entities that it uses. Each entity becomes a module whose parameters
   are its generics. That module holds a netlist for each set of values that elaboration has shown so far. */
#ifndef WEFT_LINKER_VHDL_H
#define WEFT_LINKER_VHDL_H

#include "linker/design/design.h"

/* units.c: whether the kernel's VHDL has that entity, in any case. */
bool link_vhdl_declares(struct linker *linker, struct link_design *design, const struct link_kernel *kernel,
                        const char *entity);
/* Whether it has an instance of that component. */
bool link_vhdl_instantiates(struct linker *linker, struct link_design *design,
                            const struct link_kernel *kernel, const char *module);
/* The entity with ports that heads the largest hierarchy there; or NULL. */
const char *link_vhdl_root(struct linker *linker, struct link_design *design,
                           const struct link_kernel *kernel);

/* supply.c: returns the kernel's preprocessed Verilog, with the entities that it needs. */
const char *link_supply_vhdl(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                             const char *text, bool for_synthesis);
/* Has GHDL make the netlists that Verilator's errors ask for. Returns false if they ask for none. */
bool link_learn_generics(struct linker *linker, struct link_design *design, const struct link_kernel *kernel,
                         const char *output);

#endif

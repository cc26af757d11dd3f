/* Learns from Verilator what ports each kernel has, holds them to its description, and connects them. */
#ifndef WEFT_LINKER_ELABORATE_H
#define WEFT_LINKER_ELABORATE_H

#include "linker/design/kernel_ports.h"

/* trials.c: gives each kernel its `rtl`, `pins` and `memories`. */
void link_elaborate(struct linker *linker, struct link_design *design);
/* missing.c: the Tcl by which Vivado makes the kernels' cores for a card; empty if they have none. */
const char *link_cores_script(struct linker *linker, const struct link_design *design);
/* ports.c: gives the kernel its `ports` and `control`, and settles its protocol. */
void link_find_ports(struct linker *linker, struct link_kernel *kernel);
/* connectivity.c: gives the design its `slots` and `streams`, and by the next two its `wiring`. */
void link_connect(struct linker *linker, struct link_design *design);
/* banks.c, frequencies.c */
void link_connect_banks(struct linker *linker, struct link_design *design);
void link_set_frequencies(struct linker *linker, struct link_design *design);

#endif

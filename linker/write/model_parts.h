/* What model.c adds to the C++ `sources` that Verilator wrote, before it compiles them with the shim. */
#ifndef WEFT_LINKER_MODEL_PARTS_H
#define WEFT_LINKER_MODEL_PARTS_H

#include "linker/write/write.h"

/* clocks.c: writes what the shim must know of the clocks. Returns the names of their pins. */
link_strings link_write_clock_macros(struct linker *linker, link_strings sources, struct link_region region);
/* logic.c: writes what the simulator needs to tell a hang from a long computation. */
void link_describe_logic(struct linker *linker, link_strings sources, link_strings clocks);
/* first_values.c: lets a seed choose what the kernels' registers start with. */
void link_rewrite_first_values(struct linker *linker, link_strings sources);

#endif

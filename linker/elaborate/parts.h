/* The parts of link_elaborate. */
#ifndef WEFT_LINKER_ELABORATE_PARTS_H
#define WEFT_LINKER_ELABORATE_PARTS_H

#include "linker/design/design.h"

/* pins.c: has Verilator elaborate the kernel's `rtl`. Returns what it learned, or NULL and its messages. */
const struct weft_writer *link_summarize_rtl(struct linker *linker, const struct link_design *design,
                                             const struct link_kernel *kernel, const char **output);
/* Gives the kernel its `pins` and `memories`, and shows the warnings. */
void link_take_summary(struct linker *linker, struct link_kernel *kernel, const struct weft_writer *summary);

/* missing.c: adds to the kernel's `rtl` the models of those `undefined` modules that are the vendor's cores.
 */
void link_supply_cores(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                       link_names undefined);
/* Fails the link if Verilator's messages say that modules are missing, and names them all. */
void link_refuse_missing(struct linker *linker, const struct link_design *design,
                         const struct link_kernel *kernel, const char *output);

/* lint.c: logs the warnings about a kernel that has been elaborated, and returns how many there are. */
unsigned link_lint(struct linker *linker, struct link_design *design, struct link_kernel *kernel);

#endif

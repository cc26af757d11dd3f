/* File lists as simulators take them, and the other habits of a verification team's command lines. */
#ifndef WEFT_LINKER_LISTS_H
#define WEFT_LINKER_LISTS_H

#include "linker/read/ip_xact.h"

/* lists.c: replaces the linker's request by one that has all that its lists, and its operands such as
   +incdir+, hold. */
void link_expand_lists(struct linker *linker, struct link_extras *extras);

/* extra_inputs.c: returns false unless the file is VHDL, a DPI model or its header, or waivers. */
bool link_take_extra_input(struct linker *linker, struct link_design *design, const char *path);
void link_add_vhdl(struct linker *linker, struct link_design *design, const char *path, const char *library);
/* Adds one of a component's files, which lies at `path`. */
void link_take_component_file(struct linker *linker, struct link_design *design,
                              const struct link_component *component, const struct link_component_file *file,
                              const char *path);
/* Gives the kernels the values of -G. */
void link_take_parameters(struct linker *linker, struct link_design *design);
/* For a --lint of sources that nothing describes. */
void link_declare_root(struct linker *linker, struct link_design *design);

#endif

/* Turns a kernel's preprocessed RTL into RTL that means the same to a simulator with no timing, and leaves
   out what can mean nothing to one. Lines keep their numbers. */
#ifndef WEFT_LINKER_LOWER_H
#define WEFT_LINKER_LOWER_H

#include "linker/lower/lowered.h"

/* `refused` has the places, as FILE:LINE, at which Verilator found errors. An assertion there is left out. */
struct link_lowered link_lower(struct linker *linker, const char *text, const char *top,
                               const struct link_table *refused);

#endif

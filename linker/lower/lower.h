/* Turns a kernel's preprocessed RTL into RTL that means the same to a simulator with no timing, and leaves
   out what can mean nothing to one. Lines keep their numbers. */
#ifndef WEFT_LINKER_LOWER_H
#define WEFT_LINKER_LOWER_H

#include "linker/support/table.h"

struct link_lowered {
    const char *text;
    link_strings assertions, processes; /* that were left out, each as FILE:LINE */
    bool has_refused_assertion;
    link_names undefined; /* what it seems to instantiate, and does not define */
};

/* `refused` has the places, as FILE:LINE, at which Verilator found errors. An assertion there is left out. */
struct link_lowered link_lower(struct linker *linker, const char *text, const char *top,
                               const struct link_table *refused);

#endif

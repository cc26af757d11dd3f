/* Passes on those of Verilator's warnings that mean wrong data. The rest are about style, and would bury
   them. */
#ifndef WEFT_LINKER_WARNINGS_H
#define WEFT_LINKER_WARNINGS_H

#include "linker/support/strings.h"

#define LINK_WARNING_OPTIONS                                                                                 \
    "-Wwarn-IMPLICIT", "-Wwarn-UNDRIVEN", "-Wwarn-PINMISSING", "-Wwarn-SELRANGE", "-Wwarn-WIDTH"

/* Takes them from Verilator's output, as lines that the cache can keep for the next. `idle_pins` are
   outputs that need no driver. */
const char *link_pick_warnings(struct linker *linker, const char *output, const char *rtl,
                               link_strings idle_pins);
void link_show_warnings(struct linker *linker, const char *lines);

#endif

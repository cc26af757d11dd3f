/* Makes a kernel of a plain RTL core, by writing a wrapper that has a kernel's ports. */
#ifndef WEFT_LINKER_CORE_H
#define WEFT_LINKER_CORE_H

#include "linker/design/design.h"

/* Gives each kernel that the request names by --core its wrapper, as a further source, and its arguments. */
void link_wrap_cores(struct linker *linker, struct link_design *design);

#endif

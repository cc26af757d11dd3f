/* What the lowering of a kernel's RTL gives. */
#ifndef WEFT_LINKER_LOWERED_H
#define WEFT_LINKER_LOWERED_H

#include "linker/support/table.h"

struct link_lowered {
    const char *text;
    link_strings assertions, processes; /* that were left out, each as FILE:LINE */
    bool has_refused_assertion;
    link_names undefined; /* what it seems to instantiate, and does not define */
};

#endif

/* Questions about the ports that have been found in a kernel. */
#ifndef WEFT_LINKER_KERNEL_PORTS_H
#define WEFT_LINKER_KERNEL_PORTS_H

#include "linker/design/design.h"

static inline bool link_is_buffer(const struct link_argument *argument) {
    return argument->space == LINK_GLOBAL || argument->space == LINK_CONSTANT;
}

bool link_has_port(const struct link_kernel *kernel, enum link_port_kind kind);
bool link_has_master(const struct link_kernel *kernel);
/* The port of a buffer or a stream, or WEFT_NO_PORT. A buffer that names none is on the only master. */
uint32_t link_port_of(const struct link_kernel *kernel, const struct link_argument *argument);

#endif

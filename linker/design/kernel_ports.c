/* Looks through a kernel's ports. */
#include "linker/design/kernel_ports.h"

bool link_has_port(const struct link_kernel *kernel, enum link_port_kind kind) {
    WEFT_EACH(port, kernel->ports)
        if (port->kind == kind)
            return true;
    return false;
}

bool link_has_master(const struct link_kernel *kernel) {
    return link_has_port(kernel, LINK_READ) || link_has_port(kernel, LINK_WRITE);
}

/* NULL if there are none, or several. */
static const char *only_master(const struct link_kernel *kernel) {
    const char *name = NULL;
    WEFT_EACH(port, kernel->ports) {
        if (link_is_master(port) && name && strcasecmp(name, port->name) != 0)
            return NULL;
        name = link_is_master(port) ? port->name : name;
    }
    return name;
}

uint32_t link_port_of(const struct link_kernel *kernel, const struct link_argument *argument) {
    const char *name = NULL;
    if (link_is_buffer(argument))
        name = argument->port ? argument->port : only_master(kernel);
    else if (argument->space == LINK_STREAM)
        name = argument->port ? argument->port : argument->name;
    for (uint32_t i = 0; name && i < kernel->ports.count; i++)
        if (!strcasecmp(kernel->ports.items[i].name, name))
            return i;
    return WEFT_NO_PORT;
}

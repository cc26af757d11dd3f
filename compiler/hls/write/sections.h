/* The sections of a kernel's module, in the order in which module.c writes them. */
#ifndef WEFT_COMPILER_HLS_WRITE_SECTIONS_H
#define WEFT_COMPILER_HLS_WRITE_SECTIONS_H

#include "compiler/hls/write/text.h"

/* The way of the tokens, from the dispatcher and back to it. */
void write_flow(struct module *module);
void write_ports(struct module *module);
/* On the ports' accesses. */
void write_assertions(struct module *module);
void write_lanes(struct module *module);

#endif

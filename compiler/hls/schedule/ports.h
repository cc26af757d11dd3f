/* Gathers accesses into requests, and gives those their ports. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_PORTS_H
#define WEFT_COMPILER_HLS_SCHEDULE_PORTS_H

#include "compiler/hls/graph/pipeline.h"

enum {
    MOST_PORT_LANES = 32 /* for global memory: the slots of all lanes */
};

void assign_ports(struct pipeline *pipeline);
bool has_atomics(const struct memory *memory);
/* That of its module, too. */
const char *port_kind_name(enum port_kind kind);
/* The master through which a buffer argument is reached. */
const char *master_of(const struct pipeline *pipeline, unsigned argument);

/* The accesses of one lane that a port takes at once. */
static inline unsigned lane_width(const struct port *port) {
    return port->slots * port->memory->groups;
}

#endif

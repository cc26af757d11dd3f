/* The sections of a kernel's module, in the order in which module.c writes them. */
#ifndef WEFT_COMPILER_HLS_WRITE_SECTIONS_H
#define WEFT_COMPILER_HLS_WRITE_SECTIONS_H

#include "compiler/hls/write/text.h"

struct pin {
    const char *name;
    bool is_output;
    unsigned width;
};

/* Each list ends with a pin that has no name. */
extern const struct pin control_pins[];
/* Of a stream that is an argument. */
const struct pin *stream_pins(const struct memory *end);

void write_control(struct module *module);
/* The way of the tokens, from the dispatcher and back to it. */
void write_flow(struct module *module);
/* A circuit's only segment. */
void write_straight_flow(struct module *module);
void write_ports(struct module *module);
void write_masters(struct module *module);
void write_streams(struct module *module);
/* On the ports' accesses. */
void write_assertions(struct module *module);
void write_stall_counters(struct module *module, const char *source);
void write_lanes(struct module *module);

/* Within a lane: what it asks of a port, and what it gets. */
void write_requests(struct weft_writer *out, const struct pipeline *pipeline, const struct port *port);
/* Whether a lane says when the request must wait for stores. */
bool may_be_held(const struct request *request);
/* The different predicates of a request's accesses. */
struct list predicates_of(const struct request *request);

#endif

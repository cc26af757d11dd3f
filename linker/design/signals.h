/* The kinds of port that a kernel can have, and the signals of each. */
#ifndef WEFT_LINKER_SIGNALS_H
#define WEFT_LINKER_SIGNALS_H

#include "linker/support/strings.h"

enum link_port_kind {
    LINK_CONTROL,
    LINK_READ,
    LINK_WRITE,
    LINK_ATOMIC,
    LINK_SENDER,
    LINK_RECEIVER,
    LINK_PORT_KINDS
};

enum {
    LINK_MOST_SIGNALS = 28
};

/* Widths that depend on the port. */
enum {
    LINK_DATA = -1,
    LINK_STROBES = -2,
    LINK_ID = -3,
};

struct link_signal {
    const char *name; /* how its pin's name ends */
    enum {
        LINK_FROM_KERNEL,
        LINK_TO_KERNEL,
        LINK_IGNORED,        /* an output that the slot has no use for */
        LINK_CONSTANT_INPUT, /* is tied to `value` */
    } role;
    int bits; /* on the slot's side */
    bool required;
    const char *value; /* what stands in for an absent output */
};

/* Each list ends with a NULL name. The first signal is the one by which a port of that kind is recognised. */
extern const struct link_signal link_signals[LINK_PORT_KINDS][LINK_MOST_SIGNALS];

/* Such as "AXI master". */
extern const char *const link_port_nouns[LINK_PORT_KINDS];

struct link_pin {
    const char *name;
    bool is_output, in_port;
    uint32_t bits;
    uint32_t lowest; /* index of a plain vector, as 2 in [11:2] */
};
typedef WEFT_VECTOR(struct link_pin) link_pins;

/* What a pin that is part of no port is for, by its name. */
enum link_role {
    LINK_NO_ROLE,
    LINK_CLOCK,
    LINK_RESET,
    LINK_LOW_RESET,
    LINK_INTERRUPT,
};

enum link_role link_role_of(struct linker *linker, const struct link_pin *pin);
/* A name without the words that make it a clock's or a reset's: ap_clk_2 and ap_rst_n_2 both give ap2. */
const char *link_domain_of(struct linker *linker, const char *pin);
/* NULL if there is none. */
const struct link_pin *link_interrupt_pin(struct linker *linker, link_pins pins);

/* A port as the RTL has it. An AXI master is two: its read channels, and its write channels. */
struct link_port {
    const char *name;
    enum link_port_kind kind;
    const struct link_pin *pins[LINK_MOST_SIGNALS]; /* as link_signals lists them; NULL where absent */
};

/* NULL if the port lacks that signal. */
const struct link_pin *link_port_pin(const struct link_port *port, const char *signal);
uint32_t link_port_data_bits(const struct link_port *port);

static inline bool link_is_master(const struct link_port *port) {
    return port->kind == LINK_READ || port->kind == LINK_WRITE;
}

static inline bool link_is_stream(const struct link_port *port) {
    return port->kind == LINK_SENDER || port->kind == LINK_RECEIVER;
}

#endif

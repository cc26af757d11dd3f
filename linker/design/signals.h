/* The kinds of port that a kernel can have, and the signals of each. */
#ifndef WEFT_LINKER_SIGNALS_H
#define WEFT_LINKER_SIGNALS_H

#include <stdbool.h>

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

#endif

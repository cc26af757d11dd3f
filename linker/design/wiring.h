/* What a kernel's control block offers, and how an image's kernels are wired to memory and to clocks. */
#ifndef WEFT_LINKER_WIRING_H
#define WEFT_LINKER_WIRING_H

#include "formats/device_image.h"
#include "linker/support/strings.h"

struct link_features {
    uint32_t mailboxes; /* WEFT_MAILBOX_* bits */
    bool counts_restarts;
    uint32_t control_offset; /* of the register with start and done */
    link_strings bus_clocks; /* the clock pins that its packaging ties to a bus */
};

struct link_wiring {
    WEFT_VECTOR(struct weft_device_image_bank) banks;
    /* For each port of each slot: the bank that it names, and the channel that serves it. Channel 0 is the
       device's way to memory, and each other is an AXI master of the region. */
    uint32_t *port_banks[WEFT_LIMIT_SLOTS], *port_channels[WEFT_LIMIT_SLOTS];
    uint32_t *argument_banks[WEFT_LIMIT_SLOTS];
    uint32_t channels;
    bool has_one_channel; /* as a card has */
    WEFT_VECTOR(struct weft_device_image_clock) clocks;
};

#endif

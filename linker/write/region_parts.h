/* What the files that write the module weft_region share. */
#ifndef WEFT_LINKER_REGION_PARTS_H
#define WEFT_LINKER_REGION_PARTS_H

#include "linker/design/kernel_ports.h"
#include "linker/write/write.h"

/* The ports on one way to memory, so far. Those from `first_of_slot` on are of the slot being written. */
struct region_channel {
    size_t sources, first_of_slot;
};

struct region {
    struct linker *linker;
    const struct link_design *design;
    const struct link_circuit *circuit;
    struct weft_writer *out;
    struct region_channel *channels;
    link_clocks clocks; /* so far */
    size_t blocks;      /* so far */
};

#define EMIT(...) weft_print(region->out, __VA_ARGS__)

/* region_channels.c: the arbiters and the banks. The nets of channel N end in N, as validN does. */
void link_open_channels(struct region *region);
/* Returns the port's index in its channel's nets. */
size_t link_add_source(struct region *region, uint32_t channel);
const char *link_memory_of(const struct region *region, uint32_t channel);
const char *link_answer_data(const struct region *region, uint32_t channel);
/* Connects a slot's counts to the sources that were added since the slot before. */
void link_emit_traffic(struct region *region, bool has_atomics);
void link_emit_channels(struct region *region);
void link_emit_channel_nets(struct region *region);
void link_emit_bank_pins(struct region *region);

/* region_kernel_clocks.c: the kernels' clocks and resets. */
void link_emit_resets(struct region *region, size_t slot);
/* `clock` is the device's. Returns NULL for an input that is no clock and no reset. */
const char *link_clock_or_reset(struct region *region, size_t slot, const struct link_pin *pin,
                                const char *clock);
uint32_t link_reset_cycles(const struct region *region, size_t slot);
void link_emit_ratios(struct region *region);
/* A model takes the further clocks at pins, and a card makes them. */
void link_emit_clock_pins(struct region *region);
void link_emit_clock_sources(struct region *region);

#endif

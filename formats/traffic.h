/* What passed through a port of a kernel, or along a stream, in some cycles. */
#ifndef WEFT_TRAFFIC_H
#define WEFT_TRAFFIC_H

#include <stdint.h>

struct weft_traffic {
    uint64_t cycles, beats;
    /* Of a port to memory. */
    uint64_t bursts, bytes;
    uint64_t memory_stalls; /* cycles in which no beat moved, and it was memory's turn */
    uint64_t kernel_stalls; /* likewise the kernel's */
    /* Of a stream. */
    uint64_t full_stalls;  /* cycles in which the sender's offer was not taken */
    uint64_t empty_stalls; /* cycles in which the receiver was ready, and got nothing */
    uint64_t fill_sum, most_fill;
};

static inline void weft_traffic_add(struct weft_traffic *sum, const struct weft_traffic *part) {
    sum->cycles += part->cycles;
    sum->beats += part->beats;
    sum->bursts += part->bursts;
    sum->bytes += part->bytes;
    sum->memory_stalls += part->memory_stalls;
    sum->kernel_stalls += part->kernel_stalls;
    sum->full_stalls += part->full_stalls;
    sum->empty_stalls += part->empty_stalls;
    sum->fill_sum += part->fill_sum;
    sum->most_fill = part->most_fill > sum->most_fill ? part->most_fill : sum->most_fill;
}

#endif

/* What the monitors of region_monitors.sv note as a region runs. The simulator owns the notes, and reads
   them between cycles. A cycle is counted as in an event's stamps. */
#ifndef WEFT_SIM_MODEL_REGION_MONITOR_H
#define WEFT_SIM_MODEL_REGION_MONITOR_H

#include <stdbool.h>
#include <stdint.h>

/* As region_monitors.sv numbers them. */
enum weft_monitor_kind {
    WEFT_MONITOR_CONTROL, /* AW, W, B, AR, R */
    WEFT_MONITOR_READ,    /* AR, R */
    WEFT_MONITOR_WRITE,   /* AW, W, B */
    WEFT_MONITOR_ATOMIC,  /* request, response */
    WEFT_MONITOR_STREAM,  /* the sender's end, the receiver's end */
};

/* A port's channels, as indices. */
enum {
    WEFT_CHANNEL_REQUEST,
    WEFT_CHANNEL_DATA,
    WEFT_CHANNEL_RESPONSE,
    WEFT_COUNTED_CHANNELS,
    WEFT_CHANNEL_SENDER = 0,
    WEFT_CHANNEL_RECEIVER = 1,
};

/* Two bits for each channel. */
enum {
    WEFT_LEVEL_READY = 1,
    WEFT_LEVEL_VALID = 2,
    WEFT_LEVEL_BOTH = 3,
};

static inline unsigned weft_channel_levels(uint32_t levels, unsigned channel) {
    return levels >> 2 * channel & WEFT_LEVEL_BOTH;
}

/* Where a slot's call stands. */
enum {
    WEFT_CALL_IS_RUNNING = 1,
    WEFT_CALL_IS_DONE = 2, /* the kernel has said so */
    WEFT_CALL_HAS_FAULT = 4,
    WEFT_CALL_IS_IN_RESET = 8,
};

enum {
    WEFT_REMEMBERED_BURSTS = 512, /* more than a port can have open */
    WEFT_WATCHDOG_COUNTERS = 3,
};

struct weft_noted_burst {
    uint64_t address, cycle;
    uint32_t first_beat; /* of all the port's beats, modulo 2^32 */
    uint16_t beats, beat_bytes;
};

struct weft_monitor {
    uint32_t levels; /* in the last cycle in which the slots' control had an edge */
    uint32_t asked_beats;
    struct {
        uint64_t transfers, last_cycle;
    } channels[WEFT_COUNTED_CHANNELS];
    uint64_t uncalled_write; /* the first cycle in which it offered a write outside a call, or 0 */

    bool has_responses; /* the kernel has a pin for bvalid */

    /* Only a control port has these. */
    uint32_t call, idle_limit, deadlock_limit;
    const uint32_t *idle_cycles;
    /* The watchdog counts in every cycle, whatever the kernel does. */
    struct {
        const void *place;
        uint32_t bytes;
    } counters[WEFT_WATCHDOG_COUNTERS];

    struct weft_noted_burst bursts[WEFT_REMEMBERED_BURSTS]; /* by their numbers, round and round */
};

#endif

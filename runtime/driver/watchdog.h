/* Decides when a device that has packets and reports none has been silent for too long. Only device time
   counts, so a simulator's looks at its registers repeat exactly. */
#ifndef WEFT_WATCHDOG_H
#define WEFT_WATCHDOG_H

#include "runtime/driver/channel.h"

enum {
    WEFT_WATCH_CYCLES = 1 << 16 /* between looks at a silent device */
};

/* Starts zeroed. */
struct weft_watchdog {
    uint64_t deadlines[WEFT_LIMIT_TAGS]; /* for each packet, in cycles of its own running */
    uint64_t last_activity, last_look;
    uint32_t busy_engines; /* at the last look */
    bool idle;             /* no look since `idle_since` has found an engine running */
    uint64_t idle_since;
};

/* A packet has been sent, or a record has come. */
void weft_watchdog_restart(struct weft_watchdog *watchdog, uint64_t now);
bool weft_watchdog_is_due(const struct weft_watchdog *watchdog, uint64_t now);

/* Returns false, with the cause, if the device will not finish its packets. */
bool weft_watchdog_look(struct weft_watchdog *watchdog, struct weft_channel *channel,
                        struct weft_message *finding);

#endif

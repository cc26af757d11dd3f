/* The deadlines of a silent device. */
#include "runtime/driver/watchdog.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    GRACE_CYCLES = 1 << 22, /* on top of any packet's own deadline */
    /* An engine that empties the largest caches is ready after 2^18. */
    LONGEST_IDLE_CYCLES = 1 << 20,
};

void weft_watchdog_restart(struct weft_watchdog *watchdog, uint64_t now) {
    watchdog->last_activity = watchdog->last_look = now;
    watchdog->idle = false;
}

bool weft_watchdog_is_due(const struct weft_watchdog *watchdog, uint64_t now) {
    return now - watchdog->last_look >= WEFT_WATCH_CYCLES;
}

static uint64_t longest_deadline(const struct weft_watchdog *watchdog, uint32_t tags) {
    uint64_t longest = 0;
    for (; tags; tags &= tags - 1)
        longest = MAX(longest, watchdog->deadlines[__builtin_ctz(tags)]);
    return longest;
}

bool weft_watchdog_look(struct weft_watchdog *watchdog, struct weft_channel *channel,
                        struct weft_message *finding) {
    uint64_t now = watchdog->last_look = weft_channel_now(channel);
    if (!weft_channel_check(channel, finding))
        return false;
    watchdog->busy_engines = weft_channel_read(channel, WEFT_REG_BUSY_ENGINES);
    if (!watchdog->idle || watchdog->busy_engines)
        watchdog->idle_since = now;
    watchdog->idle = !watchdog->busy_engines;

    /* The host may have been held up since it last looked at the ring, while a card's clock ran on. */
    if (weft_channel_has_record(channel))
        return true;
    if (now - watchdog->idle_since > LONGEST_IDLE_CYCLES)
        return weft_fail(finding,
                         "the device has started none of its commands for %" PRIu64
                         " cycles: words of one were lost, or they wait for each other",
                         now - watchdog->idle_since);
    uint64_t silence = now - watchdog->last_activity;
    if (silence > GRACE_CYCLES && silence - GRACE_CYCLES > longest_deadline(watchdog, channel->in_flight))
        return weft_fail(finding,
                         "the device finished nothing for %" PRIu64
                         " cycles: expected record %u, and it has written %u",
                         silence, channel->collected + 1, weft_channel_read(channel, WEFT_REG_COMPLETED));
    return true;
}

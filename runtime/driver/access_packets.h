/* Cuts an access to a kernel's registers into packets, and takes what their records bring. */
#ifndef WEFT_ACCESS_PACKETS_H
#define WEFT_ACCESS_PACKETS_H

#include "runtime/driver/channel.h"

/* It starts as zeros. */
struct weft_access_cursor {
    uint32_t words_sent, words_ended;
    uint64_t waited, idle; /* the cycles of an AWAIT so far, and those since anything moved */
    uint64_t last_end;
};

enum {
    WEFT_ACCESS_BODY_WORDS = WEFT_ACCESS_WORDS + WEFT_LIMIT_ACCESS_WORDS
};

void weft_access_next(const struct weft_register_access *access, struct weft_access_cursor *cursor,
                      struct weft_packet *packet);
uint64_t weft_access_deadline(const struct weft_packet *packet);

/* An AWAIT gives way to other packets, so it is sent again, one packet at a time, until it is over. */
static inline bool weft_job_awaits_interrupt(const struct weft_job *job) {
    return job->kind == WEFT_JOB_ACCESS && job->access.action == WEFT_ACTION_AWAIT;
}

/* Takes the record of the oldest packet, and may give its outcome a fault. Returns whether the job is over.
 */
bool weft_access_finish(const struct weft_register_access *access, struct weft_access_cursor *cursor,
                        const uint32_t *record, struct weft_outcome *outcome);

#endif

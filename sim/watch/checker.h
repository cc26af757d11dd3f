/* Judges what the work-items of one SIMT unit do, and adds its findings to their launch's watch. */
#ifndef WEFT_SIM_CHECKER_H
#define WEFT_SIM_CHECKER_H

#include "formats/watch.h"

enum {
    WEFT_MOST_WARPS = 64,
    WEFT_MOST_THREADS = 16 * WEFT_MOST_WARPS /* a hardware thread is one lane of one warp */
};

/* The work-items of a group that have ended, and those that wait at a barrier; and the first of each. */
struct weft_group_state {
    uint32_t ended, waiting;
    struct weft_item_position first_ended, first_waiting;
};

struct weft_checker {
    struct {
        uint32_t item[3];
        uint32_t group; /* the thread of its group's first work-item */
    } threads[WEFT_MOST_THREADS];
    struct weft_group_state groups[WEFT_MOST_THREADS];
    uint32_t newest_group;
};

/* One work-item's part in an instruction. */
struct weft_item_event {
    struct weft_watch *watch;
    uint32_t thread, pc;
    uint64_t cycle;
};

void weft_checker_start_item(struct weft_checker *checker, uint32_t thread, bool opens_group,
                             const uint32_t item[3]);
void weft_checker_access(const struct weft_checker *checker, struct weft_item_event event, uint32_t address,
                         uint32_t bytes, bool writes);
/* The work-item has ended, or else has reached a barrier. */
void weft_checker_stop(struct weft_checker *checker, struct weft_item_event event, bool ends);

/* A write from the slot region, which does not say whose it is. `watches` are those of all slots, or NULL.
   The kernel with the nearest buffer is blamed, unless one of them may write there. */
void weft_checker_slot_write(struct weft_watch *const *watches, uint64_t cycle, uint32_t address,
                             uint32_t bytes);

#endif

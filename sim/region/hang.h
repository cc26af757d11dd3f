/* Tells a call that hangs from one that computes for long. */
#ifndef WEFT_SIM_REGION_HANG_H
#define WEFT_SIM_REGION_HANG_H

#include "sim/model/region_model.h"
#include "sim/region/report.h"

/* It starts zeroed but for the first two. */
struct weft_hang_search {
    struct weft_region_state state;
    const uint64_t *device_cycle; /* the pin in that state which counts cycles */

    uint64_t still_since;  /* the cycle in which something last moved */
    uint64_t next_attempt; /* after so many cycles of that stillness */
    bool has_attempted;    /* in that stillness, with no verdict */
    unsigned false_starts;
    struct weft_hang_attempt *attempt;
};

/* Says when it wants its next look, and returns the slots whose calls it has just found to hang. */
uint32_t weft_hang_search_look(struct weft_hang_search *search, const struct weft_region_report *report,
                               struct weft_region_look *look);
void weft_hang_search_stop(struct weft_hang_search *search);

#endif

/* A card's time, which is its cycle counter. The host's clock only paces the looks at it, and tells when it
   has stopped. */
#ifndef WEFT_VFIO_CARD_CLOCK_H
#define WEFT_VFIO_CARD_CLOCK_H

#include "transport/vfio/vfio.h"

struct weft_card_clock {
    const struct weft_vfio *vfio;
    uint64_t counter;      /* as last read */
    uint64_t offset;       /* the cycles before the counter's last reset */
    double moved, expires; /* on the host's clock: when the counter last changed, and when to read it again */
    double seconds_a_cycle;
};

/* Never goes back, and stands still on a card that is gone. May reuse a recent reading. */
uint64_t weft_card_clock_now(struct weft_card_clock *clock);
/* Makes the next reading a fresh one. */
void weft_card_clock_expire(struct weft_card_clock *clock);
/* The card has been reset, and counts from 0 again. */
void weft_card_clock_restart(struct weft_card_clock *clock);

void weft_card_clock_read(struct weft_card_clock *clock);
/* Reads the counter, and learns `seconds_a_cycle` from how far it has come. */
void weft_card_clock_measure(struct weft_card_clock *clock);
/* Returns false, with the cause, if the counter has stopped. */
bool weft_card_clock_check(struct weft_card_clock *clock, struct weft_message *finding);

#endif

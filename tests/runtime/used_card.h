/* For tests that have the runtime linked in: makes each simulator like a card with memory of its own, which
   the host cannot read in place, and in which a previous process has left its bytes. */
#ifndef WEFT_TEST_USED_CARD_H
#define WEFT_TEST_USED_CARD_H

enum {
    SECRET = 0xa7 /* each of those bytes */
};

/* The one that was opened last. */
extern struct weft_transport *used_card;

#endif

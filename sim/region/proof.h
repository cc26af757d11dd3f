/* Decides whether a region that has stood still will do so for ever. */
#ifndef WEFT_SIM_REGION_PROOF_H
#define WEFT_SIM_REGION_PROOF_H

#include "sim/model/region_model.h"

struct weft_stillness {
    struct weft_region_state state;
    /* For each byte of the state, the bits that differed across some cycles in which nothing moved. */
    const uint8_t *differences;
    /* Likewise whether it is to count as a constant, as the watchdog's counters do. The proof adds to these.
     */
    uint8_t *is_fixed;
    uint64_t most_steps;
};

/* True if the bits that differed cannot reach a port's handshake or the end of a call. All else then repeats.
   False is no verdict: they may, or the steps or the memory ran out. */
bool weft_prove_hang(const struct weft_stillness *stillness);

#endif

/* Turns the VCD text of one Verilated model into calls on an FST writer. */
#ifndef WEFT_SIM_VCD_H
#define WEFT_SIM_VCD_H

#include "sim/watch/fst.h"

/* Starts zeroed but for its name and clock. */
struct weft_vcd {
    char name[32]; /* replaces that of the outermost scope */
    /* Models never see the clock fall, so the file has a clock of its own, which stands for all of theirs. */
    uint32_t clock;
    WEFT_VECTOR(uint32_t) signals; /* FST handles, by VCD code */
};

/* `text` holds whole lines, and all declarations or none. It is cut up in place; its times are ignored. */
void weft_vcd_convert(struct weft_vcd *vcd, char *text, struct weft_fst *fst);
void weft_vcd_free(struct weft_vcd *vcd);

#endif

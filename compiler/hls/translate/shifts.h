/* Shift registers: chains of a loop's phis, each of which takes the next one's value. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_SHIFTS_H
#define WEFT_COMPILER_HLS_TRANSLATE_SHIFTS_H

#include "compiler/hls/translate/values.h"
#include "compiler/ir/loops.h"

struct shift {
    LLVMValueRef tap;   /* the phi that the loop reads */
    LLVMValueRef entry; /* the phi whose next value reaches the tap */
    unsigned length;    /* so many iterations later */
    struct node *reader;
};

/* Maps each tap to its struct shift. The loop's phis must have their values from before it. */
struct map find_shifts(const struct translation *translation, const struct flow *flow,
                       const struct loop *loop);

#endif

// A shift register that can be read at any stage.
#pragma once

#include "weft_ap/common.h"

template <class Element, unsigned Depth = 32> class ap_shift_reg {
    Element stages[Depth];

  public:
    constexpr ap_shift_reg(const char * /* name */ = nullptr) : stages() {}

    WEFT_AP_INLINE Element read(unsigned stage = Depth - 1) const {
        WEFT_AP_ASSERT(stage < Depth && "the stage lies outside the register");
        // Constant indices keep the stages in registers.
        Element found = stages[0];
        WEFT_AP_UNROLL
        for (unsigned at = 1; at < Depth; at++)
            if (at == stage)
                found = stages[at];
        return found;
    }

    // Returns what the stage held before the shift.
    WEFT_AP_INLINE Element shift(Element entering, unsigned stage = Depth - 1, bool enabled = true) {
        Element leaving = read(stage);
        if (enabled) {
            WEFT_AP_UNROLL
            for (unsigned at = Depth - 1; at > 0; at--)
                stages[at] = stages[at - 1];
            stages[0] = entering;
        }
        return leaving;
    }
};

/* Finds the runs of a shift register that nothing in the loop reads. Such a run becomes a ring in a RAM, and
   a value has as many iterations to get to its entry as the run is long. */
#include "compiler/hls/translate/shifts.h"

struct search {
    const struct translation *translation;
    const struct flow *flow;
    const struct loop *loop;
};

static bool is_carried(const struct search *search, LLVMValueRef value) {
    return LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 &&
           LLVMGetInstructionParent(value) == search->flow->order.items[search->loop->first];
}

static bool only_passes_on(const struct search *search, LLVMValueRef value) {
    if (!is_carried(search, value))
        return false;
    const struct map *starts = &search->translation->nodes;
    unsigned uses = 0;
    EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!loop_contains(search->flow, search->loop, LLVMGetInstructionParent(user)))
            continue;
        if (uses++ || user == value || !is_carried(search, user) ||
            map_get(starts, user) != map_get(starts, value))
            return false;
    }
    return uses;
}

static LLVMValueRef next_value(const struct search *search, LLVMValueRef phi) {
    return LLVMGetIncomingValue(phi, loop_contains(search->flow, search->loop, LLVMGetIncomingBlock(phi, 1)));
}

struct map find_shifts(const struct translation *translation, const struct flow *flow,
                       const struct loop *loop) {
    const struct search search = {translation, flow, loop};
    struct map shifts = {0};
    EACH_IN_BLOCK (phi, flow->order.items[loop->first]) {
        if (!is_carried(&search, phi) || only_passes_on(&search, phi))
            continue;
        struct shift *shift = allocate(1, sizeof *shift);
        *shift = (struct shift){phi, phi, 1, NULL};
        for (; only_passes_on(&search, next_value(&search, shift->entry)); shift->length++)
            shift->entry = next_value(&search, shift->entry);
        if (shift->length > 1)
            map_set(&shifts, phi, (size_t)shift);
    }
    return shifts;
}

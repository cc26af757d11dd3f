/* Vitis unrolls only on request. Weft also lets LLVM unroll short loops, but for those whose copies would
 * gain nothing. */
#include "compiler/cxx/passes.h"

static bool reaches_buffer(LLVMValueRef access) {
    struct list origins = origins_of(LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL));
    EACH (void, origin, origins)
        if (LLVMIsAArgument(origin))
            return true;
    return false;
}

/* As the buffers may overlap, each copy of the body would wait for the one before. */
static bool copies_between_buffers(const struct flow *flow, const struct loop *loop) {
    bool loads = false, stores = false;
    for (size_t i = loop->first; i < loop->first + loop->count; i++)
        EACH_IN_BLOCK (access, flow->order.items[i])
            if (ir_accessed_type(access) && reaches_buffer(access))
                *(LLVMIsALoadInst(access) ? &loads : &stores) = true;
    return loads && stores;
}

/* A guess, from the bound in the loop's first test. */
static bool may_vanish(const struct flow *flow, const struct loop *loop) {
    if (has_loop_property(flow, loop, "llvm.loop.unroll.full"))
        return true;
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(flow->order.items[loop->first]));
    LLVMValueRef test =
        branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    LLVMValueRef bound = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
    return bound && LLVMGetIntTypeWidth(LLVMTypeOf(bound)) <= 64 &&
           LLVMConstIntGetSExtValue(bound) <= MOST_UNASKED_COPIES && !mentions_unrolling(flow, loop) &&
           !hints_of_loop(flow, loop).count;
}

void limit_unrolling(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    EACH (struct loop, loop, flow.loops) {
        bool stays = copies_between_buffers(&flow, loop);
        EACH (struct loop, inner, flow.loops)
            stays |= inner != loop && loop_contains(&flow, loop, flow.order.items[inner->first]) &&
                     !may_vanish(&flow, inner);
        if (stays && !mentions_unrolling(&flow, loop))
            ask_to_unroll(&flow, loop, 1);
    }
}

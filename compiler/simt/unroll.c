/* Chooses which loops to unroll for a warp, and how far. */
#include "compiler/ir/loops.h"
#include "compiler/simt/passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    MOST_COPIES = 8,
    MOST_UNROLLED_INSTRUCTIONS = 160,
};

/* A guess, which only decides speed: that every lane has the same value unless it comes from an id. */
static bool varies_by_lane(LLVMValueRef value, struct map *seen) {
    if (!LLVMIsAInstruction(value) || map_get(seen, value))
        return false;
    map_set(seen, value, 1);
    if (starts_with(ir_callee_name(value), "__weft_global_id") ||
        starts_with(ir_callee_name(value), "__weft_local_id") || LLVMIsAAtomicRMWInst(value) ||
        LLVMIsAAtomicCmpXchgInst(value))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (varies_by_lane(LLVMGetOperand(value, i), seen))
            return true;
    return false;
}

static bool is_constant_step(LLVMValueRef value) {
    return LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == LLVMAdd &&
           LLVMIsAPHINode(LLVMGetOperand(value, 0)) && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

/* With a second exit, each copy would keep its test. */
static bool has_early_exit(const struct flow *flow, const struct loop *loop) {
    for (size_t i = loop->first; i + 1 < loop->first + loop->count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->order.items[i]);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++)
            if (!loop_contains(flow, loop, LLVMGetSuccessor(branch, j)))
                return true;
    }
    return false;
}

/* Whether the condition compares a counter that takes equal steps, so that its trip count is known. */
static bool tests_counter(LLVMValueRef condition) {
    for (int i = 0; LLVMIsAICmpInst(condition) && i < 2; i++) {
        LLVMValueRef value = LLVMGetOperand(condition, i);
        for (unsigned j = 0; LLVMIsAPHINode(value) && j < LLVMCountIncoming(value); j++)
            if (is_constant_step(LLVMGetIncomingValue(value, j)))
                return true;
        if (is_constant_step(value))
            return true;
    }
    return false;
}

static unsigned unroll_count(const struct flow *flow, const struct loop *loop) {
    unsigned instructions = 0;
    for (size_t i = loop->first; i < loop->first + loop->count; i++)
        EACH_IN_BLOCK (instruction, flow->order.items[i]) {
            if (LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)) &&
                !LLVMIsAIntrinsicInst(instruction))
                return 1;
            instructions += !LLVMIsAPHINode(instruction);
        }
    unsigned count = MOST_COPIES;
    while (count > 1 && count * instructions > MOST_UNROLLED_INSTRUCTIONS)
        count /= 2;
    return count;
}

static void request_unrolling(LLVMValueRef latch, unsigned count) {
    static const char name[] = "llvm.loop.unroll.count";
    LLVMContextRef context = LLVMGetGlobalContext();
    LLVMMetadataRef hint[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                              LLVMValueAsMetadata(ir_word(count))};
    /* A loop's node must start with itself. */
    LLVMMetadataRef operands[] = {LLVMTemporaryMDNode(context, NULL, 0),
                                  LLVMMDNodeInContext2(context, hint, 2)};
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, 2);
    LLVMMetadataReplaceAllUsesWith(operands[0], node);
    LLVMSetMetadata(latch, ir_metadata_kind("llvm.loop"), LLVMMetadataAsValue(context, node));
}

/* Lanes with different trip counts would each wait through both the unrolled loop and its remainder. */
void choose_unrolling(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    EACH (struct loop, loop, flow.loops) {
        LLVMValueRef latch = LLVMGetBasicBlockTerminator(flow.order.items[loop->first + loop->count - 1]);
        if (!loop->innermost || !LLVMIsABranchInst(latch) || !LLVMIsConditional(latch) ||
            LLVMGetMetadata(latch, ir_metadata_kind("llvm.loop")) || has_early_exit(&flow, loop) ||
            !tests_counter(LLVMGetCondition(latch)) ||
            varies_by_lane(LLVMGetCondition(latch), &(struct map){0}))
            continue;
        request_unrolling(latch, unroll_count(&flow, loop));
    }
}

/* Puts instructions and blocks in the order that the code generator then keeps, and marks the rare blocks. */
#include "compiler/ir/loops.h"
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"

enum {
    SELDOM_RATIO = 100
};

static bool uses(LLVMValueRef user, LLVMValueRef value) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == value)
            return true;
    return false;
}

static void delay_update(LLVMValueRef phi, LLVMValueRef update) {
    LLVMValueRef last_use = NULL;
    for (LLVMValueRef next = LLVMGetNextInstruction(update);
         !LLVMIsATerminatorInst(next) && !uses(next, update); next = LLVMGetNextInstruction(next))
        if (uses(next, phi))
            last_use = next;
    if (!last_use)
        return;
    LLVMInstructionRemoveFromParent(update);
    LLVMInsertIntoBuilder(ir_before(LLVMGetNextInstruction(last_use)), update);
}

/* A variable's next value can take its register only after the last use of its present one. */
void delay_loop_updates(LLVMValueRef function) {
    EACH_INSTRUCTION (phi, function)
        for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++)
            if (LLVMIsABinaryOperator(LLVMGetIncomingValue(phi, i)))
                delay_update(phi, LLVMGetIncomingValue(phi, i));
}

/* A warp runs its lanes with the lowest address first, so they reconverge wherever their paths join. */
void order_blocks(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    for (size_t i = 1; i < flow.order.count; i++)
        LLVMMoveBasicBlockAfter(flow.order.items[i], flow.order.items[i - 1]);
}

/* As __builtin_expect leaves it. */
static bool is_unlikely(LLVMValueRef branch, unsigned side) {
    LLVMValueRef weights = LLVMGetMetadata(branch, ir_metadata_kind("prof"));
    if (!weights || !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return false;
    int first = LLVMGetNumOperands(weights) - 2;
    return LLVMConstIntGetZExtValue(LLVMGetOperand(weights, first + side)) * SELDOM_RATIO <
           LLVMConstIntGetZExtValue(LLVMGetOperand(weights, first + !side));
}

/* The blocks are in order. A loop's exit may be unlikely in each round, but it is taken in the end. */
void mark_seldom_blocks(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    struct map likely = {0};
    map_set(&likely, LLVMGetFirstBasicBlock(function), 1);
    EACH (struct LLVMOpaqueBasicBlock, block, flow.order) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; map_get(&likely, block) && i < LLVMGetNumSuccessors(branch); i++) {
            bool counts = !is_unlikely(branch, i);
            for (size_t j = 0; !counts && j < flow.loops.count; j++)
                counts = loop_contains(&flow, flow.loops.items[j], block) &&
                         !loop_contains(&flow, flow.loops.items[j], LLVMGetSuccessor(branch, i));
            if (counts)
                map_set(&likely, LLVMGetSuccessor(branch, i), 1);
        }
        if (!map_get(&likely, block))
            emit_seldom_mark(ir_before(branch));
    }
}

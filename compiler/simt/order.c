/* Puts instructions and blocks in the order that the code generator then keeps. */
#include "compiler/ir/loops.h"
#include "compiler/simt/passes.h"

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

/* A fault in libsimt's memcpy could not name the line that called it. So a copy that may fault, and is too
   long for the code generator to spell out, becomes a loop in its own line. */
#include "compiler/middle/copy_loops.h"
#include "compiler/simt/passes.h"

enum {
    MOST_SPELT_OUT = 8
};

static bool may_fault(LLVMValueRef pointer) {
    while (LLVMIsAGetElementPtrInst(pointer) &&
           LLVMIsAConstant(LLVMGetOperand(pointer, LLVMGetNumOperands(pointer) - 1)) &&
           LLVMIsAConstant(LLVMGetOperand(pointer, 1)))
        pointer = LLVMGetOperand(pointer, 0);
    return ir_is_kind(pointer, LLVMPointerTypeKind) && !LLVMIsAAllocaInst(pointer) &&
           !LLVMIsAGlobalVariable(pointer);
}

/* Where alignment is not known, the addresses decide which of two loops does the work. */
static void expand(LLVMValueRef call) {
    LLVMBuilderRef builder = ir_before(call);
    LLVMValueRef bytes = LLVMBuildIntCast2(builder, LLVMGetOperand(call, 2), LLVMInt32Type(), false, ""),
                 bits = bytes;
    if (block_unit_bytes(call) < 4) {
        for (unsigned i = 0; i < (LLVMIsAMemSetInst(call) ? 1 : 2); i++)
            bits = LLVMBuildOr(builder, bits,
                               LLVMBuildPtrToInt(builder, LLVMGetOperand(call, i), LLVMInt32Type(), ""), "");
        LLVMValueRef aligned = LLVMBuildIsNull(builder, LLVMBuildAnd(builder, bits, ir_word(3), ""), "");
        LLVMValueRef singly = LLVMBuildSelect(builder, aligned, ir_word(0), bytes, "");
        bytes = LLVMBuildSub(builder, bytes, singly, "");
        insert_block_loop(call, 1, singly);
    }
    insert_block_loop(call, 4, bytes);
    ir_replace(call, NULL);
}

void expand_long_copies(LLVMValueRef function) {
    EACH_INSTRUCTION (call, function) {
        if (!LLVMIsAMemIntrinsic(call) ||
            !(may_fault(LLVMGetOperand(call, 0)) || may_fault(LLVMGetOperand(call, 1))))
            continue;
        LLVMValueRef bytes = LLVMGetOperand(call, 2);
        if (!LLVMIsAConstantInt(bytes) ||
            LLVMConstIntGetZExtValue(bytes) / block_unit_bytes(call) > MOST_SPELT_OUT)
            expand(call);
    }
}

/* Makes volatile and atomic loads bypass the cache, so that a loop that waits for another work-item ends. */
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"

static bool is_private(LLVMValueRef address) {
    while (LLVMIsAGetElementPtrInst(address))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAAllocaInst(address);
}

/* The pieces go through a variable, which the optimiser removes again, whatever the type. */
static void lower_load(LLVMValueRef load) {
    LLVMValueRef function = ir_function_of(load);
    unsigned bytes = LLVMStoreSizeOfType(ir_layout(function), LLVMTypeOf(load));
    unsigned piece = 1u << __builtin_ctz(bytes | LLVMGetAlignment(load) | 4);
    LLVMValueRef copy = LLVMBuildAlloca(ir_before(ir_first_instruction(function)), LLVMTypeOf(load), "");
    LLVMBuilderRef builder = ir_before(load);
    for (unsigned offset = 0; offset < bytes; offset += piece) {
        LLVMValueRef word = emit_volatile_load(
            builder, ir_byte_offset(builder, LLVMGetOperand(load, 0), ir_word(offset)), piece);
        LLVMValueRef store =
            LLVMBuildStore(builder, LLVMBuildTrunc(builder, word, LLVMIntType(8 * piece), ""),
                           ir_byte_offset(builder, copy, ir_word(offset)));
        LLVMSetAlignment(store, 1);
    }
    ir_replace(load, LLVMBuildLoad2(builder, LLVMTypeOf(load), copy, ""));
}

void lower_volatile_loads(LLVMValueRef function) {
    EACH_INSTRUCTION (load, function)
        if (LLVMIsALoadInst(load) &&
            (LLVMGetVolatile(load) || LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic) &&
            !is_private(LLVMGetOperand(load, 0)))
            lower_load(load);
}

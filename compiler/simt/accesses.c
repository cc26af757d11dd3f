/* Rewrites the memory accesses that the code generator would get wrong: long copies, and volatile loads. */
#include "compiler/middle/copy_loops.h"
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"

#include <string.h>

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

/* A fault in libsimt's memcpy could not name the line that called it. So a copy that may fault, and is too
   long for the code generator to spell out, becomes a loop in its own line. So does a volatile one, whose
   loads must bypass the cache. */
void expand_long_copies(LLVMValueRef function) {
    EACH_INSTRUCTION (call, function) {
        if (!LLVMIsAMemIntrinsic(call) ||
            !(may_fault(LLVMGetOperand(call, 0)) || may_fault(LLVMGetOperand(call, 1))))
            continue;
        LLVMValueRef bytes = LLVMGetOperand(call, 2);
        if (is_volatile_block(call) || !LLVMIsAConstantInt(bytes) ||
            LLVMConstIntGetZExtValue(bytes) / block_unit_bytes(call) > MOST_SPELT_OUT)
            expand(call);
    }
}

static bool is_private(LLVMValueRef address) {
    while (LLVMIsAGetElementPtrInst(address))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAAllocaInst(address);
}

static bool is_ordered(LLVMValueRef access) {
    return LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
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

/* Volatile and atomic loads bypass the cache, so that a loop that waits for another work-item ends. */
void lower_volatile_loads(LLVMValueRef function) {
    EACH_INSTRUCTION (load, function)
        if (LLVMIsALoadInst(load) && is_ordered(load) && !is_private(LLVMGetOperand(load, 0)))
            lower_load(load);
}

bool orders_stores(LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function)
        if (LLVMIsAFenceInst(instruction) || !strcmp(ir_callee_name(instruction), "__weft_fence") ||
            (LLVMIsAStoreInst(instruction) && is_ordered(instruction) &&
             !is_private(LLVMGetOperand(instruction, 1))))
            return true;
    return false;
}

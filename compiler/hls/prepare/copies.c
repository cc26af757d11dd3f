/* Turns memcpy, memmove and memset into accesses. Short ones need no loop, so the loop around them stays
 * innermost. */
#include "compiler/hls/prepare/passes.h"
#include "compiler/middle/copy_loops.h"

enum {
    MOST_STRAIGHT_BYTES = 256,
    MOST_SHIFT_BYTES = 64 << 10,
};

static bool has_at_most(LLVMValueRef call, uint64_t bytes) {
    LLVMValueRef size = LLVMGetOperand(call, 2);
    return LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) <= bytes;
}

static LLVMValueRef with_properties(LLVMValueRef access, LLVMValueRef call) {
    LLVMSetAlignment(access, block_unit_bytes(call));
    LLVMSetVolatile(access, is_volatile_block(call));
    return access;
}

/* All loads come first, so the two ranges may overlap. */
static void expand_straight(LLVMValueRef call, unsigned unit) {
    LLVMBuilderRef builder = ir_before(call);
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    LLVMTypeRef type = LLVMIntType(8 * unit);
    size_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)) / unit;
    LLVMValueRef *values = allocate(count + 1, sizeof(LLVMValueRef));
    for (size_t i = 0; i < count; i++)
        values[i] =
            LLVMIsAMemSetInst(call)
                ? LLVMBuildMul(builder, LLVMBuildZExt(builder, from, type, ""),
                               LLVMConstInt(type, 0x01010101U >> (32 - 8 * unit), false), "")
                : with_properties(
                      LLVMBuildLoad2(builder, type, ir_byte_offset(builder, from, ir_word(unit * i)), ""),
                      call);
    for (size_t i = 0; i < count; i++)
        with_properties(LLVMBuildStore(builder, values[i], ir_byte_offset(builder, to, ir_word(unit * i))),
                        call);
    ir_replace(call, NULL);
}

/* NULL unless the pointer is at a constant offset in a private variable. */
static LLVMValueRef variable_at(LLVMValueRef pointer) {
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            if (!LLVMIsAConstantInt(LLVMGetOperand(pointer, i)))
                return NULL;
    return LLVMIsAAllocaInst(pointer);
}

/* The optimiser makes one memmove of a shift register's loop, which keeps the array out of registers. */
void expand_shifts(LLVMValueRef function) {
    EACH_INSTRUCTION (call, function)
        if (LLVMIsAMemIntrinsic(call) && !LLVMIsAMemSetInst(call) && has_at_most(call, MOST_SHIFT_BYTES) &&
            variable_at(LLVMGetOperand(call, 0)) &&
            variable_at(LLVMGetOperand(call, 0)) == variable_at(LLVMGetOperand(call, 1)))
            expand_straight(call, block_unit_bytes(call));
}

void expand_block_operations(LLVMValueRef function) {
    EACH_INSTRUCTION (call, function) {
        if (!LLVMIsAMemIntrinsic(call))
            continue;
        if (has_at_most(call, MOST_STRAIGHT_BYTES)) {
            expand_straight(
                call, LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)) % 4 ? block_unit_bytes(call) : 4);
        } else {
            insert_block_loop(call, block_unit_bytes(call) == 4 ? 4 : 1, LLVMGetOperand(call, 2));
            ir_replace(call, NULL);
        }
    }
}

/* A copy from volatile memory is volatile at both ends, which would keep its target out of registers. */
void drop_private_volatile(LLVMValueRef function) {
    EACH_INSTRUCTION (access, function)
        if (ir_accessed_type(access) && variable_at(LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL)))
            LLVMSetVolatile(access, false);
}

/* Replaces the primitives, and the operations that LLVM would turn into branches or library calls, with the
   unit's own instructions. No optimiser understands the result, so this comes last. */
#include "compiler/simt/arithmetic.h"
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"
#include "protocol/protocol.h"

#include <string.h>

/* The name ends in the dimension, if it has one. */
static const struct {
    const char *name;
    bool is_item;
    unsigned index;
} queries[] = {
    {"__weft_global_id_", true, WEFT_ITEM_GLOBAL_ID},
    {"__weft_local_id_", true, WEFT_ITEM_LOCAL_ID},
    {"__weft_group_id_", true, WEFT_ITEM_GROUP_ID},
    {"__weft_local_size_", false, WEFT_PARAM_LOCAL_SIZE},
    {"__weft_group_count_", false, WEFT_PARAM_GROUP_COUNT},
    {"__weft_global_offset_", false, WEFT_PARAM_GLOBAL_OFFSET},
    {"__weft_work_dim", false, WEFT_PARAM_WORK_DIM},
    {"__weft_printf_buffer", false, WEFT_PARAM_PRINTF_BUFFER},
};

static LLVMValueRef lower_primitive(LLVMBuilderRef builder, LLVMValueRef call, const char *name) {
    if (!strcmp(name, "__weft_barrier"))
        return emit_control(builder, WEFT_FUNCT_BARRIER);
    if (!strcmp(name, "__weft_fence"))
        return emit_fence(builder);
    for (size_t i = 0; i < WEFT_COUNT(queries); i++) {
        if (!starts_with(name, queries[i].name))
            continue;
        char dimension = name[strlen(queries[i].name)];
        unsigned index = queries[i].index + (dimension ? dimension - '0' : 0);
        return queries[i].is_item ? emit_item(builder, index)
                                  : emit_parameter(builder, LLVMTypeOf(call), index);
    }
    return NULL;
}

static LLVMValueRef lower_compare_exchange(LLVMBuilderRef builder, LLVMValueRef exchange) {
    LLVMValueRef expected = LLVMGetOperand(exchange, 1);
    if (!ir_is_integer(expected, 32))
        fail("the device has atomics only on 32-bit values");
    LLVMValueRef old =
        emit_compare_exchange(builder, LLVMGetOperand(exchange, 0), expected, LLVMGetOperand(exchange, 2));
    LLVMValueRef result = LLVMBuildInsertValue(builder, LLVMGetUndef(LLVMTypeOf(exchange)), old, 0, "");
    return LLVMBuildInsertValue(builder, result, LLVMBuildICmp(builder, LLVMIntEQ, old, expected, ""), 1, "");
}

static LLVMValueRef lower_instruction(LLVMBuilderRef builder, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUnreachable:
        ir_call(builder, "llvm.trap", LLVMVoidType(), NULL, 0);
        return NULL;
    case LLVMFence:
        return emit_fence(builder);
    case LLVMAtomicCmpXchg:
        return lower_compare_exchange(builder, instruction);
    case LLVMCall:
        /* A tail call would leave the call depth, by which the warp schedules its lanes, unchanged. */
        LLVMSetTailCall(instruction, false);
        return lower_primitive(builder, instruction, ir_callee_name(instruction));
    default:
        return NULL;
    }
}

static void rewrite_each(LLVMValueRef function, LLVMValueRef (*rewrite)(LLVMBuilderRef, LLVMValueRef)) {
    EACH_INSTRUCTION (instruction, function) {
        LLVMValueRef replacement = rewrite(ir_before(instruction), instruction);
        if (replacement)
            ir_replace(instruction, replacement);
    }
}

/* Each rewrite may leave work for the later ones. */
void lower_operations(LLVMValueRef function) {
    rewrite_each(function, lower_instruction);
    rewrite_each(function, lower_float_conversion);
    rewrite_each(function, lower_float_rounding);
    rewrite_each(function, lower_min_max);
    rewrite_each(function, lower_wide_comparison);
    rewrite_each(function, lower_select);
}

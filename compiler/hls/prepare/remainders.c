/* A sum that is kept below a modulus needs no division, but one subtraction at the most. A loop that carries
   such a sum can then start an iteration in each cycle. */
#include "compiler/hls/prepare/passes.h"

#include <sys/param.h>

enum {
    LOOK_DEPTH = 5
};

static bool is_remainder(LLVMValueRef value) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return (opcode == LLVMURem || opcode == LLVMSRem) && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 32 &&
           LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1)) > 0;
}

/* As an unsigned number. By induction, the remainder that is in question is not negative. */
static uint64_t most(LLVMValueRef value, LLVMValueRef remainder, unsigned depth) {
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    uint64_t any = bits < 63 ? (UINT64_C(1) << bits) - 1 : INT64_MAX, found = 0;
    if (LLVMIsAConstantInt(value) && bits < 63)
        return LLVMConstIntGetZExtValue(value);
    if (!LLVMIsAInstruction(value) || !depth-- || bits >= 63)
        return any;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (is_remainder(value) && (opcode == LLVMURem || value == remainder))
        return LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) - 1;
    if (opcode != LLVMZExt && opcode != LLVMTrunc && opcode != LLVMAdd && opcode != LLVMAnd &&
        opcode != LLVMPHI && opcode != LLVMSelect)
        return any;
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++) {
        uint64_t own = most(LLVMGetOperand(value, i), remainder, depth);
        found = opcode == LLVMAdd ? found + own : opcode == LLVMAnd && i ? MIN(found, own) : MAX(found, own);
    }
    return MIN(found, any);
}

static bool needs_one_step(LLVMValueRef remainder) {
    uint64_t modulus = LLVMConstIntGetZExtValue(LLVMGetOperand(remainder, 1));
    uint64_t dividend = most(LLVMGetOperand(remainder, 0), remainder, LOOK_DEPTH);
    return dividend < 2 * modulus && !(dividend >> (LLVMGetIntTypeWidth(LLVMTypeOf(remainder)) - 1));
}

/* One's bound may rest on another, so all are found first. */
void replace_remainders(LLVMValueRef function) {
    struct list found = {0};
    EACH_INSTRUCTION (remainder, function)
        if (is_remainder(remainder) && needs_one_step(remainder))
            list_add(&found, remainder);
    EACH (void, remainder, found) {
        LLVMBuilderRef builder = ir_before(remainder);
        LLVMValueRef value = LLVMGetOperand(remainder, 0), modulus = LLVMGetOperand(remainder, 1);
        ir_replace(remainder, LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, value, modulus, ""),
                                              value, LLVMBuildSub(builder, value, modulus, ""), ""));
    }
}

/* PoCL's built-ins overflow at the edges of their domains, as abs does at the least integer. That is harmless
   on a processor, but the optimiser may assume that it never happens. This takes the assumption away. */
#include "compiler/middle/passes.h"

static bool has_edge_flag(LLVMValueRef instruction) {
    const char *callee = ir_callee_name(instruction);
    return starts_with(callee, "llvm.abs.") || starts_with(callee, "llvm.ctlz.") ||
           starts_with(callee, "llvm.cttz.");
}

static bool is_integral(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(ir_is_kind(value, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type) ==
           LLVMIntegerTypeKind;
}

/* The C API cannot clear an instruction's flags, but a new one has none. */
static LLVMValueRef with_some_result(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        return LLVMBuildFreeze(
            builder,
            LLVMBuildCast(builder, opcode, LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction), ""), "");
    if (!LLVMIsABinaryOperator(instruction) || !is_integral(instruction))
        return NULL;
    LLVMValueRef right = LLVMGetOperand(instruction, 1);
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, LLVMGetOperand(instruction, 0), right, "");
    bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    return shifts && !LLVMIsAConstant(right) ? LLVMBuildFreeze(builder, result, "") : result;
}

void allow_overflow(LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function) {
        if (has_edge_flag(instruction))
            LLVMSetOperand(instruction, 1, LLVMConstNull(LLVMInt1Type()));
        LLVMValueRef replacement = with_some_result(ir_before(instruction), instruction);
        if (replacement)
            ir_replace(instruction, replacement);
    }
}

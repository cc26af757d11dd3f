/* Does in 32 bits what the source does in size_t, wherever the values are known to fit. LLVM narrows address
   arithmetic by itself, but not loop counters, comparisons and divisions. */
#include "compiler/ir/loops.h"
#include "compiler/middle/passes.h"

static bool fits(const struct map *fitting, LLVMValueRef value) {
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value) <= UINT32_MAX;
    return LLVMIsAZExtInst(value) ? LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) <= 32
                                  : map_get(fitting, value);
}

static bool operand_fits(const struct map *fitting, LLVMValueRef user, int index) {
    return fits(fitting, LLVMGetOperand(user, index));
}

/* The comparison by which a loop has just found the sum's first operand, its counter, below a bound. */
static LLVMValueRef guard_of(const struct flow *flow, LLVMValueRef sum) {
    LLVMValueRef counter = LLVMGetOperand(sum, 0);
    if (!LLVMIsAPHINode(counter))
        return NULL;
    LLVMBasicBlockRef header = LLVMGetInstructionParent(counter), block = LLVMGetInstructionParent(sum);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
    LLVMValueRef test =
        LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    if (!test || !LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntULT ||
        LLVMGetOperand(test, 0) != counter || block == header)
        return NULL;
    EACH (struct loop, loop, flow->loops) {
        if (flow->order.items[loop->first] == header && loop_contains(flow, loop, block) &&
            !loop_contains(flow, loop, LLVMGetSuccessor(branch, 1)) && loop_predecessor(flow, loop))
            return test;
    }
    return NULL;
}

static bool result_fits(const struct flow *flow, const struct map *fitting, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLShr:
    case LLVMUDiv:
        return operand_fits(fitting, instruction, 0);
    case LLVMAnd:
    case LLVMURem:
        return operand_fits(fitting, instruction, 0) || operand_fits(fitting, instruction, 1);
    case LLVMOr:
    case LLVMXor:
        return operand_fits(fitting, instruction, 0) && operand_fits(fitting, instruction, 1);
    case LLVMSelect:
        return operand_fits(fitting, instruction, 1) && operand_fits(fitting, instruction, 2);
    case LLVMAdd: {
        LLVMValueRef guard = guard_of(flow, instruction);
        return guard && LLVMGetOperand(instruction, 1) == ir_long(1) && operand_fits(fitting, guard, 1);
    }
    case LLVMPHI:
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            if (!operand_fits(fitting, instruction, i))
                return false;
        return true;
    default:
        return false;
    }
}

/* Assumes that every value fits until that is refuted, since a loop's values depend on themselves. */
static struct map find_fitting(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    struct map fitting = {0};
    EACH_INSTRUCTION (instruction, function)
        if (ir_is_integer(instruction, 64))
            map_set(&fitting, instruction, 1);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_INSTRUCTION (instruction, function)
            if (map_get(&fitting, instruction) && !result_fits(&flow, &fitting, instruction)) {
                map_set(&fitting, instruction, 0);
                changed = true;
            }
    }
    return fitting;
}

static LLVMValueRef low_word(LLVMBuilderRef builder, LLVMValueRef value) {
    return LLVMBuildTrunc(builder, value, LLVMInt32Type(), "");
}

static LLVMValueRef narrow_phi(LLVMValueRef wide) {
    LLVMValueRef phi = LLVMBuildPhi(ir_before(wide), LLVMInt32Type(), "");
    struct map values = {0}; /* a switch may come from one block by several edges */
    for (unsigned i = 0; i < LLVMCountIncoming(wide); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(wide, i);
        if (!map_get(&values, from))
            map_set(&values, from,
                    (size_t)low_word(ir_before(LLVMGetBasicBlockTerminator(from)),
                                     LLVMGetIncomingValue(wide, i)));
        LLVMAddIncoming(phi, &(LLVMValueRef){(LLVMValueRef)map_get(&values, from)}, &from, 1);
    }
    return LLVMBuildZExt(ir_after(phi), phi, LLVMInt64Type(), "");
}

/* The divisor is often a signed int, which fits unless it is negative, and then exceeds the dividend. */
static LLVMValueRef narrow_division(LLVMValueRef division) {
    LLVMBuilderRef builder = ir_before(division);
    LLVMValueRef dividend = low_word(builder, LLVMGetOperand(division, 0)),
                 divisor = LLVMGetOperand(division, 1);
    LLVMValueRef small = LLVMBuildICmp(builder, LLVMIntULE, divisor, ir_long(UINT32_MAX), "");
    divisor = LLVMBuildSelect(builder, small, low_word(builder, divisor), ir_word(UINT32_MAX), "");
    LLVMValueRef result =
        LLVMBuildSelect(builder, small, LLVMBuildUDiv(builder, dividend, divisor, ""), ir_word(0), "");
    if (LLVMGetInstructionOpcode(division) == LLVMURem)
        result = LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, result, divisor, ""), "");
    return LLVMBuildZExt(builder, result, LLVMInt64Type(), "");
}

void narrow_sizes(LLVMValueRef function) {
    struct map fitting = find_fitting(function);
    struct list chosen = {0};
    EACH_INSTRUCTION (instruction, function) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        bool divides = (opcode == LLVMUDiv || opcode == LLVMURem) && ir_is_integer(instruction, 64) &&
                       !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
        if (divides ? operand_fits(&fitting, instruction, 0)
                    : opcode == LLVMPHI && map_get(&fitting, instruction))
            list_add(&chosen, instruction);
    }
    EACH (void, wide, chosen)
        ir_replace(wide, (LLVMIsAPHINode(wide) ? narrow_phi : narrow_division)(wide));
}

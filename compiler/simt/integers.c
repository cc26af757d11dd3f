/* Lowers the integer operations for which the unit has better ways than LLVM knows: 64-bit division, products
   and shifts, rotations, and counts of bits. */
#include "base/paths.h"
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"

#include <string.h>

#define DIVIDE "divide_wide" /* in inline/divide.c */

static void call_divide(LLVMValueRef division) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if (!ir_is_integer(division, 64) || !(is_signed || opcode == LLVMUDiv || opcode == LLVMURem))
        return;
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    uint64_t inverse = 0;
    if (LLVMIsAConstantInt(divisor)) {
        uint64_t size = LLVMConstIntGetZExtValue(divisor);
        size = is_signed && size >> 63 ? -size : size;
        if (__builtin_popcountll(size) <= 1)
            return;
        inverse = UINT64_MAX / size;
    }
    LLVMValueRef arguments[] = {LLVMGetOperand(division, 0), divisor, ir_long(inverse), ir_word(is_signed),
                                ir_word(opcode == LLVMURem || opcode == LLVMSRem)};
    ir_replace(division,
               ir_call(ir_before(division), DIVIDE, LLVMInt64Type(), arguments, WEFT_COUNT(arguments)));
}

/* A call would cost its caller most of its registers. */
bool expand_wide_divisions(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function)
            call_divide(instruction);
    if (!LLVMGetNamedFunction(module, DIVIDE))
        return false;
    struct weft_writer bitcode = read_file(need_memory(weft_own_path("share/weft/divide.bc")));
    ir_link(module, ir_parse(bitcode.data, bitcode.bytes));
    LLVMSetLinkage(LLVMGetNamedFunction(module, DIVIDE), LLVMInternalLinkage);
    return true;
}

struct words {
    LLVMValueRef low, high;
};

static struct words split(LLVMBuilderRef builder, LLVMValueRef value) {
    return (struct words){to_word(builder, value, false), upper_word(builder, value)};
}

/* LLVM does better with a product of two signed words. */
static bool is_mergeable_product(LLVMValueRef value, LLVMValueRef user) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMMul &&
           !LLVMGetNextUse(LLVMGetFirstUse(value)) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(user) &&
           !(LLVMIsASExtInst(LLVMGetOperand(value, 0)) && LLVMIsASExtInst(LLVMGetOperand(value, 1)));
}

static LLVMValueRef multiply_add(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
    return LLVMBuildAdd(builder, LLVMBuildMul(builder, a, b, ""), c, "");
}

LLVMValueRef lower_wide_multiply_add(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if ((opcode != LLVMAdd && opcode != LLVMSub) || !ir_is_integer(instruction, 64))
        return NULL;
    int side = opcode == LLVMSub || is_mergeable_product(LLVMGetOperand(instruction, 1), instruction);
    LLVMValueRef product = LLVMGetOperand(instruction, side);
    if (!is_mergeable_product(product, instruction))
        return NULL;
    /* The factor to negate is the one that is not a mere word, which would lose its upper zeros. */
    int second = upper_word(builder, LLVMGetOperand(product, 1)) != ir_word(0) ||
                 LLVMIsAConstant(LLVMGetOperand(product, 1));
    LLVMValueRef factor = LLVMGetOperand(product, second);
    struct words a = split(builder, LLVMGetOperand(product, !second)),
                 b = split(builder, opcode == LLVMSub ? LLVMBuildNeg(builder, factor, "") : factor),
                 c = split(builder, LLVMGetOperand(instruction, !side));
    LLVMValueRef high = emit_operation(builder, OP_MULTIPLY_ADD_HIGH, (LLVMValueRef[]){a.low, b.low, c.low});
    high =
        LLVMBuildAdd(builder, high,
                     multiply_add(builder, a.low, b.high, multiply_add(builder, a.high, b.low, c.high)), "");
    return join_words(builder, multiply_add(builder, a.low, b.low, c.low), high);
}

static LLVMValueRef funnel(LLVMBuilderRef builder, bool left, LLVMValueRef low, LLVMValueRef high,
                           LLVMValueRef distance) {
    return emit_operation(builder, left ? OP_FUNNEL_LEFT : OP_FUNNEL_RIGHT,
                          (LLVMValueRef[]){low, distance, high});
}

/* Shifts the four words of high:low, and keeps the upper two if `left`, or else the lower two. */
static LLVMValueRef funnel_wide(LLVMBuilderRef builder, bool left, struct words low, struct words high,
                                LLVMValueRef distance) {
    LLVMValueRef words[] = {low.low, low.high, high.low, high.high}, near[3];
    LLVMValueRef far = LLVMBuildAnd(builder, distance, ir_word(32), "");
    for (int i = 0; i < 3; i++)
        near[i] = words[i] == words[i + 1] ? words[i]
                                           : emit_select(builder, far, words[i + !left], words[i + left]);
    return join_words(builder, funnel(builder, left, near[0], near[1], distance),
                      funnel(builder, left, near[1], near[2], distance));
}

/* LLVM's own code for a constant distance is merged later. For any other, it would branch. */
LLVMValueRef lower_variable_shift(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    const char *name = ir_callee_name(instruction);
    bool funnels = starts_with(name, "llvm.fsh"), left = opcode == LLVMShl || starts_with(name, "llvm.fshl");
    bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    if (!(bits_of(instruction) == 64 ? shifts || funnels : bits_of(instruction) == 32 && funnels) ||
        LLVMIsAConstant(LLVMGetOperand(instruction, 1 + funnels)))
        return NULL;
    LLVMValueRef first = LLVMGetOperand(instruction, 0), second = LLVMGetOperand(instruction, 1),
                 distance = to_word(builder, LLVMGetOperand(instruction, 1 + funnels), false);
    if (bits_of(instruction) == 32)
        return funnel(builder, left, second, first, distance);
    struct words value = split(builder, first);
    if (funnels)
        return funnel_wide(builder, left, split(builder, second), value, distance);
    LLVMValueRef fill = opcode == LLVMAShr ? LLVMBuildAShr(builder, value.high, ir_word(31), "") : ir_word(0);
    return left ? funnel_wide(builder, true, (struct words){fill, fill}, value, distance)
                : funnel_wide(builder, false, value, (struct words){fill, fill}, distance);
}

static LLVMValueRef count_in(LLVMBuilderRef builder, enum operation operation, LLVMValueRef word) {
    return emit_operation(builder, operation, &word);
}

LLVMValueRef lower_bit_count(LLVMBuilderRef builder, LLVMValueRef instruction) {
    const char *name = ir_callee_name(instruction);
    bool leading = starts_with(name, "llvm.ctlz."), trailing = starts_with(name, "llvm.cttz.");
    unsigned bits = bits_of(instruction);
    if (!(leading || trailing || starts_with(name, "llvm.ctpop.")) || !bits || (bits > 32 && bits != 64))
        return NULL;
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    if (trailing)
        value = LLVMBuildAnd(builder, LLVMBuildNot(builder, value, ""),
                             LLVMBuildAdd(builder, value, LLVMConstAllOnes(LLVMTypeOf(value)), ""), "");
    enum operation operation = leading ? OP_LEADING_ZEROS : OP_COUNT_ONES;
    LLVMValueRef count = count_in(builder, operation, to_word(builder, value, false));
    if (bits == 64) {
        LLVMValueRef high = upper_word(builder, value), above = count_in(builder, operation, high);
        count =
            LLVMBuildAdd(builder, above, leading ? emit_select(builder, high, ir_word(0), count) : count, "");
    } else if (leading) {
        count = LLVMBuildSub(builder, count, ir_word(32 - bits), "");
    }
    return LLVMBuildIntCast2(builder, count, LLVMTypeOf(instruction), false, "");
}

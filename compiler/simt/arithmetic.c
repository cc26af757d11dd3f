/* Maps selects, minima and roundings to the unit's conditional move, min, max and fcvt. */
#include "compiler/simt/arithmetic.h"

#include "compiler/simt/instructions.h"

#include <string.h>

/* 0 for anything but an integer. */
static unsigned bits_of(LLVMValueRef value) {
    return ir_is_kind(value, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
}

static LLVMValueRef to_word(LLVMBuilderRef builder, LLVMValueRef value, bool is_signed) {
    return LLVMBuildIntCast2(builder, value, LLVMInt32Type(), is_signed, "");
}

static LLVMValueRef upper_word(LLVMBuilderRef builder, LLVMValueRef value) {
    if (LLVMIsAZExtInst(value) && bits_of(LLVMGetOperand(value, 0)) <= 32)
        return ir_word(0);
    return to_word(builder, LLVMBuildLShr(builder, value, ir_long(32), ""), false);
}

static const char *rounding_mode(LLVMValueRef value) {
    static const char *const modes[][2] = {{"llvm.floor.f32", "rdn"},    {"llvm.ceil.f32", "rup"},
                                           {"llvm.trunc.f32", "rtz"},    {"llvm.round.f32", "rmm"},
                                           {"llvm.rint.f32", "rne"},     {"llvm.nearbyint.f32", "rne"},
                                           {"llvm.roundeven.f32", "rne"}};
    for (size_t i = 0; i < WEFT_COUNT(modes); i++)
        if (!strcmp(ir_callee_name(value), modes[i][0]))
            return modes[i][1];
    return NULL;
}

LLVMValueRef lower_float_conversion(LLVMBuilderRef builder, LLVMValueRef instruction) {
    bool signed_saturating = !strcmp(ir_callee_name(instruction), "llvm.fptosi.sat.i32.f32");
    bool saturating = signed_saturating || !strcmp(ir_callee_name(instruction), "llvm.fptoui.sat.i32.f32");
    bool is_signed = signed_saturating || LLVMIsAFPToSIInst(instruction);
    if (!(saturating || is_signed || LLVMIsAFPToUIInst(instruction)) || !bits_of(instruction) ||
        bits_of(instruction) > 32)
        return NULL;
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    const char *mode = rounding_mode(value);
    if (!mode && !saturating)
        return NULL;
    value = mode ? LLVMGetOperand(value, 0) : value;
    LLVMValueRef word = emit_float_to_word(builder, value, is_signed, mode ? mode : "rtz");
    if (saturating)
        return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, value, value, ""), word,
                               ir_word(0), "");
    return LLVMBuildTrunc(builder, word, LLVMTypeOf(instruction), "");
}

LLVMValueRef lower_float_rounding(LLVMBuilderRef builder, LLVMValueRef instruction) {
    const char *mode = rounding_mode(instruction);
    if (!mode)
        return NULL;
    LLVMTypeRef type = LLVMFloatType();
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    LLVMValueRef whole = LLVMBuildSIToFP(builder, emit_float_to_word(builder, value, true, mode), type, "");
    whole = ir_call(builder, "llvm.copysign.f32", type, (LLVMValueRef[]){whole, value}, 2);
    LLVMValueRef size = ir_call(builder, "llvm.fabs.f32", type, &value, 1);
    return LLVMBuildSelect(builder,
                           LLVMBuildFCmp(builder, LLVMRealOLT, size, LLVMConstReal(type, 0x1p23), ""), whole,
                           value, "");
}

static LLVMValueRef min_max(LLVMBuilderRef builder, bool is_max, bool is_signed, LLVMValueRef a,
                            LLVMValueRef b) {
    if (bits_of(a) > 32) {
        LLVMValueRef less = LLVMBuildICmp(builder, is_signed ? LLVMIntSLT : LLVMIntULT, a, b, "");
        return LLVMBuildSelect(builder, less, is_max ? b : a, is_max ? a : b, "");
    }
    LLVMValueRef word = emit_min_max(builder, is_max, is_signed, to_word(builder, a, is_signed),
                                     to_word(builder, b, is_signed));
    return LLVMBuildTrunc(builder, word, LLVMTypeOf(a), "");
}

LLVMValueRef lower_min_max(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (!LLVMIsAIntrinsicInst(instruction) || !bits_of(instruction) ||
        LLVMGetNumArgOperands(instruction) != 2)
        return NULL;
    const char *name = ir_callee_name(instruction) + strlen("llvm.");
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    if (starts_with(name + 1, "min.") || starts_with(name + 1, "max."))
        return min_max(builder, starts_with(name + 1, "max."), name[0] == 's', a, b);
    if (starts_with(name, "abs."))
        return min_max(builder, true, true, a, LLVMBuildNeg(builder, a, ""));
    if (starts_with(name, "usub.sat."))
        return LLVMBuildSub(builder, min_max(builder, true, false, a, b), b, "");
    if (starts_with(name, "uadd.sat."))
        return LLVMBuildAdd(builder, min_max(builder, false, false, a, LLVMBuildNot(builder, b, "")), b, "");
    return NULL;
}

LLVMValueRef lower_wide_comparison(LLVMBuilderRef builder, LLVMValueRef instruction) {
    static const struct {
        LLVMIntPredicate whole, upper, lower;
    } orders[] = {{LLVMIntULT, LLVMIntULT, LLVMIntULT}, {LLVMIntULE, LLVMIntULT, LLVMIntULE},
                  {LLVMIntUGT, LLVMIntUGT, LLVMIntUGT}, {LLVMIntUGE, LLVMIntUGT, LLVMIntUGE},
                  {LLVMIntSLT, LLVMIntSLT, LLVMIntULT}, {LLVMIntSLE, LLVMIntSLT, LLVMIntULE},
                  {LLVMIntSGT, LLVMIntSGT, LLVMIntUGT}, {LLVMIntSGE, LLVMIntSGT, LLVMIntUGE}};
    if (!LLVMIsAICmpInst(instruction) || !ir_is_integer(LLVMGetOperand(instruction, 0), 64))
        return NULL;
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    for (size_t i = 0; i < WEFT_COUNT(orders); i++) {
        if (orders[i].whole != LLVMGetICmpPredicate(instruction))
            continue;
        LLVMValueRef upper_a = upper_word(builder, a), upper_b = upper_word(builder, b);
        LLVMValueRef lower = LLVMBuildICmp(builder, orders[i].lower, to_word(builder, a, false),
                                           to_word(builder, b, false), "");
        LLVMValueRef tied = LLVMBuildICmp(builder, LLVMIntEQ, upper_a, upper_b, "");
        LLVMValueRef upper = LLVMBuildICmp(builder, orders[i].upper, upper_a, upper_b, "");
        /* Where the side that should be less has an upper half of 0, that half can only be less or tied. */
        if ((orders[i].upper == LLVMIntULT && upper_a == ir_word(0)) ||
            (orders[i].upper == LLVMIntUGT && upper_b == ir_word(0)))
            return LLVMBuildOr(builder, upper, lower, "");
        return LLVMBuildOr(builder, upper, LLVMBuildAnd(builder, tied, lower, ""), "");
    }
    return NULL;
}

/* A word that is non-zero when the condition holds or, if `inverted`, when it does not. */
struct test {
    LLVMValueRef word;
    bool inverted;
};

static struct test test_of(LLVMBuilderRef builder, LLVMValueRef condition) {
    LLVMIntPredicate predicate = LLVMIsAICmpInst(condition) ? LLVMGetICmpPredicate(condition) : 0;
    if ((predicate == LLVMIntEQ || predicate == LLVMIntNE) &&
        bits_of(LLVMGetOperand(condition, 0)) - 1 < 32) {
        LLVMValueRef difference =
            LLVMBuildXor(builder, LLVMGetOperand(condition, 0), LLVMGetOperand(condition, 1), "");
        return (struct test){to_word(builder, difference, false), predicate == LLVMIntEQ};
    }
    /* These are the comparisons whose opposite takes one instruction fewer. */
    bool inverted = predicate == LLVMIntSGE || predicate == LLVMIntSLE || predicate == LLVMIntUGE ||
                    predicate == LLVMIntULE;
    if (predicate == LLVMIntSGT || predicate == LLVMIntUGT)
        inverted =
            LLVMIsAConstantInt(LLVMGetOperand(condition, 1)) && !LLVMIsNull(LLVMGetOperand(condition, 1));
    if (LLVMIsAFCmpInst(condition))
        inverted = LLVMGetFCmpPredicate(condition) >= LLVMRealUNO;
    return (struct test){to_word(builder, inverted ? LLVMBuildNot(builder, condition, "") : condition, false),
                         inverted};
}

static LLVMValueRef select_wide(LLVMBuilderRef builder, LLVMValueRef word, LLVMValueRef then,
                                LLVMValueRef otherwise) {
    LLVMTypeRef type = LLVMTypeOf(then), wide = LLVMInt64Type();
    then = LLVMBuildBitCast(builder, then, wide, "");
    otherwise = LLVMBuildBitCast(builder, otherwise, wide, "");
    LLVMValueRef lower =
        emit_select(builder, word, to_word(builder, then, false), to_word(builder, otherwise, false));
    LLVMValueRef upper =
        emit_select(builder, word, upper_word(builder, then), upper_word(builder, otherwise));
    upper = LLVMBuildShl(builder, LLVMBuildZExt(builder, upper, wide, ""), ir_long(32), "");
    return LLVMBuildBitCast(builder, LLVMBuildOr(builder, upper, LLVMBuildZExt(builder, lower, wide, ""), ""),
                            type, "");
}

LLVMValueRef lower_select(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (!LLVMIsASelectInst(instruction))
        return NULL;
    unsigned bits = bits_of(instruction);
    bool is_wide = bits == 64 || ir_is_kind(instruction, LLVMDoubleTypeKind);
    if (!is_wide && bits != 8 && bits != 16 && bits != 32 && !ir_is_kind(instruction, LLVMFloatTypeKind) &&
        !ir_is_kind(instruction, LLVMPointerTypeKind))
        return NULL;
    struct test test = test_of(builder, LLVMGetOperand(instruction, 0));
    LLVMValueRef then = LLVMGetOperand(instruction, 1 + test.inverted),
                 otherwise = LLVMGetOperand(instruction, 2 - test.inverted);
    return (is_wide ? select_wide : emit_select)(builder, test.word, then, otherwise);
}

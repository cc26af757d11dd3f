/* Replaces the primitives, and the operations that LLVM would turn into branches or library calls, with the
   unit's own instructions. No optimiser understands the result, so this comes last. */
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

static LLVMValueRef lower_float_conversion(LLVMBuilderRef builder, LLVMValueRef instruction) {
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

static LLVMValueRef lower_float_rounding(LLVMBuilderRef builder, LLVMValueRef instruction) {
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

static LLVMValueRef lower_min_max(LLVMBuilderRef builder, LLVMValueRef instruction) {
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

static LLVMValueRef lower_wide_comparison(LLVMBuilderRef builder, LLVMValueRef instruction) {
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

static LLVMValueRef lower_select(LLVMBuilderRef builder, LLVMValueRef instruction) {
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

/* A rewrite returns what replaces the instruction, or NULL to leave it. */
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

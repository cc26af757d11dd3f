/* Lowers the operations on doubles. A double stays a pair of ordinary registers, as in LLVM's soft float, so
   only arithmetic, comparisons and conversions change. The results are the same with and without the
   hardware. */
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"
#include "protocol/protocol.h"

#include <string.h>

#define SIGN 0x80000000U
#define INFINITE 0x7ff00000U

static_assert(LLVMRealOEQ == (int)WEFT_RELATION_EQUAL && LLVMRealOGT == (int)WEFT_RELATION_GREATER &&
                  LLVMRealOLT == (int)WEFT_RELATION_LESS && LLVMRealUNO == (int)WEFT_RELATION_UNORDERED,
              "a predicate is the set of relations for which it holds");

static bool is_double(LLVMValueRef value) {
    return ir_is_kind(value, LLVMDoubleTypeKind);
}

static bool is_float(LLVMValueRef value) {
    return ir_is_kind(value, LLVMFloatTypeKind);
}

static bool calls(LLVMValueRef value, const char *name) {
    return !strcmp(ir_callee_name(value), name);
}

/* Of a double or a 64-bit integer. */
static LLVMValueRef word_of(LLVMBuilderRef builder, LLVMValueRef value, bool high) {
    LLVMValueRef bits = LLVMBuildBitCast(builder, value, LLVMInt64Type(), "");
    return high ? upper_word(builder, bits) : to_word(builder, bits, false);
}

/* Each operand is a float, or has 64 bits. */
static LLVMValueRef operate(LLVMBuilderRef builder, unsigned code, enum rounding rounding, LLVMTypeRef type,
                            LLVMValueRef *operands, unsigned count) {
    LLVMValueRef words[6];
    unsigned word_count = 0, floats = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = operands[i];
        if (code == WEFT_DOUBLE_FROM_FLOAT) {
            words[word_count++] = operand;
        } else if (is_float(operand)) {
            words[word_count++] = LLVMBuildBitCast(builder, operand, LLVMInt32Type(), "");
            words[word_count++] = ir_word(0);
            floats |= 1U << i;
        } else {
            words[word_count++] = word_of(builder, operand, false);
            words[word_count++] = word_of(builder, operand, true);
        }
    }
    if (type != LLVMDoubleType() && type != LLVMInt64Type())
        return emit_double(builder, code, floats, rounding, type, words, word_count);
    LLVMTypeRef pair_type = LLVMStructType((LLVMTypeRef[]){LLVMInt32Type(), LLVMInt32Type()}, 2, false);
    LLVMValueRef pair = emit_double(builder, code, floats, rounding, pair_type, words, word_count);
    LLVMValueRef low = LLVMBuildExtractValue(builder, pair, 0, "");
    return LLVMBuildBitCast(builder, join_words(builder, low, LLVMBuildExtractValue(builder, pair, 1, "")),
                            type, "");
}

static LLVMValueRef compute(LLVMBuilderRef builder, unsigned code, LLVMValueRef *operands, unsigned count) {
    return operate(builder, code, ROUND_NEAREST_EVEN, LLVMDoubleType(), operands, count);
}

static LLVMValueRef is_related(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, unsigned relations) {
    LLVMValueRef found =
        operate(builder, WEFT_DOUBLE_COMPARE, ROUND_NEAREST_EVEN, LLVMInt32Type(), (LLVMValueRef[]){a, b}, 2);
    return LLVMBuildICmp(builder, LLVMIntNE, LLVMBuildAnd(builder, found, ir_word(relations), ""), ir_word(0),
                         "");
}

/* The high word, whose last bit also stands for the low word. It compares with any constant that fits the
   other 31 bits just as the whole double does. */
static LLVMValueRef key_of(LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntNE, word_of(builder, value, false), ir_word(0), "");
    more = LLVMBuildZExt(builder, more, LLVMInt32Type(), "");
    return LLVMBuildOr(builder, word_of(builder, value, true), more, "");
}

static LLVMValueRef is_within(LLVMBuilderRef builder, LLVMValueRef key, uint32_t least, uint32_t most) {
    if (least > most)
        return LLVMConstNull(LLVMInt1Type());
    return LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, key, ir_word(least), ""),
                         ir_word(most - least + 1), "");
}

static LLVMValueRef is_nan(LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMValueRef size = LLVMBuildShl(builder, key_of(builder, value), ir_word(1), "");
    return LLVMBuildICmp(builder, LLVMIntUGT, size, ir_word(INFINITE << 1), "");
}

static unsigned mirrored(unsigned relations) {
    unsigned both = WEFT_RELATION_GREATER | WEFT_RELATION_LESS, order = relations & both;
    return order && order != both ? relations ^ both : relations;
}

/* For ordered relations, and a constant that is not negative. */
static LLVMValueRef compare_key(LLVMBuilderRef builder, LLVMValueRef key, uint32_t constant,
                                unsigned relations) {
    unsigned equal = relations & WEFT_RELATION_EQUAL ? 1 : 0;
    LLVMValueRef is_equal = constant
                                ? LLVMBuildICmp(builder, LLVMIntEQ, key, ir_word(constant), "")
                                : LLVMBuildIsNull(builder, LLVMBuildShl(builder, key, ir_word(1), ""), "");
    /* Zero's two signs are in no one range. */
    LLVMValueRef holds =
        equal && (!constant || relations == WEFT_RELATION_EQUAL) ? is_equal : LLVMConstNull(LLVMInt1Type());
    if (relations & WEFT_RELATION_GREATER)
        holds = LLVMBuildOr(builder, is_within(builder, key, constant + 1 - equal, INFINITE), holds, "");
    if (relations & WEFT_RELATION_LESS) {
        LLVMValueRef less = is_within(builder, key, SIGN + 1, SIGN | INFINITE);
        if (constant)
            less =
                LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntSLT, key, ir_word(constant + equal), ""),
                             LLVMBuildICmp(builder, LLVMIntULE, key, ir_word(SIGN | INFINITE), ""), "");
        holds = LLVMBuildOr(builder, less, holds, "");
    }
    return holds;
}

/* A few plain instructions are quicker than the shared operator. Returns NULL if they will not do. */
static LLVMValueRef compare_inline(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                                   unsigned relations) {
    if (relations == LLVMRealUNO)
        return LLVMBuildOr(builder, is_nan(builder, a), is_nan(builder, b), "");
    if (relations == LLVMRealORD)
        return LLVMBuildNot(builder, LLVMBuildOr(builder, is_nan(builder, a), is_nan(builder, b), ""), "");
    if (!LLVMIsAConstantFP(b))
        return NULL;
    uint64_t bits = LLVMConstIntGetZExtValue(LLVMConstBitCast(b, LLVMInt64Type()));
    uint32_t size = bits >> 32 & ~SIGN;
    if (bits << 31 || size > INFINITE)
        return NULL;
    LLVMValueRef key = key_of(builder, a);
    if (bits >> 63) {
        key = LLVMBuildXor(builder, key, ir_word(SIGN), "");
        relations = mirrored(relations);
    }
    if (relations & WEFT_RELATION_UNORDERED)
        return LLVMBuildNot(builder, compare_key(builder, key, size, relations ^ LLVMRealPredicateTrue), "");
    return compare_key(builder, key, size, relations);
}

static enum rounding rounding_of(LLVMValueRef value) {
    static const char *const names[] = {"llvm.rint.f64", "llvm.trunc.f64", "llvm.floor.f64", "llvm.ceil.f64",
                                        "llvm.round.f64"};
    enum rounding rounding = ROUND_NEAREST_EVEN;
    while (rounding < NO_ROUNDING && !calls(value, names[rounding]))
        rounding++;
    return rounding;
}

/* A rounding before the conversion becomes part of it. */
static LLVMValueRef to_integer(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
    enum rounding rounding = rounding_of(value);
    if (rounding != NO_ROUNDING)
        value = LLVMGetOperand(value, 0);
    bool is_long = LLVMGetIntTypeWidth(type) > 32;
    unsigned code = (is_long ? WEFT_DOUBLE_TO_LONG : WEFT_DOUBLE_TO_INT) + !is_signed;
    LLVMValueRef whole = operate(builder, code, rounding == NO_ROUNDING ? ROUND_TO_ZERO : rounding,
                                 is_long ? LLVMInt64Type() : LLVMInt32Type(), &value, 1);
    return LLVMBuildTrunc(builder, whole, type, "");
}

static LLVMValueRef to_integer_saturating(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type,
                                          bool is_signed) {
    LLVMValueRef nan = is_nan(builder, rounding_of(value) == NO_ROUNDING ? value : LLVMGetOperand(value, 0));
    return LLVMBuildSelect(builder, nan, LLVMConstNull(type), to_integer(builder, value, type, is_signed),
                           "");
}

static bool is_small_integer(LLVMValueRef value) {
    return bits_of(value) && bits_of(value) <= 64;
}

static LLVMValueRef lower_conversion(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMFPExt && is_double(instruction) && is_float(value))
        return compute(builder, WEFT_DOUBLE_FROM_FLOAT, &value, 1);
    if (opcode == LLVMFPTrunc && is_double(value) && type == LLVMFloatType())
        return operate(builder, WEFT_DOUBLE_TO_FLOAT, ROUND_NEAREST_EVEN, type, &value, 1);
    if ((opcode == LLVMFPToSI || opcode == LLVMFPToUI) && is_double(value) && is_small_integer(instruction))
        return to_integer(builder, value, type, opcode == LLVMFPToSI);
    if ((opcode != LLVMSIToFP && opcode != LLVMUIToFP) || !is_double(instruction) || !is_small_integer(value))
        return NULL;
    value = LLVMBuildIntCast2(builder, value, LLVMInt64Type(), opcode == LLVMSIToFP, "");
    return compute(builder, opcode == LLVMSIToFP ? WEFT_DOUBLE_FROM_LONG : WEFT_DOUBLE_FROM_ULONG, &value, 1);
}

/* From 2^52 on, every double is whole. */
static LLVMValueRef make_whole(LLVMBuilderRef builder, LLVMValueRef value, enum rounding rounding) {
    LLVMValueRef whole = operate(builder, WEFT_DOUBLE_TO_LONG, rounding, LLVMInt64Type(), &value, 1);
    whole = compute(builder, WEFT_DOUBLE_FROM_LONG, &whole, 1);
    whole = ir_call(builder, "llvm.copysign.f64", LLVMDoubleType(), (LLVMValueRef[]){whole, value}, 2);
    LLVMValueRef size = LLVMBuildShl(builder, word_of(builder, value, true), ir_word(1), "");
    LLVMValueRef has_fraction = LLVMBuildICmp(builder, LLVMIntULT, size, ir_word((1023U + 52) << 21), "");
    return LLVMBuildSelect(builder, has_fraction, whole, value, "");
}

static LLVMValueRef lower_intrinsic(LLVMBuilderRef builder, LLVMValueRef call) {
    if (!LLVMGetNumArgOperands(call) || !is_double(LLVMGetOperand(call, 0)))
        return NULL;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    if (calls(call, "llvm.sqrt.f64"))
        return compute(builder, WEFT_DOUBLE_SQRT, &a, 1);
    if (calls(call, "llvm.minnum.f64") || calls(call, "llvm.maxnum.f64")) {
        unsigned wins = calls(call, "llvm.minnum.f64") ? WEFT_RELATION_LESS : WEFT_RELATION_GREATER;
        return LLVMBuildSelect(builder, is_related(builder, a, b, wins | WEFT_RELATION_SECOND_NAN), a, b, "");
    }
    bool is_signed = starts_with(ir_callee_name(call), "llvm.fptosi.sat.");
    if ((is_signed || starts_with(ir_callee_name(call), "llvm.fptoui.sat.")) &&
        (ir_is_integer(call, 32) || ir_is_integer(call, 64)))
        return to_integer_saturating(builder, a, LLVMTypeOf(call), is_signed);
    return NULL;
}

static LLVMValueRef lower_rounding(LLVMBuilderRef builder, LLVMValueRef instruction) {
    enum rounding rounding = rounding_of(instruction);
    return rounding == NO_ROUNDING ? NULL : make_whole(builder, LLVMGetOperand(instruction, 0), rounding);
}

/* Arithmetic takes a float as it is, which saves the conversion's turn on the operator. */
static LLVMValueRef unextended(LLVMBuilderRef builder, LLVMValueRef value) {
    bool negated = LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMFNeg;
    LLVMValueRef extension = negated ? LLVMGetOperand(value, 0) : value;
    if (!LLVMIsAFPExtInst(extension) || !is_float(LLVMGetOperand(extension, 0)))
        return value;
    return negated ? LLVMBuildFNeg(builder, LLVMGetOperand(extension, 0), "") : LLVMGetOperand(extension, 0);
}

static LLVMValueRef lower_arithmetic(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (!is_double(instruction) ||
        !(LLVMIsABinaryOperator(instruction) || calls(instruction, "llvm.fma.f64")))
        return NULL;
    LLVMValueRef left = unextended(builder, LLVMGetOperand(instruction, 0));
    LLVMValueRef right = unextended(builder, LLVMGetOperand(instruction, 1));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
        return compute(builder, WEFT_DOUBLE_ADD, (LLVMValueRef[]){left, right}, 2);
    case LLVMFSub:
        return compute(builder, WEFT_DOUBLE_SUB, (LLVMValueRef[]){left, right}, 2);
    case LLVMFDiv:
        return compute(builder, WEFT_DOUBLE_DIVIDE, (LLVMValueRef[]){left, right}, 2);
    case LLVMFMul:
        return compute(builder, WEFT_DOUBLE_MUL, (LLVMValueRef[]){ir_long(0), left, right}, 3);
    case LLVMCall: {
        LLVMValueRef addend = LLVMGetOperand(instruction, 2);
        if (is_float(left) || is_float(right))
            addend = unextended(builder, addend);
        return compute(builder, WEFT_DOUBLE_FMA, (LLVMValueRef[]){addend, left, right}, 3);
    }
    default:
        return NULL;
    }
}

static LLVMValueRef lower_for_hardware(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (LLVMIsAIntrinsicInst(instruction))
        return lower_intrinsic(builder, instruction);
    if (LLVMIsACastInst(instruction))
        return lower_conversion(builder, instruction);
    if (!LLVMIsAFCmpInst(instruction) || !is_double(LLVMGetOperand(instruction, 0)))
        return NULL;
    return is_related(builder, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                      LLVMGetFCmpPredicate(instruction));
}

/* Left alone, software would round the product of a * b + c. */
static LLVMValueRef lower_for_any_device(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (calls(instruction, "llvm.fmuladd.f64"))
        return ir_call(builder, "llvm.fma.f64", LLVMDoubleType(),
                       (LLVMValueRef[]){LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                                        LLVMGetOperand(instruction, 2)},
                       3);
    if (LLVMIsAFCmpInst(instruction) && is_double(LLVMGetOperand(instruction, 0)))
        return compare_inline(builder, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                              LLVMGetFCmpPredicate(instruction));
    return NULL;
}

/* Returns whether it has replaced anything. */
static bool rewrite_module(LLVMModuleRef module, LLVMValueRef (*rewrite)(LLVMBuilderRef, LLVMValueRef)) {
    bool changed = false;
    EACH_FUNCTION (function, module)
        changed |= ir_rewrite_each(function, rewrite);
    return changed;
}

/* Arithmetic takes in some conversions, and those take in some roundings, so they go in that order. */
bool lower_doubles(LLVMModuleRef module, bool has_hardware) {
    rewrite_module(module, lower_for_any_device);
    if (!has_hardware)
        return false;
    bool computes = rewrite_module(module, lower_arithmetic);
    computes |= rewrite_module(module, lower_for_hardware);
    return rewrite_module(module, lower_rounding) || computes;
}

/* Spells the added instructions with the assembler's .insn directive. */
#include "compiler/simt/instructions.h"

#include "protocol/protocol.h"

#include <string.h>

enum {
    MOST_OPERANDS = 3,
    OPCODE_OP = 0x33,
    OPCODE_AMO = 0x2f,
    FUNCT7_MIN_MAX = 0x05,
    FUNCT7_AMOCAS = 0x14,
};

/* An instruction that names memory among its constraints has side effects; any other is a pure function. */
static LLVMValueRef emit(LLVMBuilderRef builder, LLVMTypeRef result, const char *text,
                         const char *constraints, LLVMValueRef *operands, unsigned count) {
    assert(count <= MOST_OPERANDS);
    LLVMTypeRef types[MOST_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(operands[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    bool has_effects = strstr(constraints, "memory");
    LLVMValueRef assembly =
        LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints, strlen(constraints),
                         has_effects, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, type, assembly, operands, count, "");
    ir_add_attribute(call, FUNCTION_ITSELF, "nounwind");
    if (!has_effects)
        ir_mark_pure(call);
    return call;
}

static LLVMValueRef emit_query(LLVMBuilderRef builder, LLVMTypeRef type, unsigned funct, unsigned immediate) {
    return emit(builder, type,
                format_text(".insn i %d, %u, $0, zero, %u", WEFT_OPCODE_WEFT, funct, immediate),
                type == LLVMFloatType() ? "=f" : "=r", NULL, 0);
}

LLVMValueRef emit_parameter(LLVMBuilderRef builder, LLVMTypeRef type, unsigned word) {
    return emit_query(builder, type,
                      type == LLVMFloatType() ? WEFT_FUNCT_PARAMETER_FLOAT : WEFT_FUNCT_PARAMETER, word);
}

LLVMValueRef emit_item(LLVMBuilderRef builder, unsigned item) {
    return emit_query(builder, LLVMInt32Type(), WEFT_FUNCT_ITEM, item);
}

LLVMValueRef emit_select(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef then,
                         LLVMValueRef otherwise) {
    bool is_float = ir_is_kind(then, LLVMFloatTypeKind);
    return emit(builder, LLVMTypeOf(then),
                format_text(".insn r4 %d, %d, 0, $0, $1, ${2:z}, ${3:z}", WEFT_OPCODE_TERNARY, is_float),
                is_float ? "=f,r,f,f" : "=r,r,rJ,rJ", (LLVMValueRef[]){condition, then, otherwise}, 3);
}

LLVMValueRef emit_min_max(LLVMBuilderRef builder, bool is_max, bool is_signed, LLVMValueRef a,
                          LLVMValueRef b) {
    int funct3 = 4 + 2 * is_max + !is_signed;
    return emit(builder, LLVMInt32Type(),
                format_text(".insn r %d, %d, %d, $0, ${1:z}, ${2:z}", OPCODE_OP, funct3, FUNCT7_MIN_MAX),
                "=r,rJ,rJ", (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef emit_float_to_word(LLVMBuilderRef builder, LLVMValueRef value, bool is_signed,
                                const char *rounding) {
    return emit(builder, LLVMInt32Type(),
                format_text("fcvt.%s.s $0, $1, %s", is_signed ? "w" : "wu", rounding), "=r,f", &value, 1);
}

LLVMValueRef emit_volatile_load(LLVMBuilderRef builder, LLVMValueRef address, unsigned bytes) {
    assert(bytes == 1 || bytes == 2 || bytes == 4);
    unsigned funct3 = bytes == 4 ? 2 : 3 + bytes; /* as in lw, lbu and lhu */
    return emit(builder, LLVMInt32Type(),
                format_text(".insn i %d, %u, $0, 0($1)", WEFT_OPCODE_LOAD_VOLATILE, funct3), "=r,r,~{memory}",
                &address, 1);
}

LLVMValueRef emit_compare_exchange(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef expected,
                                   LLVMValueRef desired) {
    return emit(builder, LLVMInt32Type(),
                format_text(".insn r %d, 2, %d, $0, $1, ${2:z}", OPCODE_AMO, FUNCT7_AMOCAS),
                "=r,r,rJ,0,~{memory}", (LLVMValueRef[]){address, desired, expected}, 3);
}

LLVMValueRef emit_fence(LLVMBuilderRef builder) {
    return emit(builder, LLVMVoidType(), "", "~{memory}", NULL, 0);
}

LLVMValueRef emit_control(LLVMBuilderRef builder, unsigned funct) {
    LLVMValueRef call =
        emit(builder, LLVMVoidType(), format_text(".insn i %d, %u, zero, zero, 0", WEFT_OPCODE_WEFT, funct),
             "~{memory}", NULL, 0);
    ir_add_attribute(call, FUNCTION_ITSELF, "convergent");
    return call;
}

/* Turns each printf call into a record, as in formats/printf_buffer.h, and a call that appends it. */
#include "compiler/middle/passes.h"

static void store_at(LLVMBuilderRef builder, LLVMValueRef record, uint32_t offset, LLVMValueRef value) {
    LLVMSetAlignment(LLVMBuildStore(builder, value, ir_byte_offset(builder, record, ir_word(offset))), 4);
}

static LLVMValueRef argument_value(LLVMBuilderRef builder, LLVMValueRef call, unsigned index) {
    LLVMValueRef value = LLVMGetOperand(call, index);
    LLVMAttributeRef by_value = ir_attribute(call, index + 1, "byval");
    if (by_value)
        return LLVMBuildLoad2(builder, LLVMGetTypeAttributeValue(by_value), value, "");
    if (ir_is_kind(value, LLVMPointerTypeKind))
        return LLVMBuildPtrToInt(builder, value, index ? LLVMInt64Type() : LLVMInt32Type(), "");
    /* The host widens a float, which would take software here. */
    if (LLVMIsAFPExtInst(value) && ir_is_kind(LLVMGetOperand(value, 0), LLVMFloatTypeKind))
        return LLVMGetOperand(value, 0);
    return value;
}

static void lower_call(LLVMValueRef call, LLVMTargetDataRef layout) {
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *values = allocate(count, sizeof(LLVMValueRef));
    uint32_t *sizes = allocate(count, sizeof *sizes), bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        values[i] = argument_value(ir_before(call), call, i);
        sizes[i] = LLVMABISizeOfType(layout, LLVMTypeOf(values[i]));
        bytes += 4 + align_up(sizes[i], 4);
    }

    LLVMBuilderRef builder = ir_before(ir_first_instruction(ir_function_of(call)));
    LLVMValueRef record = LLVMBuildAlloca(builder, LLVMArrayType(LLVMInt32Type(), bytes / 4), "record");
    builder = ir_before(call);
    /* The format is laid out like an argument, but with the size of the whole record before it. */
    for (uint32_t i = 0, offset = 0; i < count; offset += 4 + align_up(sizes[i++], 4)) {
        store_at(builder, record, offset, ir_word(i ? sizes[i] : bytes));
        store_at(builder, record, offset + 4, values[i]);
    }
    ir_replace(call, ir_call(builder, "__weft_printf", LLVMInt32Type(),
                             (LLVMValueRef[]){record, ir_word(bytes)}, 2));
}

void lower_printf(LLVMModuleRef module) {
    LLVMValueRef declaration = LLVMGetNamedFunction(module, "printf");
    if (!declaration || !LLVMIsDeclaration(declaration))
        return;
    EACH_USE (use, declaration)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            lower_call(LLVMGetUser(use), LLVMGetModuleDataLayout(module));
}

/* Each loop is in a function of its own at first, since the C API cannot split a basic block. */
#include "compiler/middle/copy_loops.h"

#include "compiler/middle/program.h"

/* Defines void name(to, from or value, count), which works on `count` units, upwards or else downwards. */
static void define_block_operation(LLVMValueRef function, LLVMTypeRef unit, bool may_overlap,
                                   bool is_volatile) {
    LLVMValueRef to = LLVMGetParam(function, 0), source = LLVMGetParam(function, 1),
                 count = LLVMGetParam(function, 2);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlock(function, ""), body = LLVMAppendBasicBlock(function, ""),
                      end = LLVMAppendBasicBlock(function, "");
    LLVMBuilderRef builder = ir_at_end(entry);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, count, ""), end, body);

    builder = ir_at_end(body);
    LLVMValueRef done = LLVMBuildPhi(builder, LLVMInt32Type(), ""),
                 next = LLVMBuildAdd(builder, done, ir_word(1), "");
    LLVMValueRef index = done, value = NULL;
    if (may_overlap)
        index = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, to, source, ""),
                                LLVMBuildSub(builder, count, next, ""), done, "");
    if (ir_is_kind(source, LLVMPointerTypeKind))
        value = LLVMBuildLoad2(builder, unit, LLVMBuildGEP2(builder, unit, source, &index, 1, ""), "");
    else
        value = LLVMBuildMul(builder, LLVMBuildZExt(builder, source, unit, ""),
                             LLVMConstInt(unit, 0x01010101, false), "");
    if (LLVMIsALoadInst(value))
        LLVMSetVolatile(value, is_volatile);
    LLVMSetVolatile(LLVMBuildStore(builder, value, LLVMBuildGEP2(builder, unit, to, &index, 1, "")),
                    is_volatile);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, count, ""), end, body);
    LLVMAddIncoming(done, (LLVMValueRef[]){ir_word(0), next}, (LLVMBasicBlockRef[]){entry, body}, 2);
    LLVMBuildRetVoid(ir_at_end(end));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    set_device_attributes(function);
    ir_add_attribute(function, FUNCTION_ITSELF, "alwaysinline");
}

unsigned block_unit_bytes(LLVMValueRef call) {
    LLVMValueRef bytes = LLVMGetOperand(call, 2);
    uint64_t bits = 4 | (LLVMIsAConstantInt(bytes) ? LLVMConstIntGetZExtValue(bytes) : 1);
    for (unsigned i = 0; i < (LLVMIsAMemSetInst(call) ? 1 : 2); i++) {
        LLVMAttributeRef alignment = ir_attribute(call, i + 1, "align");
        bits |= alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
    }
    return 1u << __builtin_ctzll(bits);
}

bool is_volatile_block(LLVMValueRef call) {
    return !LLVMIsNull(LLVMGetOperand(call, 3));
}

void insert_block_loop(LLVMValueRef call, unsigned unit_bytes, LLVMValueRef bytes) {
    const char *callee = ir_callee_name(call),
               *name = format_text("weft.%s.%u%s", callee, unit_bytes,
                                   is_volatile_block(call) ? ".volatile" : "");
    LLVMBuilderRef builder = ir_before(call);
    LLVMValueRef count = LLVMBuildLShr(builder, LLVMBuildIntCast2(builder, bytes, LLVMInt32Type(), false, ""),
                                       ir_word(__builtin_ctz(unit_bytes)), "");
    LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), count};
    LLVMValueRef function = LLVMGetCalledValue(ir_call(builder, name, LLVMVoidType(), arguments, 3));
    if (LLVMIsDeclaration(function))
        define_block_operation(function, LLVMIntType(8 * unit_bytes), starts_with(callee, "llvm.memmove"),
                               is_volatile_block(call));
}

/* Shapes the IR for translation. */
#include "compiler/common/passes.h"
#include "compiler/hls/steps.h"

#include <CL/cl.h>

#define TIDY "scalarizer,sroa,early-cse<memssa>," INSTCOMBINE ",simplifycfg"

/* Defines void name(to, from or value, count), which works on `count` units, upwards or else downwards. */
static void define_block_operation(LLVMValueRef function, LLVMTypeRef unit, bool may_overlap) {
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
    LLVMBuildStore(builder, value, LLVMBuildGEP2(builder, unit, to, &index, 1, ""));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, count, ""), end, body);
    LLVMAddIncoming(done, (LLVMValueRef[]){ir_word(0), next}, (LLVMBasicBlockRef[]){entry, body}, 2);
    LLVMBuildRetVoid(ir_at_end(end));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    set_device_attributes(function);
    ir_add_attribute(function, FUNCTION_ITSELF, "alwaysinline");
}

static bool is_word_aligned(LLVMValueRef call, unsigned index) {
    LLVMAttributeRef alignment = ir_attribute(call, index + 1, "align");
    return !ir_is_kind(LLVMGetOperand(call, index), LLVMPointerTypeKind) ||
           (alignment && LLVMGetEnumAttributeValue(alignment) >= 4);
}

static void expand_block_operation(LLVMValueRef call) {
    const char *callee = ir_callee_name(call);
    LLVMValueRef bytes = LLVMGetOperand(call, 2);
    bool in_words = LLVMIsAConstantInt(bytes) && LLVMConstIntGetZExtValue(bytes) % 4 == 0 &&
                    is_word_aligned(call, 0) && is_word_aligned(call, 1);
    LLVMBuilderRef builder = ir_before(call);
    LLVMValueRef count = LLVMBuildIntCast2(builder, bytes, LLVMInt32Type(), false, "");
    LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                in_words ? LLVMBuildLShr(builder, count, ir_word(2), "") : count};
    const char *name = format_text("weft.%s.%d", callee, in_words);
    LLVMValueRef function = LLVMGetCalledValue(ir_call(builder, name, LLVMVoidType(), arguments, 3));
    ir_replace(call, NULL);
    if (LLVMIsDeclaration(function))
        define_block_operation(function, LLVMIntType(in_words ? 32 : 8), starts_with(callee, "llvm.memmove"));
}

static void copy_struct_argument(LLVMValueRef function, unsigned index,
                                 const struct weft_argument *argument) {
    LLVMBuilderRef builder = ir_before(ir_first_instruction(function));
    unsigned words = (argument->bytes + 3) / 4;
    LLVMSetValueName2(LLVMGetParam(function, index), "", 0); /* leaves the name to the copy */
    LLVMValueRef copy = LLVMBuildAlloca(builder, LLVMArrayType(LLVMInt32Type(), words), argument->name);
    LLVMSetAlignment(copy, argument->alignment > 4 ? argument->alignment : 4);
    for (unsigned i = 0; i < words; i++) {
        LLVMValueRef word =
            ir_call(builder, ARGUMENT_WORD, LLVMInt32Type(), (LLVMValueRef[]){ir_word(index), ir_word(i)}, 2);
        ir_mark_pure(word);
        LLVMBuildStore(builder, word, ir_byte_offset(builder, copy, ir_word(4 * i)));
    }
    LLVMReplaceAllUsesWith(LLVMGetParam(function, index), copy);
}

static void inline_everything(LLVMModuleRef module) {
    EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        ir_remove_attribute(function, FUNCTION_ITSELF, "noinline");
        ir_add_attribute(function, FUNCTION_ITSELF, "alwaysinline");
        EACH_INSTRUCTION (call, function)
            if (LLVMIsACallInst(call))
                ir_remove_attribute(call, FUNCTION_ITSELF, "noinline");
    }
    ir_run_passes(module, "always-inline,globaldce");
}

void prepare_kernels(const struct program *program) {
    LLVMModuleRef module = program->module;
    inline_everything(module);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        const struct weft_kernel_image *kernel = &program->kernels[i];
        LLVMValueRef function = kernel_function(program, kernel);
        fix_group_size(function, kernel);
        for (unsigned index = 0; index < kernel->argument_count; index++)
            if (ir_attribute(function, index + 1, "byval"))
                copy_struct_argument(function, index, &kernel->arguments[index]);
            else if (kernel->arguments[index].address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
                ir_add_attribute(function, index + 1, "noalias"); /* so that its loads can leave loops */
    }
    ir_run_passes(module, "function(" TIDY ",loop-mssa(loop-rotate,licm),loop(indvars,loop-unroll-full)," TIDY
                          ",gvn)");
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (call, function)
            if (LLVMIsAMemIntrinsic(call))
                expand_block_operation(call);
    ir_run_passes(module, "always-inline,function(loop(loop-unroll-full)," TIDY ",adce," LOWER_SWITCH
                          ",fix-irreducible),globaldce");
    ir_verify(module);
}

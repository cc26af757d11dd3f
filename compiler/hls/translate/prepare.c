/* Inlines, unrolls and simplifies the IR until only what can be translated is left. */
#include "compiler/hls/translate/translate.h"
#include "compiler/hls/translate/values.h"
#include "compiler/ir/lines.h"
#include "compiler/ir/loops.h"
#include "compiler/middle/copy_loops.h"

#include <CL/cl.h>

#define TIDY "scalarizer,sroa,early-cse<memssa>," INSTCOMBINE ",simplifycfg"

static void expand_block_operation(LLVMValueRef call) {
    insert_block_loop(call, block_unit_bytes(call) == 4 ? 4 : 1, LLVMGetOperand(call, 2));
    ir_replace(call, NULL);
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
        ir_force_inlining(function);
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
        const struct weft_kernel_info *kernel = &program->kernels[i];
        LLVMValueRef function = kernel_function(program, kernel);
        fix_group_size(function, kernel);
        for (unsigned index = 0; index < kernel->argument_count; index++)
            if (ir_attribute(function, index + 1, "byval"))
                copy_struct_argument(function, index, &kernel->arguments[index]);
            else if (kernel->arguments[index].address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
                ir_add_attribute(function, index + 1, "noalias"); /* so that its loads can leave loops */
    }
    ir_run_passes(module, "function(lower-constant-intrinsics," TIDY ")");
    /* A kernel with very many loops keeps them as the middle end optimised them, one by one. */
    struct map with_few_loops = {0};
    EACH_FUNCTION (function, module)
        map_set(&with_few_loops, function, analyze_flow(function).loops.count <= MOST_OPTIMIZED_LOOPS);
    ir_run_passes_on(module, &with_few_loops,
                     "function(loop-mssa(loop-rotate,licm),loop(indvars,loop-unroll-full)," TIDY ",gvn)");
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (call, function)
            if (LLVMIsAMemIntrinsic(call))
                expand_block_operation(call);
    ir_run_passes(module, "always-inline");
    ir_run_passes_on(module, &with_few_loops, "function(loop(loop-unroll-full))");
    ir_run_passes(module, "function(" TIDY ",adce," LOWER_SWITCH ",fix-irreducible),globaldce");
    ir_for_each_function(module, give_accesses_lines);
    ir_verify(module);
}

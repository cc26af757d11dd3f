/* Takes the host out of a module: its processor, its calling conventions, and assumptions that a device with
   many work-items must not make. */
#include "compiler/middle/passes.h"

#include <llvm/Config/llvm-config.h>
#include <sys/param.h>

static const char *const host_attributes[] = {
    "target-cpu",   "target-features", "tune-cpu",   "frame-pointer", "min-legal-vector-width",
    "stackrealign", "uwtable",         "ssp",        "sspstrong",     "stack-protector-buffer-size",
    "optnone",      "norecurse",       "convergent", "nobuiltin",     "hot",
};

/* An uninitialised value may give an unspecified result, but must not make the optimiser delete code. */
static void forget_definedness(LLVMValueRef owner, unsigned parameter_count) {
    for (unsigned index = 0; index <= parameter_count; index++)
        ir_remove_attribute(owner, index, "noundef");
}

/* The host passes a char3 or a short3 as one number, with a fourth element for padding. From LLVM 17 on that
   element is poison, which would spread to the whole number once the call is inlined. This makes it a copy of
   the first. */
static void define_padding(LLVMValueRef instruction) {
    if (LLVM_VERSION_MAJOR < 17 || !LLVMIsAShuffleVectorInst(instruction) ||
        LLVMGetNumMaskElements(instruction) != 4 ||
        LLVMGetMaskValue(instruction, 3) != LLVMGetUndefMaskElem())
        return;
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(instruction));
    if (element != LLVMInt8Type() && element != LLVMInt16Type())
        return;
    LLVMValueRef mask[4];
    for (unsigned i = 0; i < WEFT_COUNT(mask); i++)
        mask[i] = ir_word(MAX(LLVMGetMaskValue(instruction, i), 0));
    ir_replace(instruction, LLVMBuildShuffleVector(ir_before(instruction), LLVMGetOperand(instruction, 0),
                                                   LLVMGetOperand(instruction, 1),
                                                   LLVMConstVector(mask, WEFT_COUNT(mask)), ""));
}

static void retarget_function(LLVMValueRef function) {
    for (size_t i = 0; i < WEFT_COUNT(host_attributes); i++)
        ir_remove_attribute(function, FUNCTION_ITSELF, host_attributes[i]);
    /* Clang marks every unoptimised function `noinline`, so only `cold` shows that it was meant. */
    if (!ir_attribute(function, FUNCTION_ITSELF, MARK_UNOPTIMIZED) &&
        !ir_attribute(function, FUNCTION_ITSELF, "cold"))
        ir_remove_attribute(function, FUNCTION_ITSELF, "noinline");
    forget_definedness(function, LLVMCountParams(function));
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    set_device_attributes(function);
    LLVMSetSection(function, "");

    EACH_INSTRUCTION (instruction, function)
        define_padding(instruction);
    EACH_INSTRUCTION (instruction, function) {
        /* The libraries reinterpret memory freely once they are inlined into the user's code. */
        LLVMSetMetadata(instruction, ir_metadata_kind("tbaa"), NULL);
        if (!LLVMIsACallInst(instruction))
            continue;
        LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
        ir_remove_attribute(instruction, FUNCTION_ITSELF, "convergent");
        forget_definedness(instruction, LLVMGetNumArgOperands(instruction));
    }
}

/* `restrict` speaks of one work-item, so it must not hide what others wrote before a barrier or a fence. */
static void respect_synchronization(LLVMModuleRef module) {
    LLVMValueRef barrier = LLVMGetNamedFunction(module, "__weft_barrier");
    struct map waiting = {0}, ordering = {0};
    ir_mark_users(barrier, &waiting);
    ir_mark_users(LLVMGetNamedFunction(module, "__weft_fence"), &ordering);
    EACH_FUNCTION (function, module) {
        if (function == barrier || map_get(&waiting, function))
            ir_add_attribute(function, FUNCTION_ITSELF, "convergent");
        if (!map_get(&waiting, function) && !map_get(&ordering, function))
            continue;
        for (unsigned index = 1; index <= LLVMCountParams(function); index++)
            ir_remove_attribute(function, index, "noalias");
        /* This is what is left of `restrict` in a function that has been inlined already. */
        EACH_INSTRUCTION (instruction, function)
            LLVMSetMetadata(instruction, ir_metadata_kind("noalias"), NULL);
    }
}

void retarget(LLVMModuleRef module) {
    ir_set_target(module);
    EACH_FUNCTION (function, module) {
        if (LLVMGetIntrinsicID(function))
            continue;
        retarget_function(function);
        if (!LLVMIsDeclaration(function) && !starts_with(ir_name(function), KERNEL_PREFIX))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    EACH_GLOBAL (global, module)
        if (!LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
    respect_synchronization(module);
}

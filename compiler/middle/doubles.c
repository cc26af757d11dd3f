/* Tells the user which kernels compute in double precision, which the device does slowly. */
#include "compiler/middle/passes.h"

#include <string.h>

static bool is_double(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return (ir_is_kind(value, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type) == LLVMDoubleType();
}

/* Merely holding a double proves nothing, since the host's calling convention passes small vectors in one. */
static bool computes_in_double(LLVMValueRef instruction) {
    const char *parameters = NULL;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return LLVMGetFirstUse(instruction) &&
               (is_double(instruction) || is_double(LLVMGetOperand(instruction, 0)));
    case LLVMCall:
        if (strstr(split_symbol(ir_callee_name(instruction), &parameters), "convert_double"))
            return true;
        return LLVMIsAIntrinsicInst(instruction) ? is_double(instruction)
                                                 : *parameters == 'd' || strstr(parameters, "_d");
    default:
        return false;
    }
}

/* Marks each function that computes in double precision, or calls one that does. */
static struct map find_double_users(LLVMModuleRef module) {
    struct map users = {0};
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function)
            if (!map_get(&users, function) && computes_in_double(instruction)) {
                map_set(&users, function, 1);
                ir_mark_users(function, &users);
            }
    return users;
}

struct map find_double_kernels(const struct program *program) {
    struct map functions = find_double_users(program->module), kernels = {0};
    for (uint32_t i = 0; i < program->kernel_count; i++)
        map_set(&kernels, &program->kernels[i],
                map_get(&functions, kernel_function(program, &program->kernels[i])));
    return kernels;
}

/* A built-in for floats may use doubles on a rare path, and the optimiser narrows many of the user's. */
void note_double_precision(const struct program *program, const struct map *in_source) {
    struct map optimized = find_double_users(program->module);
    for (uint32_t i = 0; i < program->kernel_count; i++)
        if (map_get(in_source, &program->kernels[i]) &&
            map_get(&optimized, kernel_function(program, &program->kernels[i])))
            note("kernel '%s' uses double precision, which runs in software; where float will do, write "
                 "constants as 1.0f or build with -cl-single-precision-constant",
                 program->kernels[i].name);
}

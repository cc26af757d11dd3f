/* Tells the user, in the source's terms, what a program needs that the device lacks. */
#include "compiler/middle/passes.h"

#include <string.h>

static const char *user_of(LLVMValueRef value) {
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(value));
    if (LLVMIsAInstruction(user))
        return source_name(ir_name(ir_function_of(user)));
    return LLVMGetFirstUse(user) ? user_of(user) : "the program";
}

static bool is_wide_atomic(const char *name, const char *parameters) {
    if (!starts_with(name, "atom"))
        return false;
    const char *c11_type = strstr(parameters, "_Atomic"), *type = strchr(parameters, 'V');
    type = c11_type ? c11_type + strlen("_Atomic") : type ? type + 1 : "";
    return *type && strchr("lmd", *type);
}

void check_features(LLVMModuleRef module) {
    EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function))
            continue;
        const char *parameters = NULL, *name = split_symbol(ir_name(function), &parameters);
        const char *feature = strstr(parameters, "ocl_image")    ? "images"
                              : is_wide_atomic(name, parameters) ? "64-bit atomics"
                                                                 : NULL;
        if (feature)
            fail("'%s' calls %s, but the device does not support %s", user_of(function), name, feature);
        if (starts_with(ir_name(function), "llvm.x86."))
            fail("'%s' calls a built-in of the host's processor, which the device is not", user_of(function));
    }
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
                fail("'%s' has inline assembly, which the device does not support",
                     source_name(ir_name(function)));
        }
}

void check_definitions(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && !LLVMGetIntrinsicID(function) &&
            !starts_with(ir_name(function), "__weft_"))
            fail("'%s' calls '%s', which is not defined", user_of(function), source_name(ir_name(function)));
    EACH_GLOBAL (global, module)
        if (LLVMIsDeclaration(global) && LLVMGetFirstUse(global) &&
            !starts_with(ir_name(global), LOCAL_PREFIX))
            fail("'%s' uses '%s', which is not defined", user_of(global), source_name(ir_name(global)));
}

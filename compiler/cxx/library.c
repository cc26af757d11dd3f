/* What becomes of calls into the C and C++ libraries. */
#include "compiler/cxx/passes.h"

#include <fnmatch.h>
#include <string.h>

#define OUTPUT_FUNCTIONS                                                                                     \
    "@(printf|fprintf|puts|fputs|putchar|fflush|_ZNSo*|_ZStlsI*basic_ostream*|_ZSt4endl*|_ZSt5flush*|"       \
    "_ZNSt8ios_base4Init*|_Zls*RSo*)"
/* OpenCL's built-in functions of the same names supply these. */
#define MATHS_FUNCTIONS                                                                                      \
    "@(?(a)@(sin|cos|tan)?(h)|atan2|exp?(2|10|m1)|log?(2|10|1p|b)|ilogb|pow|cbrt|hypot|erf?(c)|[lt]gamma|"   \
    "fmod|remainder|remquo|fdim|nextafter|ldexp|frexp|modf|sqrt|fabs|floor|ceil|round|trunc|rint|fmin|fmax|" \
    "fma)"

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const char *place_of(LLVMValueRef instruction) {
    return format_text("%s:%u", ir_file_of(instruction), LLVMGetDebugLocLine(instruction));
}

static const char *mangled(LLVMTypeRef type, const char *function) {
    if (type == ir_pointer_type())
        return strcmp(function, "modf") ? "PU9CLprivatei" : NULL;
    return type == LLVMFloatType() ? "f" : type == LLVMDoubleType() ? "d" : "i";
}

static LLVMValueRef call_builtin(LLVMBuilderRef builder, const char *name, LLVMValueRef instruction) {
    unsigned count = LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction) : 2;
    LLVMValueRef *arguments = allocate(count + 1, sizeof(LLVMValueRef));
    const char *symbol = format_text("_Z%zu%s", strlen(name), name);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = LLVMGetOperand(instruction, i);
        const char *type = mangled(LLVMTypeOf(arguments[i]), name);
        symbol =
            format_text("%s%s", symbol,
                        type ? type : format_text("PU9CLprivate%s", mangled(LLVMTypeOf(instruction), name)));
    }
    return ir_call(builder, symbol, LLVMTypeOf(instruction), arguments, count);
}

/* The name of the built-in function that does what the call does; or NULL. */
static const char *maths_name(LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    if (matches("llvm.@(sin|cos|tan|exp|exp2|exp10|log|log2|log10|pow|ldexp).f@(32|64)*", name))
        return format_text("%.*s", (int)strcspn(name + strlen("llvm."), "."), name + strlen("llvm."));
    if (matches("llvm.powi.f@(32|64)*", name))
        return "pown";
    if (matches("scalbn?(f)", name))
        return "ldexp";
    if (matches(MATHS_FUNCTIONS, name))
        return name;
    return matches(MATHS_FUNCTIONS "f", name) ? format_text("%.*s", (int)strlen(name) - 1, name) : NULL;
}

/* Vitis drops these too. A stream's operators return their stream. */
static LLVMValueRef drop_output(LLVMValueRef call) {
    static bool is_noted;
    if (!is_noted && !starts_with(ir_file_of(call), "/usr/") &&
        !strstr(ir_callee_name(call), "ios_base4Init")) {
        note("%s: a kernel prints nothing, so this output and any other is left out", place_of(call));
        is_noted = true;
    }
    return ir_is_kind(call, LLVMVoidTypeKind) ? call : LLVMConstNull(LLVMTypeOf(call));
}

/* The circuit goes on after an assertion, so that a loop with one has no further exit. */
static void replace_assertion(LLVMValueRef call) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    LLVMValueRef branch = use ? LLVMIsABranchInst(LLVMGetUser(use)) : NULL,
                 end = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef next =
        branch && LLVMIsConditional(branch) && !strcmp(ir_callee_name(call), "__assert_fail")
            ? LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == block)
            : NULL;
    ir_call(ir_before(call), ASSERTION_FAILS, LLVMVoidType(), NULL, 0);
    ir_replace(call, NULL);
    if (next && !LLVMIsAPHINode(LLVMGetFirstInstruction(next))) {
        LLVMBuildBr(ir_before(end), next);
        ir_replace(end, NULL);
    }
}

static LLVMValueRef replace_call(LLVMBuilderRef builder, LLVMValueRef call) {
    if (LLVMGetInstructionOpcode(call) == LLVMFRem)
        return call_builtin(builder, "fmod", call);
    const char *name = ir_callee_name(call);
    if (*name && matches(OUTPUT_FUNCTIONS, name))
        return drop_output(call);
    if (!*name || !LLVMIsDeclaration(LLVMGetCalledValue(call)))
        return NULL;
    LLVMValueRef first = LLVMGetOperand(call, 0);
    if (matches("?(l|ll)abs", name))
        return LLVMBuildSelect(builder,
                               LLVMBuildICmp(builder, LLVMIntSLT, first, LLVMConstNull(LLVMTypeOf(call)), ""),
                               LLVMBuildNeg(builder, first, ""), first, "");
    if (matches("llvm.l?(l)@(round|rint).*", name))
        return LLVMBuildFPToSI(
            builder,
            ir_call(builder,
                    format_text("llvm.%s%s", strstr(name, "rint") ? "rint" : "round", strrchr(name, '.')),
                    LLVMTypeOf(first), &first, 1),
            LLVMTypeOf(call), "");
    return maths_name(call) ? call_builtin(builder, maths_name(call), call) : NULL;
}

void supply_from_prelude(LLVMModuleRef module) {
    EACH_FUNCTION (function, module) {
        LLVMValueRef own = LLVMGetNamedFunction(module, format_text("__weft_%s", ir_name(function)));
        if (own && LLVMIsDeclaration(function) && !LLVMIsDeclaration(own))
            LLVMReplaceAllUsesWith(function, own);
    }
}

void replace_library_calls(LLVMModuleRef module) {
    EACH_FUNCTION (function, module) {
        struct list failures = {0};
        ir_rewrite_each(function, replace_call);
        EACH_INSTRUCTION (call, function)
            if (*ir_callee_name(call) &&
                matches("@(__assert_fail|abort|exit|_ZSt*__throw_*)", ir_callee_name(call)))
                list_add(&failures, call);
        EACH (void, call, failures)
            replace_assertion(call);
    }
}

static const char *obstacle_in(LLVMValueRef instruction) {
    const char *name = ir_callee_name(instruction), *parameters = NULL;
    if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
        return "the size of this array is not a constant";
    if (ir_is_kind(instruction, LLVMX86_FP80TypeKind))
        return "there is no hardware for `long double`; use `double`";
    if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return "it has inline assembly";
    if (!*name || !LLVMIsDeclaration(LLVMGetCalledValue(instruction)) || matches("@(llvm.|__weft_)*", name))
        return NULL;
    if (matches("@(malloc|calloc|realloc|free|_Zn[wa]m*|_Zd[la]Pv*)", name))
        return "a circuit cannot allocate memory; declare an array of a constant size";
    if (matches("__cxa_*@(throw|exception)", name))
        return "a circuit cannot throw an exception";
    const char *plain = split_symbol(name, &parameters);
    if (starts_with(name, "_Z") && (matches(MATHS_FUNCTIONS, plain) || !strcmp(plain, "pown")))
        return NULL;
    return format_text("it calls '%s', which none of the sources defines", *plain ? plain : name);
}

void refuse_what_has_no_circuit(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function) {
            const char *obstacle = obstacle_in(instruction);
            if (obstacle)
                fail("%s: cannot build a pipeline: %s",
                     place_of(LLVMGetDebugLocLine(instruction) ? instruction : function), obstacle);
        }
}

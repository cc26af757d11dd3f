/* Turns a sine and a cosine of one angle into one call of sincos, which reduces the angle once. */
#include "compiler/middle/passes.h"

#include <string.h>

struct symbols {
    const char *sine, *cosine, *both;
};

static const struct symbols symbols_by_type[] = {{"_Z3sinf", "_Z3cosf", "_Z6sincosfPU9CLprivatef"},
                                                 {"_Z3sind", "_Z3cosd", "_Z6sincosdPU9CLprivated"}};

static bool calls(LLVMValueRef instruction, const char *symbol) {
    return !strcmp(ir_callee_name(instruction), symbol);
}

static bool may_have_pair(LLVMValueRef function, const struct symbols *symbols) {
    bool has_sine = false, has_cosine = false;
    EACH_INSTRUCTION (instruction, function) {
        has_sine |= calls(instruction, symbols->sine);
        has_cosine |= calls(instruction, symbols->cosine);
    }
    return has_sine && has_cosine && !ir_attribute(function, FUNCTION_ITSELF, MARK_UNOPTIMIZED);
}

/* Leaves the two calls unused. */
static void merge(LLVMValueRef first, LLVMValueRef second, const struct symbols *symbols) {
    LLVMTypeRef type = LLVMTypeOf(first);
    LLVMValueRef place = LLVMBuildAlloca(ir_before(ir_first_instruction(ir_function_of(first))), type, "");
    LLVMBuilderRef builder = ir_before(first);
    LLVMValueRef sine =
        ir_call(builder, symbols->both, type, (LLVMValueRef[]){LLVMGetOperand(first, 0), place}, 2);
    LLVMValueRef cosine = LLVMBuildLoad2(builder, type, place, "");
    bool sine_is_first = calls(first, symbols->sine);
    LLVMReplaceAllUsesWith(first, sine_is_first ? sine : cosine);
    LLVMReplaceAllUsesWith(second, sine_is_first ? cosine : sine);
}

static void merge_in_block(LLVMBasicBlockRef block, const struct symbols *symbols) {
    struct map calls_by_angle = {0};
    EACH_IN_BLOCK (call, block) {
        if (!calls(call, symbols->sine) && !calls(call, symbols->cosine))
            continue;
        LLVMValueRef earlier = (LLVMValueRef)map_get(&calls_by_angle, LLVMGetOperand(call, 0));
        if (!earlier)
            map_set(&calls_by_angle, LLVMGetOperand(call, 0), (size_t)call);
        else if (LLVMGetFirstUse(earlier) && !calls(call, ir_callee_name(earlier)))
            merge(earlier, call, symbols);
    }
}

void merge_sines_and_cosines(LLVMModuleRef module) {
    for (const struct symbols *symbols = symbols_by_type;
         symbols < symbols_by_type + WEFT_COUNT(symbols_by_type); symbols++) {
        struct map chosen = {0};
        EACH_FUNCTION (function, module)
            if (may_have_pair(function, symbols))
                map_set(&chosen, function, 1);
        if (!chosen.count)
            continue;
        /* Equal angles become one value. */
        ir_run_passes_on(module, &chosen, "function(mem2reg,early-cse)");
        EACH_FUNCTION (function, module)
            if (map_get(&chosen, function))
                EACH_BLOCK (block, function)
                    merge_in_block(block, symbols);
    }
}

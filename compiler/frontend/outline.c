/* Many of LLVM's passes take time for the whole function at each of its loops. So in a function with very
   many loops, each becomes a function of its own, and the time to build grows only as the number of loops
   does. */
#include "compiler/common/loops.h"
#include "compiler/common/passes.h"
#include "compiler/frontend/steps.h"

enum {
    MOST_LOOPS = 128,
    MOST_LEVELS = 8, /* each round takes one level of nesting apart */
};

/* Passes skip a function that is marked `optnone`. Returns whether any function was crowded. */
static bool run_on_crowded(LLVMModuleRef module, const char *pipeline) {
    bool any = false;
    EACH_FUNCTION (function, module) {
        if (analyze_flow(function).loops.count > MOST_LOOPS)
            any = true;
        else if (!LLVMIsDeclaration(function))
            ir_add_attribute(function, FUNCTION_ITSELF, "optnone");
    }
    if (any)
        ir_run_passes(module, pipeline);
    EACH_FUNCTION (function, module)
        ir_remove_attribute(function, FUNCTION_ITSELF, "optnone");
    return any;
}

void outline_crowded_loops(LLVMModuleRef module) {
    /* Short loops go first, since their arrays can become registers only in the function that has them. */
    if (!run_on_crowded(module, "function(loop(loop-unroll-full),sroa," INSTCOMBINE ",simplifycfg)"))
        return;
    struct map original = {0};
    EACH_FUNCTION (function, module)
        map_set(&original, function, 1);
    for (int level = 0; level < MOST_LEVELS; level++)
        if (!run_on_crowded(module, "function(break-crit-edges,loop-simplify),loop-extract"))
            break;
    EACH_FUNCTION (function, module)
        if (!map_get(&original, function) && !LLVMIsDeclaration(function)) {
            ir_remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
            ir_add_attribute(function, FUNCTION_ITSELF, "noinline");
            ir_add_attribute(function, FUNCTION_ITSELF, "convergent");
        }
}

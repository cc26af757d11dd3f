/* Many of LLVM's passes take time for the whole function at each of its loops. So in a function with very
   many loops, each becomes a function of its own, and the time to build grows only as the number of loops
   does. */
#include "compiler/ir/loops.h"
#include "compiler/ir/module.h"
#include "compiler/middle/passes.h"

#define PREPARE_LOOPS "function(break-crit-edges,loop-simplify)"

enum {
    MOST_LOOPS = 128,
    MOST_LEVELS = 8, /* each round takes one level of nesting apart */
};

static size_t loop_count(LLVMValueRef function) {
    return analyze_flow(function).loops.count;
}

/* Passes skip a function that is marked `optnone`. */
static void run_on_chosen(LLVMModuleRef module, const struct map *chosen, const char *pipeline) {
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !map_get(chosen, function))
            ir_add_attribute(function, FUNCTION_ITSELF, "optnone");
    ir_run_passes(module, pipeline);
    EACH_FUNCTION (function, module)
        ir_remove_attribute(function, FUNCTION_ITSELF, "optnone");
}

/* Marks the functions that it makes. */
static void extract_outermost(LLVMModuleRef module, const struct map *from, struct map *made) {
    LLVMValueRef last = LLVMGetLastFunction(module);
    run_on_chosen(module, from, PREPARE_LOOPS ",loop-extract");
    while ((last = LLVMGetNextFunction(last)))
        if (!LLVMIsDeclaration(last))
            map_set(made, last, 1);
}

/* Takes the loops out run by run, and puts the runs back. A loop that is in no run goes back too. */
static void extract_by_runs(LLVMModuleRef module, const struct map *functions, struct map *parts) {
    struct map runs = {0};
    extract_outermost(module, functions, &runs);
    run_on_chosen(module, &runs, "function(simplifycfg)");
    struct map loops = {0};
    extract_outermost(module, &runs, &loops);
    EACH_FUNCTION (function, module) {
        if (map_get(&runs, function))
            ir_force_inlining(function);
        if (map_get(&loops, function)) {
            ir_remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
            map_set(parts, function, 1);
        }
    }
    ir_run_passes(module, "always-inline");
}

static void extract_loops(LLVMModuleRef module, struct map *parts) {
    for (int level = 0; level < MOST_LEVELS; level++) {
        struct map crowded = {0}, in_runs = {0}, others = {0};
        EACH_FUNCTION (function, module)
            if (loop_count(function) > MOST_LOOPS)
                map_set(&crowded, function, 1);
        if (!crowded.count)
            return;
        run_on_chosen(module, &crowded, PREPARE_LOOPS);
        EACH_FUNCTION (function, module)
            if (map_get(&crowded, function))
                map_set(enclose_runs_of_loops(function) ? &in_runs : &others, function, 1);
        if (others.count)
            extract_outermost(module, &others, parts);
        if (in_runs.count)
            extract_by_runs(module, &in_runs, parts);
    }
}

/* Short loops come back unrolled, since their arrays can become registers only in the function that has them.
   If few others are left, those come back too. */
void outline_crowded_loops(LLVMModuleRef module) {
    struct map parts = {0};
    extract_loops(module, &parts);
    if (!parts.count)
        return;
    run_on_chosen(module, &parts, "function(loop(loop-rotate,loop-unroll-full)," INSTCOMBINE ",simplifycfg)");
    size_t left = 0;
    EACH_FUNCTION (function, module)
        left += map_get(&parts, function) ? loop_count(function) : 0;
    EACH_FUNCTION (function, module) {
        if (!map_get(&parts, function))
            continue;
        ir_add_attribute(function, FUNCTION_ITSELF, "convergent");
        if (left <= MOST_LOOPS || !loop_count(function)) {
            ir_force_inlining(function);
        } else {
            ir_remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
            ir_add_attribute(function, FUNCTION_ITSELF, "noinline");
        }
    }
    ir_run_passes(module, "always-inline");
}

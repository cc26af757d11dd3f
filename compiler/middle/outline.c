/* In a function with more than MOST_OPTIMIZED_LOOPS loops, makes each loop a function of its own. */
#include "compiler/ir/loops.h"
#include "compiler/middle/passes.h"

#include <stdlib.h>

#define PREPARE_LOOPS "function(break-crit-edges,loop-simplify)"

enum {
    LOOPS_IN_A_CHUNK = 32,
    MOST_LEVELS = 8, /* each round takes one level of nesting apart */
};

static size_t loop_count(LLVMValueRef function) {
    return analyze_flow(function).loops.count;
}

/* For a position in the flow's order. An outermost loop counts as one node, at its header's position. */
struct dominance {
    size_t node, dominator;
    size_t loops_before;
    bool in_loop;
};

static size_t common_dominator(const struct dominance *tree, size_t a, size_t b) {
    while (a != b)
        if (a > b)
            a = tree[a].dominator;
        else
            b = tree[b].dominator;
    return a;
}

static struct dominance *find_dominators(const struct flow *flow) {
    struct dominance *tree = allocate(flow->order.count, sizeof *tree);
    for (size_t i = 0; i < flow->order.count; i++)
        tree[i] = (struct dominance){.node = i, .dominator = i};
    EACH (struct loop, loop, flow->loops) {
        for (size_t member = loop->first; member < loop->first + loop->count; member++) {
            tree[member].node = loop->first;
            tree[member].in_loop = true;
        }
    }
    for (size_t i = 0, loops = 0; i < flow->order.count; i++) {
        tree[i].loops_before = loops;
        loops += tree[i].in_loop && tree[i].node == i;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->order.items[i]);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++) {
            size_t from = tree[i].node;
            size_t to = tree[map_get(&flow->positions, LLVMGetSuccessor(branch, j)) - 1].node;
            size_t *dominator = &tree[to].dominator;
            if (to != from)
                *dominator = *dominator == to ? from : common_dominator(tree, *dominator, from);
        }
    }
    return tree;
}

/* Leaves the block with one successor, unless a phi would have to learn of that. */
static bool isolate_branch(LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsABranchInst(branch) && !LLVMIsConditional(branch))
        return true;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, i))))
            return false;
    LLVMBasicBlockRef rest = LLVMAppendBasicBlock(LLVMGetBasicBlockParent(block), "");
    LLVMMoveBasicBlockAfter(rest, block);
    LLVMInstructionRemoveFromParent(branch);
    LLVMInsertIntoBuilder(ir_at_end(rest), branch);
    LLVMBuildBr(ir_at_end(block), rest);
    return true;
}

/* `first` dominates `last`, so the new edge changes no dominance. */
static void close_chunk(LLVMBasicBlockRef first, LLVMBasicBlockRef last) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(last);
    LLVMBuildCondBr(ir_before(branch), LLVMConstNull(LLVMInt1Type()), first, LLVMGetSuccessor(branch, 0));
    LLVMInstructionEraseFromParent(branch);
    EACH_IN_BLOCK (phi, first)
        if (LLVMIsAPHINode(phi))
            LLVMAddIncoming(phi, &phi, &last, 1);
}

/* LLVM extracts only loops, and reads the whole function for each. So a long sequence of loops is first cut
   into chunks, by branches that are never taken and make each chunk look like one loop. The cuts lie on the
   chain of dominators of the last loop. Returns whether it made any; simplifying the flow undoes them. */
static bool enclose_chunks(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    struct dominance *tree = find_dominators(&flow);
    const struct loop *final = flow.loops.items[flow.loops.count - 1];
    bool any = false;
    size_t last = 0;
    for (size_t i = tree[final->first].dominator; i; i = tree[i].dominator) {
        if (tree[i].in_loop)
            continue;
        if (!last) {
            last = isolate_branch(flow.order.items[i]) ? i : 0;
        } else if (tree[last].loops_before - tree[i].loops_before >= LOOPS_IN_A_CHUNK) {
            close_chunk(flow.order.items[i], flow.order.items[last]);
            last = 0;
            any = true;
        }
    }
    free(tree);
    return any;
}

/* Marks the functions that it makes. */
static void extract_outermost(LLVMModuleRef module, const struct map *from, struct map *made) {
    LLVMValueRef last = LLVMGetLastFunction(module);
    ir_run_passes_on(module, from, PREPARE_LOOPS ",loop-extract");
    while ((last = LLVMGetNextFunction(last)))
        if (!LLVMIsDeclaration(last))
            map_set(made, last, 1);
}

/* Takes the loops out chunk by chunk, and puts the chunks back. A loop that is in no chunk goes back too. */
static void extract_by_chunks(LLVMModuleRef module, const struct map *functions, struct map *outlined) {
    struct map chunks = {0};
    extract_outermost(module, functions, &chunks);
    ir_run_passes_on(module, &chunks, "function(simplifycfg)");
    struct map loops = {0};
    extract_outermost(module, &chunks, &loops);
    EACH_FUNCTION (function, module) {
        if (map_get(&chunks, function))
            ir_force_inlining(function);
        if (map_get(&loops, function)) {
            ir_remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
            map_set(outlined, function, 1);
        }
    }
    ir_run_passes(module, "always-inline");
}

static void extract_loops(LLVMModuleRef module, struct map *outlined) {
    for (int level = 0; level < MOST_LEVELS; level++) {
        struct map over_limit = {0}, in_chunks = {0}, others = {0};
        EACH_FUNCTION (function, module)
            if (loop_count(function) > MOST_OPTIMIZED_LOOPS)
                map_set(&over_limit, function, 1);
        if (!over_limit.count)
            return;
        ir_run_passes_on(module, &over_limit, PREPARE_LOOPS);
        EACH_FUNCTION (function, module)
            if (map_get(&over_limit, function))
                map_set(enclose_chunks(function) ? &in_chunks : &others, function, 1);
        if (others.count)
            extract_outermost(module, &others, outlined);
        if (in_chunks.count)
            extract_by_chunks(module, &in_chunks, outlined);
    }
}

/* Short loops come back unrolled, since their arrays can become registers only in the function that has them.
   If few others are left, those come back too. */
void outline_excess_loops(LLVMModuleRef module) {
    struct map outlined = {0};
    extract_loops(module, &outlined);
    if (!outlined.count)
        return;
    ir_run_passes_on(module, &outlined,
                     "function(loop(loop-rotate,loop-unroll-full)," INSTCOMBINE ",simplifycfg)");
    size_t left = 0;
    EACH_FUNCTION (function, module)
        left += map_get(&outlined, function) ? loop_count(function) : 0;
    EACH_FUNCTION (function, module) {
        if (!map_get(&outlined, function))
            continue;
        ir_add_attribute(function, FUNCTION_ITSELF, "convergent");
        if (left <= MOST_OPTIMIZED_LOOPS || !loop_count(function)) {
            ir_force_inlining(function);
        } else {
            ir_remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
            ir_add_attribute(function, FUNCTION_ITSELF, "noinline");
        }
    }
    ir_run_passes(module, "always-inline");
}

/* LLVM extracts only loops, and reads the whole function for each. So a long row of loops is first cut into
   runs, by branches that are never taken and make each run look like one loop. */
#include "compiler/ir/loops.h"
#include "compiler/middle/passes.h"

#include <stdlib.h>

enum {
    LOOPS_IN_A_RUN = 32
};

/* A place in the flow's order. An outermost loop counts as one block, which stands at its header's place. */
struct place {
    size_t node, dominator;
    size_t loops_before;
    bool in_loop;
};

static size_t common_dominator(const struct place *places, size_t a, size_t b) {
    while (a != b)
        if (a > b)
            a = places[a].dominator;
        else
            b = places[b].dominator;
    return a;
}

static struct place *find_places(const struct flow *flow) {
    struct place *places = allocate(flow->order.count, sizeof *places);
    for (size_t i = 0; i < flow->order.count; i++)
        places[i] = (struct place){.node = i, .dominator = i};
    for (size_t i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        for (size_t member = loop->first; member < loop->first + loop->count; member++) {
            places[member].node = loop->first;
            places[member].in_loop = true;
        }
    }
    for (size_t i = 0, loops = 0; i < flow->order.count; i++) {
        places[i].loops_before = loops;
        loops += places[i].in_loop && places[i].node == i;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->order.items[i]);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++) {
            size_t from = places[i].node;
            size_t to = places[map_get(&flow->positions, LLVMGetSuccessor(branch, j)) - 1].node;
            size_t *dominator = &places[to].dominator;
            if (to != from)
                *dominator = *dominator == to ? from : common_dominator(places, *dominator, from);
        }
    }
    return places;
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
static void close_run(LLVMBasicBlockRef first, LLVMBasicBlockRef last) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(last);
    LLVMBuildCondBr(ir_before(branch), LLVMConstNull(LLVMInt1Type()), first, LLVMGetSuccessor(branch, 0));
    LLVMInstructionEraseFromParent(branch);
    EACH_IN_BLOCK (phi, first)
        if (LLVMIsAPHINode(phi))
            LLVMAddIncoming(phi, &phi, &last, 1);
}

/* The cuts lie on the chain of dominators of the last loop. */
bool enclose_runs_of_loops(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    struct place *places = find_places(&flow);
    const struct loop *final = flow.loops.items[flow.loops.count - 1];
    bool any = false;
    size_t last = 0;
    for (size_t i = places[final->first].dominator; i; i = places[i].dominator) {
        if (places[i].in_loop)
            continue;
        if (!last) {
            last = isolate_branch(flow.order.items[i]) ? i : 0;
        } else if (places[last].loops_before - places[i].loops_before >= LOOPS_IN_A_RUN) {
            close_run(flow.order.items[i], flow.order.items[last]);
            last = 0;
            any = true;
        }
    }
    free(places);
    return any;
}

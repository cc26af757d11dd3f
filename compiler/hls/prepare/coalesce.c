/* Makes one loop of a nest. Every back edge leads to a new header, which goes on at the header of the loop
   that the edge belonged to. Values pass through memory meanwhile, so only the branches need changing. */
#include "compiler/hls/prepare/passes.h"

struct nest {
    struct list headers;    /* the outermost first */
    struct list properties; /* of them all, as metadata */
};

static bool is_within(const struct loop *inner, const struct loop *outer) {
    return inner->first >= outer->first && inner->first < outer->first + outer->count;
}

static struct nest *find_nest(const struct flow *flow, const struct loop *root, uint32_t most_depth) {
    struct nest *nest = allocate(1, sizeof *nest);
    for (size_t i = flow->loops.count; i--;) {
        const struct loop *loop = flow->loops.items[i];
        if (!is_within(loop, root))
            continue;
        uint32_t depth = 0;
        EACH (struct loop, around, flow->loops)
            depth += is_within(loop, around) && is_within(around, root);
        if (most_depth && depth > most_depth)
            continue;
        list_add(&nest->headers, flow->order.items[loop->first]);
        struct list hints = hints_of_loop(flow, loop);
        EACH (struct hint, hint, hints)
            list_add(&nest->properties, hint_node(hint));
    }
    return nest;
}

static void redirect(LLVMValueRef branch, LLVMBasicBlockRef header, LLVMValueRef state, unsigned index,
                     LLVMBasicBlockRef target) {
    LLVMBasicBlockRef detour = LLVMAppendBasicBlock(ir_function_of(branch), "");
    LLVMBuilderRef builder = ir_at_end(detour);
    LLVMBuildStore(builder, LLVMConstInt(LLVMGetAllocatedType(state), index, false), state);
    LLVMBuildBr(builder, target);
    LLVMSetMetadata(branch, ir_metadata_kind("llvm.loop"), NULL);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == header)
            LLVMSetSuccessor(branch, i, detour);
}

static void coalesce(LLVMValueRef function, const struct nest *nest) {
    struct flow flow = analyze_flow(function);
    LLVMTypeRef type = LLVMIntType(bits_for(nest->headers.count));
    LLVMValueRef state = LLVMBuildAlloca(ir_before(ir_first_instruction(function)), type, "level");
    LLVMBasicBlockRef start = LLVMAppendBasicBlock(function, ""), latch = LLVMAppendBasicBlock(function, "");
    for (unsigned i = 0; i < nest->headers.count; i++) {
        LLVMBasicBlockRef header = nest->headers.items[i];
        struct list branches = {0};
        EACH_USE (use, LLVMBasicBlockAsValue(header))
            list_add(&branches, LLVMGetUser(use));
        EACH (void, branch, branches) {
            bool leads_back = map_get(&flow.positions, LLVMGetInstructionParent(branch)) >=
                              map_get(&flow.positions, header);
            if (leads_back || !i)
                redirect(branch, header, state, i, leads_back ? latch : start);
        }
    }
    LLVMBuilderRef builder = ir_at_end(start);
    LLVMValueRef choice = LLVMBuildSwitch(builder, LLVMBuildLoad2(builder, type, state, ""),
                                          first_of(nest->headers), nest->headers.count);
    for (unsigned i = 1; i < nest->headers.count; i++)
        LLVMAddCase(choice, LLVMConstInt(type, i, false), nest->headers.items[i]);
    struct list back = {0};
    list_add(&back, LLVMBuildBr(ir_at_end(latch), start));
    set_loop_properties(&back, &nest->properties);
}

void coalesce_loops(struct pipeline *pipeline, LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    struct list nests = {0};
    struct map taken = {0};
    for (size_t i = flow.loops.count; i--;) {
        const struct loop *loop = flow.loops.items[i];
        struct list hints = hints_of_loop(&flow, loop);
        struct hint *hint = find_hint(&hints, HINT_COALESCE);
        if (!hint || map_get(&taken, flow.order.items[loop->first]))
            continue;
        struct nest *nest = find_nest(&flow, loop, hint->values[0]);
        EACH (void, header, nest->headers)
            map_set(&taken, header, 1);
        if (nest->headers.count > 1)
            list_add(&nests, nest);
        else
            decline(pipeline, hint, "no loop is left inside it");
    }
    if (!nests.count)
        return;
    run_passes_on_function(function, "reg2mem");
    EACH (struct nest, nest, nests)
        coalesce(function, nest);
    /* Any more optimisation would find the inner loops again. */
    run_passes_on_function(function, "mem2reg," LOWER_SWITCH ",adce");
}

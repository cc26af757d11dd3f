/* Overlaps the iterations of a loop whose body is a fork. A process that shares one of the iteration's own
   arrays with an earlier one is a stage behind it, and the array has a copy for each stage between them: a
   double buffer. Each round of the loop then runs every stage at once, each on the arguments of its own
   iteration. */
#include "compiler/hls/prepare/passes.h"

#include <sys/param.h>

enum {
    MOST_COPY_ALIGNMENT = 1024
};

struct stages {
    LLVMBasicBlockRef before, body;
    struct list calls;
    struct map stage_of; /* of each call */
    unsigned last;
    struct list arrays;
};

static bool is_lifetime(LLVMValueRef instruction) {
    return starts_with(ir_callee_name(instruction), "llvm.lifetime.");
}

/* Whether each iteration has the array afresh, and only passes it to processes. */
static bool is_own_array(const struct stages *stages, LLVMValueRef array) {
    bool starts_afresh = false;
    for (LLVMUseRef use = LLVMIsAAllocaInst(array) ? LLVMGetFirstUse(array) : NULL; use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMGetInstructionParent(user) != stages->body || !(is_lifetime(user) || starts_process(user)))
            return false;
        starts_afresh |= is_lifetime(user);
    }
    return starts_afresh;
}

static uint64_t bytes_of_copy(LLVMValueRef array) {
    uint64_t bytes = LLVMABISizeOfType(ir_layout(ir_function_of(array)), LLVMGetAllocatedType(array));
    return align_up(bytes, MIN(UINT64_C(4) << bits_for((bytes + 3) / 4), MOST_COPY_ALIGNMENT));
}

/* Processes that a stream joins could not be a stage apart. */
static bool can_be_stage(LLVMValueRef call) {
    struct list functions = functions_of(LLVMGetCalledValue(call));
    EACH (void, function, functions)
        EACH_INSTRUCTION (instruction, function)
            if (moves_item(instruction))
                return false;
    return !LLVMGetFirstUse(call);
}

static bool find_stages(struct stages *stages) {
    struct map next_stage = {0}; /* of each array */
    EACH_IN_BLOCK (call, stages->body) {
        if (!starts_process(call)) {
            if (!only_computes(call) && !LLVMIsAPHINode(call) && !LLVMIsABranchInst(call))
                return false;
            continue;
        }
        size_t stage = 0;
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            stage = MAX(stage, map_get(&next_stage, LLVMGetOperand(call, i)));
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef array = LLVMGetOperand(call, i);
            if (!is_own_array(stages, array))
                continue;
            if (map_get(&next_stage, array) && !list_has(stages->arrays, array))
                list_add(&stages->arrays, array);
            map_set(&next_stage, array, stage + 1);
        }
        if (!can_be_stage(call))
            return false;
        list_add(&stages->calls, call);
        map_set(&stages->stage_of, call, stage);
        stages->last = MAX(stages->last, stage);
    }
    EACH (void, array, stages->arrays)
        if (bytes_of_copy(array) * (stages->last + 1) > MOST_ARRAY_BYTES)
            return false;
    return stages->last;
}

/* Its value for the next round is still to be added. */
static LLVMValueRef add_phi(const struct stages *stages, LLVMValueRef start) {
    LLVMValueRef phi = LLVMBuildPhi(ir_before(LLVMGetFirstInstruction(stages->body)), LLVMTypeOf(start), "");
    LLVMAddIncoming(phi, &start, (LLVMBasicBlockRef[]){stages->before}, 1);
    return phi;
}

static void carry(const struct stages *stages, LLVMValueRef phi, LLVMValueRef next) {
    LLVMAddIncoming(phi, &next, (LLVMBasicBlockRef[]){stages->body}, 1);
}

static LLVMValueRef delayed(const struct stages *stages, LLVMValueRef value, size_t rounds) {
    for (; rounds && LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == stages->body; rounds--) {
        LLVMValueRef phi = add_phi(stages, LLVMConstNull(LLVMTypeOf(value)));
        carry(stages, phi, value);
        value = phi;
    }
    return value;
}

/* The copies take turns by round, so an iteration finds its own again through its delayed argument. */
static void make_copies(const struct stages *stages, LLVMValueRef array) {
    size_t first = SIZE_MAX, last = 0;
    EACH_USE (use, array) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_lifetime(user)) {
            ir_replace(user, NULL);
        } else {
            first = MIN(first, map_get(&stages->stage_of, user));
            last = MAX(last, map_get(&stages->stage_of, user));
        }
    }
    uint32_t bytes = bytes_of_copy(array), all_bytes = bytes * (last - first + 1);
    LLVMValueRef copies = LLVMBuildAlloca(ir_before(array), LLVMArrayType(LLVMInt8Type(), all_bytes),
                                          format_text("%s.copies", ir_name(array)));
    LLVMSetAlignment(copies, LLVMGetAlignment(array));
    LLVMSetMetadata(copies, ir_metadata_kind(MARK_COPIES),
                    LLVMMDNode(&(LLVMValueRef){ir_word(last - first + 1)}, 1));
    struct list hints = hints_of(array);
    EACH (struct hint, hint, hints)
        add_hint(LLVMGetGlobalParent(ir_function_of(array)), copies, hint);
    LLVMValueRef offset = add_phi(stages, ir_word(0));
    LLVMBuilderRef builder = ir_after(offset);
    LLVMValueRef next = LLVMBuildAdd(builder, offset, ir_word(bytes), "");
    carry(stages, offset,
          LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, ir_word(all_bytes), ""),
                          ir_word(0), next, ""));
    ir_replace(array, ir_byte_offset(builder, copies, offset));
}

/* The source's loop steps only as an iteration starts. Where the host's buffers overlap, one starts only once
   the last has ended. Returns whether one does, in this round. */
static LLVMValueRef control_rounds(const struct stages *stages) {
    struct list phis = {0};
    EACH_IN_BLOCK (phi, stages->body)
        if (LLVMIsAPHINode(phi))
            list_add(&phis, phi);
    LLVMValueRef has_more = add_phi(stages, LLVMConstAllOnes(LLVMInt1Type())),
                 is_busy = add_phi(stages, LLVMConstNull(LLVMInt1Type()));
    LLVMBuilderRef builder = ir_after(has_more);
    LLVMValueRef overlap =
        LLVMBuildIsNotNull(builder, ir_call(builder, BUFFERS_ALIAS, LLVMInt32Type(), NULL, 0), "");
    LLVMValueRef starts = LLVMBuildAnd(
        builder, has_more, LLVMBuildNot(builder, LLVMBuildAnd(builder, overlap, is_busy, ""), ""), "");
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(stages->body), stays_busy = starts;
    for (unsigned stage = 1; stage < stages->last; stage++) {
        LLVMValueRef is_valid = delayed(stages, starts, stage);
        stays_busy = LLVMBuildOr(ir_before(branch), stays_busy, is_valid, "");
    }
    builder = ir_before(branch);
    bool repeats_if = LLVMGetSuccessor(branch, 0) == stages->body;
    LLVMValueRef again =
        repeats_if ? LLVMGetCondition(branch) : LLVMBuildNot(builder, LLVMGetCondition(branch), "");
    LLVMValueRef steps = LLVMBuildAnd(builder, starts, again, ""),
                 will_have_more = LLVMBuildSelect(builder, starts, again, has_more, "");
    EACH (void, phi, phis) {
        unsigned back = LLVMGetIncomingBlock(phi, 1) == stages->body;
        LLVMSetOperand(phi, back, LLVMBuildSelect(builder, steps, LLVMGetIncomingValue(phi, back), phi, ""));
    }
    carry(stages, has_more, will_have_more);
    carry(stages, is_busy, stays_busy);
    LLVMValueRef goes_on = LLVMBuildOr(builder, will_have_more, stays_busy, "");
    LLVMSetCondition(branch, repeats_if ? goes_on : LLVMBuildNot(builder, goes_on, ""));
    return starts;
}

static void make_stages(const struct stages *stages) {
    LLVMValueRef starts = control_rounds(stages);
    EACH (void, array, stages->arrays)
        make_copies(stages, array);
    EACH (void, call, stages->calls) {
        size_t stage = map_get(&stages->stage_of, call);
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            LLVMSetOperand(call, i, delayed(stages, LLVMGetOperand(call, i), stage));
        make_conditional(call, delayed(stages, starts, stage));
    }
}

void overlap_forks(LLVMValueRef function) {
    run_passes_on_function(function, "loop-simplify");
    struct flow flow = analyze_flow(function);
    bool has_changed = false;
    EACH (struct loop, loop, flow.loops) {
        struct stages stages = {.before = loop_predecessor(&flow, loop),
                                .body = flow.order.items[loop->first]};
        if (loop->count == 1 && stages.before &&
            LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(stages.body)) == 2 && find_stages(&stages)) {
            make_stages(&stages);
            has_changed = true;
        }
    }
    if (has_changed)
        ir_run_passes(LLVMGetGlobalParent(function), "always-inline");
}

/* Makes the processes of a dataflow region. A call is one as it stands. A loop, or other code between two
   calls, becomes a function first, and so does the endless loop of an hls::task. */
#include "compiler/cxx/outline.h"
#include "compiler/cxx/passes.h"
#include "compiler/middle/streams.h"

#include <string.h>

bool takes_pointer(LLVMValueRef function) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (ir_is_kind(LLVMGetParam(function, i), LLVMPointerTypeKind))
            return true;
    return false;
}

/* Whether the block is in the region itself, once the loops that ask for it are unrolled. */
static bool runs_once(const struct flow *flow, const struct loop *region, LLVMBasicBlockRef block) {
    if (region && !loop_contains(flow, region, block))
        return false;
    EACH (struct loop, loop, flow->loops) {
        if (loop == region)
            break;
        if (loop_contains(flow, loop, block) && !has_loop_property(flow, loop, "llvm.loop.unroll.full"))
            return false;
    }
    return true;
}

/* An inlined function's calls take its place. One that only computes a value is no process. */
static void mark_calls(const struct design *design, const struct flow *flow, const struct loop *region,
                       const struct hint *hint, struct map *done) {
    EACH (void, block, flow->order)
        EACH_IN_BLOCK (call, block) {
            LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
            if (!callee || LLVMIsDeclaration(callee) || map_get(&design->is_library, callee) ||
                !runs_once(flow, region, block) || (LLVMGetFirstUse(call) && !takes_pointer(callee)))
                continue;
            if (!map_get(&design->is_inline, callee)) {
                mark_process(call, hint);
            } else if (!map_get(done, callee)) {
                map_set(done, callee, 1);
                struct flow inner = analyze_flow(callee);
                mark_calls(design, &inner, NULL, hint, done);
            }
        }
}

static const struct hint *hint_of(const struct design *design, LLVMValueRef mark) {
    return (const struct hint *)map_get(&design->region_hints, LLVMGetOperand(mark, MARK_INDEX));
}

struct list region_marks(LLVMModuleRef module) {
    LLVMValueRef declaration = LLVMGetNamedFunction(module, PRAGMA_MARK);
    return declaration ? ir_users(declaration) : (struct list){0};
}

void mark_processes(struct design *design) {
    struct list marks = region_marks(design->module);
    EACH (void, mark, marks) {
        struct flow flow = analyze_flow(ir_function_of(mark));
        mark_calls(design, &flow, innermost_loop(&flow, LLVMGetInstructionParent(mark)),
                   hint_of(design, mark), &(struct map){0});
    }
}

#define TASK_END "__weft_task_end"

static bool is_forever(LLVMValueRef instruction) {
    return !strcmp(ir_callee_name(instruction), FOREVER);
}

static bool communicates(LLVMValueRef instruction) {
    return dataflow_of(instruction) || starts_with(ir_callee_name(instruction), STREAM_CALLS);
}

static bool any_in(const struct flow *flow, size_t first, size_t end, bool (*is_wanted)(LLVMValueRef)) {
    for (size_t i = first; i < end; i++)
        EACH_IN_BLOCK (instruction, flow->order.items[i])
            if (is_wanted(instruction))
                return true;
    return false;
}

static const struct hint *task_hint(LLVMModuleRef module, LLVMValueRef call) {
    struct hint *hint = allocate(1, sizeof *hint);
    *hint = (struct hint){HINT_DATAFLOW, "hls::task", "", ir_file_of(call), LLVMGetDebugLocLine(call), {0}};
    add_hint(module, NULL, hint);
    return hint;
}

/* Returns whether it found one. A task is `if (FOREVER) for (;;) ...`, followed by TASK_END. */
static bool outline_task(LLVMValueRef function) {
    EACH_INSTRUCTION (call, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call));
        for (unsigned i = 0; is_forever(call) && i < LLVMGetNumSuccessors(branch); i++) {
            LLVMValueRef end = ir_after_phis(LLVMGetSuccessor(branch, i));
            if (strcmp(ir_callee_name(end), TASK_END) != 0)
                continue;
            const struct hint *hint = task_hint(LLVMGetGlobalParent(function), call);
            mark_process(outline(call, end, "task"), hint);
            ir_replace(end, NULL);
            return true;
        }
    }
    return false;
}

/* The optimiser would remove the calls after a process that never returns. */
static void add_false_exit(LLVMValueRef function) {
    EACH_BLOCK (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            return;
    LLVMValueRef first = ir_first_instruction(function);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMBasicBlockRef exit = LLVMAppendBasicBlock(function, "");
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuildRet(ir_at_end(exit), type == LLVMVoidType() ? NULL : LLVMConstNull(type));
    branch_on_forever(first, LLVMGetInstructionParent(first), exit);
}

/* The region's blocks that it passes exactly once. */
static struct list find_spine(const struct flow *flow, const struct loop *region) {
    struct list spine = {0};
    size_t first = region ? region->first : 0, end = region ? first + region->count : flow->order.count;
    for (size_t i = first, reach = first; i < end; i++) {
        if (reach == i && innermost_loop(flow, flow->order.items[i]) == region)
            list_add(&spine, flow->order.items[i]);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->order.items[i]);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++) {
            size_t to = map_get(&flow->positions, LLVMGetSuccessor(branch, j)) - 1;
            reach = to > reach && to < end ? to : reach;
        }
    }
    return spine;
}

/* Branches and loops before the first use of a stream or a process can simply run first. */
static void outline_loops(LLVMValueRef mark, const struct hint *hint) {
    struct flow flow = analyze_flow(ir_function_of(mark));
    const struct loop *region = innermost_loop(&flow, LLVMGetInstructionParent(mark));
    struct list spine = find_spine(&flow, region), bounds = {0};
    for (size_t i = 1; i < spine.count; i++) {
        size_t start = map_get(&flow.positions, spine.items[i - 1]),
               end = map_get(&flow.positions, spine.items[i]) - 1;
        if (start < end && any_in(&flow, region ? region->first : 0, end, communicates)) {
            list_add(&bounds, LLVMGetBasicBlockTerminator(spine.items[i - 1]));
            list_add(&bounds, ir_after_phis(spine.items[i]));
        }
    }
    for (size_t i = 0; i < bounds.count; i += 2) {
        LLVMValueRef call = outline(bounds.items[i], bounds.items[i + 1], "loop");
        if (call)
            mark_process(call, hint);
    }
}

/* The instructions since a block's first process that have stayed behind it, and what they may touch. */
struct fork {
    LLVMValueRef first;
    struct map members, variables;
};

static void join_fork(struct fork *fork, LLVMValueRef instruction) {
    map_set(&fork->members, instruction, 1);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        struct list origins = origins_of(LLVMGetOperand(instruction, i));
        EACH (void, origin, origins)
            map_set(&fork->variables, origin, 1);
    }
}

static bool is_apart_from(const struct fork *fork, LLVMValueRef pointer) {
    struct list origins = origins_of(pointer);
    EACH (void, origin, origins)
        if (map_get(&fork->variables, origin) ||
            (LLVMIsAGlobalVariable(origin) && !LLVMIsGlobalConstant(origin)))
            return false;
    return origins.count;
}

static bool has_effect(LLVMValueRef instruction) {
    return ir_accessed_type(instruction) || LLVMIsAMemIntrinsic(instruction) ||
           (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static bool can_precede(const struct fork *fork, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        bool is_accessed = has_effect(instruction) && ir_is_kind(operand, LLVMPointerTypeKind);
        if (map_get(&fork->members, operand) ||
            (is_accessed &&
             !(LLVMIsAFunction(operand) ? LLVMGetIntrinsicID(operand) : is_apart_from(fork, operand))))
            return false;
    }
    return !starts_with(ir_callee_name(instruction), "llvm.lifetime.end");
}

/* Only calls that follow one another run at once. So what lies between two moves up, or becomes a process. */
static void close_gaps(LLVMBasicBlockRef block, struct list *gaps) {
    struct fork fork = {0};
    LLVMValueRef gap = NULL;
    EACH_IN_BLOCK (instruction, block) {
        if (dataflow_of(instruction)) {
            if (gap) {
                list_add(gaps, gap);
                list_add(gaps, instruction);
            }
            gap = NULL;
            fork.first = fork.first ? fork.first : instruction;
        } else if (!fork.first || LLVMIsATerminatorInst(instruction)) {
            continue;
        } else if (can_precede(&fork, instruction)) {
            ir_move_before(instruction, fork.first);
            continue;
        } else if (!gap && has_effect(instruction)) {
            gap = instruction;
        }
        join_fork(&fork, instruction);
    }
}

static void outline_gaps(LLVMValueRef function) {
    struct list gaps = {0};
    EACH_BLOCK (block, function)
        close_gaps(block, &gaps);
    for (size_t i = 0; i < gaps.count; i += 2)
        mark_process(outline(gaps.items[i], gaps.items[i + 1], "statement"), dataflow_of(gaps.items[i + 1]));
}

void outline_processes(struct design *design) {
    LLVMModuleRef module = design->module;
    struct list functions = {0}, marks = region_marks(module);
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            list_add(&functions, function);
    ir_run_passes(module, "function(loop-simplify)");
    for (size_t i = 0; i < functions.count; i++) {
        while (outline_task(functions.items[i]))
            list_add(&functions, LLVMGetLastFunction(module));
        EACH_INSTRUCTION (call, functions.items[i])
            if (dataflow_of(call))
                add_false_exit(LLVMGetCalledValue(call));
    }
    EACH (void, mark, marks)
        outline_loops(mark, hint_of(design, mark));
    EACH (void, mark, marks)
        ir_replace(mark, ir_word(0));
    ir_run_passes(module, "function(simplifycfg)");
    EACH (void, function, functions)
        outline_gaps(function);
}

static bool takes_only_streams(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        struct list origins = origins_of(argument);
        if (!origins.count && !LLVMIsAConstant(argument))
            return false;
        EACH (void, origin, origins)
            if (uses_of(origin).reads || uses_of(origin).writes)
                return false;
    }
    return !LLVMGetFirstUse(call);
}

static bool is_endless(LLVMValueRef call) {
    EACH_INSTRUCTION (instruction, LLVMGetCalledValue(call))
        if (is_forever(instruction))
            return true;
    return false;
}

bool repeat_processes(LLVMValueRef function) {
    struct list calls = {0};
    EACH_INSTRUCTION (instruction, function) {
        if (dataflow_of(instruction) ? !is_endless(instruction) && !takes_only_streams(instruction)
                                     : has_effect(instruction))
            return false;
        if (dataflow_of(instruction))
            list_add(&calls, instruction);
    }
    EACH (void, call, calls) {
        if (is_endless(call))
            continue;
        const struct hint *hint = dataflow_of(call);
        unmark_process(call);
        LLVMValueRef process = outline(call, LLVMGetNextInstruction(call), source_name(ir_callee_name(call)));
        repeat_forever(ir_first_instruction(LLVMGetCalledValue(process)));
        mark_process(process, hint);
    }
    return calls.count;
}

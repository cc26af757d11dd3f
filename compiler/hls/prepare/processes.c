/* Gives each process a function of its own, which nothing else calls, and puts a fork's calls side by side.
 */
#include "compiler/hls/prepare/passes.h"

#include <string.h>

enum {
    MOST_NESTING = 8,
    MOST_UNITS = 256,
};

/* It calls `callee` once, or for ever. */
static LLVMValueRef add_caller(const char *name, LLVMValueRef callee, bool repeats) {
    LLVMTypeRef type = LLVMGlobalGetValueType(callee);
    LLVMValueRef caller = LLVMAddFunction(LLVMGetGlobalParent(callee), name, type);
    LLVMValueRef *parameters = allocate(LLVMCountParams(caller) + 1, sizeof(LLVMValueRef));
    LLVMGetParams(caller, parameters);
    set_device_attributes(caller);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlock(caller, ""), body = LLVMAppendBasicBlock(caller, "");
    LLVMBuildBr(ir_at_end(entry), body);
    LLVMBuilderRef builder = ir_at_end(body);
    LLVMValueRef call = LLVMBuildCall2(builder, type, callee, parameters, LLVMCountParams(caller), "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
    if (repeats)
        LLVMBuildBr(builder, body);
    else
        LLVMBuildRet(builder, ir_is_kind(call, LLVMVoidTypeKind) ? NULL : call);
    return caller;
}

static const char *next_name(const char *name) {
    static unsigned count;
    return format_text(PROCESS_PREFIX "%u.%s", count++, name);
}

static LLVMValueRef as_process(LLVMValueRef function) {
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, FUNCTION_ITSELF, "noinline");
    return function;
}

static LLVMValueRef add_process(const char *name, LLVMValueRef callee, bool repeats) {
    return as_process(add_caller(next_name(name), callee, repeats));
}

/* Of the processes in it, too. */
static void fix_unit_ids(LLVMValueRef unit, const uint32_t ids[3]) {
    struct list functions = functions_of(unit);
    EACH (void, function, functions)
        EACH_INSTRUCTION (call, function)
            if (!strcmp(ir_callee_name(call), UNIT_ID) && LLVMIsAConstantInt(LLVMGetOperand(call, 0))) {
                uint64_t dimension = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
                ir_replace(call, ir_word(dimension < 3 ? ids[dimension] : 0));
            }
}

static void wrap_processes(LLVMValueRef kernel) {
    for (int depth = 0;; depth++) {
        ir_run_passes(LLVMGetGlobalParent(kernel), "always-inline");
        struct list functions = functions_of(kernel), calls = {0};
        EACH (void, function, functions)
            EACH_INSTRUCTION (call, function)
                if (dataflow_of(call) && !starts_process(call))
                    list_add(&calls, call);
        if (!calls.count)
            return;
        EACH (void, call, calls) {
            LLVMValueRef callee = LLVMGetCalledValue(call);
            if (depth == MOST_NESTING)
                refuse(location_of(call, location_of_kernel(kernel)),
                       "processes lie over %d deep in one another", MOST_NESTING);
            for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
                ir_remove_attribute(call, i + 1, "byval"); /* the process makes the copy */
            LLVMSetOperand(call, LLVMGetNumOperands(call) - 1,
                           add_process(source_name(ir_name(callee)), callee, false));
            LLVMSetInstructionCallConv(call, LLVMCCallConv);
        }
    }
}

/* Each unit is a process that runs the kernel's body for ever. */
LLVMValueRef make_autorun(LLVMValueRef body) {
    struct list hints = hints_of(body), units = {0};
    const struct hint *copies = find_hint(&hints, HINT_UNITS);
    const char *name = format_text("%s", ir_name(body));
    uint64_t counts[3], count = 1;
    for (int d = 0; d < 3; d++) {
        counts[d] = copies && copies->values[d] ? copies->values[d] : 1;
        count *= counts[d];
        if (count > MOST_UNITS)
            refuse(location_of_kernel(body), "an autorun kernel has at most %d compute units", MOST_UNITS);
    }
    if (LLVMCountParams(body))
        refuse(location_of_kernel(body), "nothing launches an autorun kernel, so it can have no argument");
    ir_rename(body, USER_PREFIX "autorun");
    LLVMValueRef kernel = LLVMAddFunction(LLVMGetGlobalParent(body), name, LLVMGlobalGetValueType(body));
    EACH (struct hint, hint, hints)
        add_hint(LLVMGetGlobalParent(body), kernel, hint);
    set_device_attributes(kernel);
    for (uint32_t i = 0; i < count; i++)
        list_add(&units, add_process(format_text("unit %u", i), body, true));
    LLVMBuilderRef builder = ir_at_end(LLVMAppendBasicBlock(kernel, ""));
    EACH (void, unit, units) {
        /* The optimiser must not find that the first never returns. */
        LLVMSetLinkage(unit, LLVMWeakAnyLinkage);
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(unit), unit, NULL, 0, "");
    }
    LLVMBuildRetVoid(builder);
    LLVMSetLinkage(body, LLVMInternalLinkage);
    wrap_processes(kernel);
    for (uint32_t i = 0; i < count; i++)
        fix_unit_ids(units.items[i],
                     (uint32_t[]){i / counts[2] / counts[1], i / counts[2] % counts[1], i % counts[2]});
    return kernel;
}

void make_processes(const struct program *program) {
    struct list hints = all_hints(program->module);
    for (uint32_t i = 0; find_hint(&hints, HINT_DATAFLOW) && i < program->kernel_count; i++)
        wrap_processes(kernel_function(program, &program->kernels[i]));
}

void inline_processes(struct pipeline *pipeline) {
    struct list functions = functions_of(pipeline->function);
    EACH (void, function, functions)
        EACH_INSTRUCTION (call, function)
            if (starts_process(call)) {
                decline(pipeline, dataflow_of(call),
                        "the kernel has a range, whose work-items overlap instead");
                ir_remove_attribute(call, FUNCTION_ITSELF, "noinline");
                ir_force_inlining(LLVMGetCalledValue(call));
            }
    if (functions.count > 1)
        ir_run_passes(LLVMGetGlobalParent(pipeline->function), "always-inline");
}

void make_conditional(LLVMValueRef call, LLVMValueRef condition) {
    LLVMValueRef body = LLVMGetCalledValue(call);
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = allocate(count + 1, sizeof(LLVMValueRef));
    for (unsigned i = 0; i <= count; i++)
        arguments[i] = i < count ? LLVMGetOperand(call, i) : condition;
    LLVMValueRef staged =
        ir_call(ir_before(call), next_name(process_name(call)), LLVMVoidType(), arguments, count + 1);
    LLVMValueRef process = as_process(LLVMGetCalledValue(staged));
    set_device_attributes(process);
    ir_add_attribute(process, FUNCTION_ITSELF, MARK_STAGE);
    mark_process(staged, dataflow_of(call));
    LLVMBasicBlockRef entry = LLVMAppendBasicBlock(process, ""), run = LLVMAppendBasicBlock(process, ""),
                      end = LLVMAppendBasicBlock(process, "");
    LLVMGetParams(process, arguments);
    LLVMBuildCondBr(ir_at_end(entry), arguments[count], run, end);
    LLVMBuilderRef builder = ir_at_end(run);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(body), body, arguments, count, "");
    LLVMBuildBr(builder, end);
    LLVMBuildRetVoid(ir_at_end(end));
    ir_force_inlining(body);
    ir_replace(call, NULL);
}

bool only_computes(LLVMValueRef instruction) {
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction) ||
           (LLVMIsAIntrinsicInst(instruction) && !LLVMIsAMemIntrinsic(instruction));
}

static bool can_precede(LLVMValueRef instruction, const struct map *run) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (map_get(run, LLVMGetOperand(instruction, i)))
            return false;
    return only_computes(instruction);
}

/* What computes a later call's arguments moves before the first. */
void gather_forks(LLVMValueRef function) {
    LLVMValueRef first = NULL;
    struct map run = {0};
    EACH_INSTRUCTION (instruction, function) {
        if (starts_process(instruction)) {
            first = first ? first : instruction;
            map_set(&run, instruction, 1);
        } else if (first && can_precede(instruction, &run)) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(ir_before(first), instruction);
        } else {
            first = NULL;
        }
    }
}

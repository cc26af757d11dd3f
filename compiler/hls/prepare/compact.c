/* Keeps a program small: loops stay loops, and large functions stay out of their callers. */
#include "compiler/hls/prepare/passes.h"

#include <string.h>

enum {
    LEAST_CIRCUIT_INSTRUCTIONS = 16
};

static bool is_number(LLVMValueRef value) {
    return ir_is_kind(value, LLVMFloatTypeKind) || ir_is_kind(value, LLVMDoubleTypeKind) ||
           ir_is_kind(value, LLVMIntegerTypeKind);
}

/* Of the built-in functions, only those of floats are large. */
static bool may_call_circuit(LLVMValueRef call, bool all) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (!callee || !(all || ir_attribute(callee, FUNCTION_ITSELF, MARK_CIRCUIT)) ||
        LLVMIsAIntrinsicInst(call) || !is_number(call) || !LLVMGetNumArgOperands(call) ||
        (LLVMIsDeclaration(callee) && ir_is_kind(call, LLVMIntegerTypeKind)))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!is_number(LLVMGetOperand(call, i)))
            return false;
    return true;
}

static bool is_fixed(LLVMValueRef stream) {
    return LLVMIsAConstant(stream) || LLVMIsAArgument(stream) || LLVMIsAAllocaInst(stream);
}

/* A stream moves one item a cycle, and a barrier stands between uses of a RAM that has one request a cycle.
   So copies of a loop's body that has either would gain nothing. */
static bool has_bottleneck(const struct flow *flow, const struct loop *loop) {
    for (size_t i = loop->first; i < loop->first + loop->count; i++)
        EACH_IN_BLOCK (call, flow->order.items[i]) {
            const char *callee = ir_callee_name(call);
            if (!strcmp(callee, STREAM_READ) || !strcmp(callee, STREAM_WRITE)
                    ? is_fixed(LLVMGetOperand(call, STREAM_VARIABLE))
                    : !strcmp(callee, "_Z7barrierj") || starts_with(callee, "_Z18work_group_barrier"))
                return true;
        }
    return false;
}

void keep_loops(LLVMModuleRef object, bool keeps_all) {
    EACH_FUNCTION (function, object) {
        struct flow flow = LLVMIsDeclaration(function) ? (struct flow){0} : analyze_flow(function);
        EACH (struct loop, loop, flow.loops)
            if ((keeps_all || has_bottleneck(&flow, loop) || hints_of_loop(&flow, loop).count) &&
                !mentions_unrolling(&flow, loop))
                add_loop_property(&flow, loop, loop_property("llvm.loop.unroll.disable", NULL));
    }
}

void keep_calls(LLVMModuleRef object, bool all) {
    EACH_FUNCTION (function, object)
        EACH_INSTRUCTION (call, function)
            if (may_call_circuit(call, all))
                ir_add_attribute(call, FUNCTION_ITSELF, "noinline");
}

static bool reads_table(LLVMValueRef load) {
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAConstantExpr(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer);
}

/* A circuit has a fixed latency, so it has no loop and no access. */
static bool can_be_circuit(LLVMValueRef function) {
    size_t instructions = 0;
    EACH_INSTRUCTION (instruction, function) {
        instructions++;
        if (LLVMIsACallInst(instruction)
                ? !LLVMIsAIntrinsicInst(instruction) || LLVMIsAMemIntrinsic(instruction) ||
                      !strcmp(ir_callee_name(instruction), "llvm.trap")
            : LLVMIsALoadInst(instruction)
                ? !reads_table(instruction)
                : LLVMIsAStoreInst(instruction) || LLVMIsAAllocaInst(instruction) ||
                      LLVMIsAUnreachableInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
                      LLVMIsAAtomicCmpXchgInst(instruction) || LLVMIsAFenceInst(instruction))
            return false;
    }
    return instructions >= LEAST_CIRCUIT_INSTRUCTIONS && !analyze_flow(function).loops.count;
}

struct list choose_circuits(LLVMModuleRef module, bool all, bool is_final) {
    struct list circuits = {0};
    EACH_FUNCTION (function, module) {
        LLVMUseRef use = LLVMGetFirstUse(function);
        if (!LLVMIsDeclaration(function) && use && (is_final || LLVMGetNextUse(use)) &&
            may_call_circuit(LLVMGetUser(use), all) && !dataflow_of(LLVMGetUser(use)) &&
            can_be_circuit(function))
            list_add(&circuits, function);
    }
    return circuits;
}

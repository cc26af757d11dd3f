/* Unrolls a range's loops in which each work-item reads along a row of its own. The lanes of a warp are then
   in different lines, and one request takes a line's worth for each, where it would have taken a word. */
#include "compiler/hls/prepare/passes.h"
#include "compiler/ir/aggregates.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN INT64_MAX

enum {
    COPIES = 8,
    MOST_INSTRUCTIONS = 48,
    LOOK_DEPTH = 10,
};

/* How fast a value grows: from one iteration to the next, or else from one lane to the next. */
struct direction {
    const struct flow *flow;
    const struct loop *loop;
    bool across_lanes;
};

static int64_t slope(const struct direction *direction, LLVMValueRef value, unsigned depth);

static int64_t add_slope(int64_t sum, int64_t term, int64_t factor) {
    return sum == UNKNOWN || term == UNKNOWN || llabs(term) > INT32_MAX ? UNKNOWN
                                                                        : sum + term * (int32_t)factor;
}

static int64_t slope_of_phi(const struct direction *direction, LLVMValueRef phi, unsigned depth) {
    if (LLVMCountIncoming(phi) != 2)
        return UNKNOWN;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, side);
        bool is_pointer = LLVMIsAGetElementPtrInst(next);
        if (!(is_pointer || (LLVMIsABinaryOperator(next) && LLVMGetInstructionOpcode(next) == LLVMAdd)) ||
            LLVMGetOperand(next, 0) != phi)
            continue;
        if (direction->across_lanes)
            return slope(direction, LLVMGetIncomingValue(phi, !side), depth);
        if (LLVMGetNumOperands(next) == 2 && LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
            return add_slope(0, LLVMConstIntGetSExtValue(LLVMGetOperand(next, 1)),
                             is_pointer ? (int64_t)LLVMABISizeOfType(ir_layout(ir_function_of(phi)),
                                                                     LLVMGetGEPSourceElementType(next))
                                        : 1);
    }
    return UNKNOWN;
}

static int64_t slope_of_address(const struct direction *direction, LLVMValueRef address, unsigned depth) {
    int64_t sum = slope(direction, LLVMGetOperand(address, 0), depth);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        type = i == 1 ? type : member_type(type, is_struct(type) ? LLVMConstIntGetZExtValue(index) : 0);
        sum = add_slope(sum, slope(direction, index, depth),
                        (int64_t)LLVMABISizeOfType(ir_layout(ir_function_of(address)), type));
    }
    return sum;
}

static int64_t slope(const struct direction *direction, LLVMValueRef value, unsigned depth) {
    if (!LLVMIsAInstruction(value) ||
        (!direction->across_lanes &&
         !loop_contains(direction->flow, direction->loop, LLVMGetInstructionParent(value))))
        return 0;
    if (!strcmp(ir_callee_name(value), "__weft_global_id_0") ||
        !strcmp(ir_callee_name(value), "__weft_local_id_0"))
        return direction->across_lanes;
    if (!depth--)
        return UNKNOWN;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMPHI || opcode == LLVMGetElementPtr)
        return (opcode == LLVMPHI ? slope_of_phi : slope_of_address)(direction, value, depth);
    int64_t first = slope(direction, LLVMGetOperand(value, 0), depth);
    if (LLVMIsACastInst(value))
        return first;
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return add_slope(first, slope(direction, LLVMGetOperand(value, 1), depth),
                         opcode == LLVMAdd ? 1 : -1);
    if ((opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        int64_t number = LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
        return add_slope(0, first, opcode == LLVMMul ? number : INT64_C(1) << (number & 31));
    }
    for (int i = 1; !first && i < LLVMGetNumOperands(value); i++)
        first = slope(direction, LLVMGetOperand(value, i), depth);
    return first ? UNKNOWN : 0;
}

static bool is_in_buffer(LLVMValueRef pointer) {
    for (unsigned depth = 0;
         depth < LOOK_DEPTH && (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAPHINode(pointer)); depth++)
        pointer = LLVMGetOperand(pointer, LLVMIsAPHINode(pointer) &&
                                              LLVMIsAGetElementPtrInst(LLVMGetOperand(pointer, 0)) &&
                                              LLVMGetOperand(LLVMGetOperand(pointer, 0), 0) == pointer);
    return LLVMIsAArgument(pointer);
}

static bool reads_row(const struct flow *flow, const struct loop *loop, LLVMValueRef load) {
    LLVMValueRef address = LLVMGetOperand(load, 0);
    int64_t along = llabs(slope(&(struct direction){flow, loop, false}, address, LOOK_DEPTH));
    return along && along <= LINE_BYTES / COPIES && is_in_buffer(address) && !LLVMGetVolatile(load) &&
           llabs(slope(&(struct direction){flow, loop, true}, address, LOOK_DEPTH)) >= LINE_BYTES;
}

static bool walks_rows(const struct flow *flow, const struct loop *loop) {
    unsigned instructions = 0;
    bool found = false;
    for (size_t i = loop->first; i < loop->first + loop->count; i++)
        EACH_IN_BLOCK (instruction, flow->order.items[i]) {
            /* A store that may alias the next copy's loads would keep them apart. */
            if (++instructions > MOST_INSTRUCTIONS || LLVMIsAStoreInst(instruction) ||
                (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction)))
                return false;
            found |= LLVMIsALoadInst(instruction) && reads_row(flow, loop, instruction);
        }
    return found;
}

void unroll_rows(LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    bool found = false;
    EACH (struct loop, loop, flow.loops) {
        if (!loop->innermost || flow.loops.count > MOST_OPTIMIZED_LOOPS || mentions_unrolling(&flow, loop) ||
            !walks_rows(&flow, loop))
            continue;
        add_loop_property(&flow, loop,
                          loop_property("llvm.loop.unroll.count", LLVMValueAsMetadata(ir_word(COPIES))));
        found = true;
    }
    if (found)
        run_passes_on_function(function, "loop-unroll<O2;no-partial;no-runtime;no-peeling>");
}

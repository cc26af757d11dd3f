/* Under relaxed maths, a loop's float sum becomes several that take turns, in a shift register. An iteration
   then need not wait for the one before it. */
#include "compiler/hls/prepare/passes.h"

enum {
    MOST_PARTS = 10
};

struct sum {
    const struct flow *flow;
    const struct loop *loop;
    LLVMValueRef phi, next;
    struct map members;  /* the values in the loop that depend on the phi */
    struct list results; /* the phis that take it out of the loop */
};

static bool is_member(const struct sum *sum, LLVMValueRef value, int operand) {
    return map_get(&sum->members, LLVMGetOperand(value, operand));
}

/* Whether the value is the sum so far, plus something that does not depend on it. */
static bool only_adds(const struct sum *sum, LLVMValueRef value) {
    const char *callee = ir_callee_name(value);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMFAdd || opcode == LLVMFSub)
        return is_member(sum, value, 0) ? !is_member(sum, value, 1) : opcode == LLVMFAdd;
    if (starts_with(callee, "llvm.fmuladd.") || starts_with(callee, "llvm.fma."))
        return !is_member(sum, value, 0) && !is_member(sum, value, 1);
    if (opcode != LLVMSelect &&
        (opcode != LLVMPHI || LLVMGetInstructionParent(value) == LLVMGetInstructionParent(sum->phi)))
        return false;
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++)
        if (!is_member(sum, value, i))
            return false;
    return true;
}

static bool is_sum(struct sum *sum) {
    struct list members = {0};
    list_add(&members, sum->phi);
    map_set(&sum->members, sum->phi, 1);
    for (size_t i = 0; i < members.count; i++)
        EACH_USE (use, members.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!loop_contains(sum->flow, sum->loop, LLVMGetInstructionParent(user))) {
                if (members.items[i] != sum->next || !LLVMIsAPHINode(user) || LLVMCountIncoming(user) != 1)
                    return false;
                list_add(&sum->results, user);
            } else if (!map_get(&sum->members, user)) {
                map_set(&sum->members, user, 1);
                list_add(&members, user);
            }
        }
    EACH (void, member, members)
        if (member != sum->phi && !only_adds(sum, member))
            return false;
    return sum->next != sum->phi && map_get(&sum->members, sum->next);
}

static LLVMValueRef add_up(LLVMBuilderRef builder, LLVMValueRef *terms, unsigned count) {
    if (count == 1)
        return *terms;
    LLVMValueRef first = add_up(builder, terms, count / 2);
    return LLVMBuildFAdd(builder, first, add_up(builder, terms + count / 2, count - count / 2), "");
}

/* There is a part for each cycle that an addition takes to come round. Negative zero changes no sum. */
static void split_sum(const struct sum *sum, unsigned latch) {
    LLVMTypeRef type = LLVMTypeOf(sum->phi);
    unsigned count = type == LLVMDoubleType() ? MOST_PARTS : MOST_PARTS - 2;
    LLVMValueRef zero = LLVMConstReal(type, -0.0), parts[MOST_PARTS + 1],
                 start = LLVMGetIncomingValue(sum->phi, !latch);
    LLVMBasicBlockRef sources[] = {LLVMGetIncomingBlock(sum->phi, !latch),
                                   LLVMGetIncomingBlock(sum->phi, latch)};
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMBuildPhi(ir_before(sum->phi), type, ir_name(sum->phi));
    parts[count] = LLVMBuildFAdd(ir_after(sum->next), parts[0], sum->next, "");
    for (unsigned i = 0; i < count; i++)
        LLVMAddIncoming(parts[i], (LLVMValueRef[]){zero, parts[i + 1]}, sources, 2);
    ir_replace(sum->phi, zero);
    parts[0] = start;
    EACH (void, result, sum->results)
        ir_replace(result, add_up(ir_after(result), parts, count + 1));
}

void split_sums(LLVMValueRef function) {
    run_passes_on_function(function, "loop-simplify,lcssa");
    struct flow flow = analyze_flow(function);
    EACH (struct loop, loop, flow.loops) {
        EACH_IN_BLOCK (phi, flow.order.items[loop->first]) {
            if (!loop->innermost || !LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2 ||
                !(ir_is_kind(phi, LLVMFloatTypeKind) || ir_is_kind(phi, LLVMDoubleTypeKind)))
                continue;
            unsigned latch = loop_contains(&flow, loop, LLVMGetIncomingBlock(phi, 1));
            struct sum sum = {&flow, loop, phi, LLVMGetIncomingValue(phi, latch), {0}, {0}};
            if (is_sum(&sum))
                split_sum(&sum, latch);
        }
    }
}

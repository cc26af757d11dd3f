/* A pointer has 64 bits in the source and 32 in a register. Its upper half matters to a program that keeps
   the host's pointers in its records, or whose union has another member in a pointer's place. So wherever a
   program can see a pointer's value, this computes all 64 bits beside it, as an integer. */
#include "compiler/ir/aggregates.h"
#include "compiler/ir/module.h"
#include "compiler/middle/pointers/by_value.h"
#include "compiler/middle/pointers/flow.h"
#include "compiler/middle/pointers/pointers.h"

enum {
    UPPER_HALF = 4
};

struct widening {
    LLVMTargetDataRef layout;
    struct map foreign, values;
};

static LLVMValueRef wide_value(struct widening *widening, LLVMValueRef pointer);

/* With 32-bit pointers, this cast puts zeros in the upper half. */
static LLVMValueRef lower_half(LLVMBuilderRef builder, LLVMValueRef pointer) {
    return LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), "");
}

static LLVMValueRef widen_phi(struct widening *widening, LLVMValueRef phi) {
    LLVMValueRef wide = LLVMBuildPhi(ir_before(phi), LLVMInt64Type(), "");
    map_set(&widening->values, phi, (size_t)wide);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        LLVMAddIncoming(wide, &(LLVMValueRef){wide_value(widening, LLVMGetIncomingValue(phi, i))},
                        &(LLVMBasicBlockRef){LLVMGetIncomingBlock(phi, i)}, 1);
    return wide;
}

static LLVMValueRef widen_instruction(struct widening *widening, LLVMValueRef pointer) {
    switch (LLVMGetInstructionOpcode(pointer)) {
    case LLVMPHI:
        return widen_phi(widening, pointer);
    case LLVMIntToPtr:
        return LLVMBuildIntCast2(ir_before(pointer), LLVMGetOperand(pointer, 0), LLVMInt64Type(), false, "");
    case LLVMLoad: {
        LLVMValueRef upper = load_beside(pointer, LLVMInt32Type(), UPPER_HALF);
        LLVMBuilderRef builder = ir_after(pointer);
        upper = LLVMBuildShl(builder, LLVMBuildZExt(builder, upper, LLVMInt64Type(), ""), ir_long(32), "");
        return LLVMBuildOr(builder, upper, lower_half(builder, pointer), "");
    }
    case LLVMGetElementPtr: {
        LLVMValueRef base = wide_value(widening, LLVMGetOperand(pointer, 0));
        LLVMBuilderRef builder = ir_before(pointer);
        if (map_get(&widening->foreign, pointer)) /* its lower half may wrap around */
            LLVMSetIsInBounds(pointer, false);
        return LLVMBuildAdd(builder, base, address_offset(builder, widening->layout, pointer), "");
    }
    case LLVMSelect: {
        LLVMValueRef then = wide_value(widening, LLVMGetOperand(pointer, 1)),
                     otherwise = wide_value(widening, LLVMGetOperand(pointer, 2));
        return LLVMBuildSelect(ir_before(pointer), LLVMGetOperand(pointer, 0), then, otherwise, "");
    }
    default:
        return lower_half(ir_after(pointer), pointer);
    }
}

static LLVMValueRef wide_value(struct widening *widening, LLVMValueRef pointer) {
    pointer = origin_of(pointer);
    if (LLVMIsAConstant(pointer))
        return wide_constant(widening->layout, pointer);
    LLVMValueRef wide = (LLVMValueRef)map_get(&widening->values, pointer);
    if (!wide) {
        wide = LLVMIsAArgument(pointer) ? lower_half(ir_after(pointer), pointer)
                                        : widen_instruction(widening, pointer);
        map_set(&widening->values, pointer, (size_t)wide);
    }
    return wide;
}

/* A cast stays behind, since its result may be on record as the wide value of another pointer. */
static void widen_observer(struct widening *widening, LLVMValueRef observer) {
    LLVMValueRef wide = wide_value(widening, LLVMGetOperand(observer, 0));
    if (LLVMIsAStoreInst(observer)) {
        LLVMBuilderRef builder = ir_before(observer);
        store_beside(
            observer,
            LLVMBuildTrunc(builder, LLVMBuildLShr(builder, wide, ir_long(32), ""), LLVMInt32Type(), ""),
            UPPER_HALF);
    } else if (LLVMIsAICmpInst(observer)) {
        LLVMValueRef other = wide_value(widening, LLVMGetOperand(observer, 1));
        ir_replace(observer,
                   LLVMBuildICmp(ir_before(observer), LLVMGetICmpPredicate(observer), wide, other, ""));
    } else {
        LLVMReplaceAllUsesWith(observer,
                               LLVMBuildIntCast2(ir_before(observer), wide, LLVMTypeOf(observer), false, ""));
    }
}

static bool observes_foreign_constant(LLVMValueRef expression) {
    LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    return (opcode == LLVMPtrToInt || opcode == LLVMICmp) &&
           (is_foreign_constant(LLVMGetOperand(expression, 0)) ||
            is_foreign_constant(LLVMGetOperand(expression, LLVMGetNumOperands(expression) - 1)));
}

static void widen_constant_observers(LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function)
        for (LLVMValueRef observer; (observer = ir_find_constant(instruction, observes_foreign_constant));) {
            LLVMValueRef wide = wide_constant(ir_layout(function), LLVMGetOperand(observer, 0));
            LLVMReplaceAllUsesWith(
                observer,
                LLVMGetConstOpcode(observer) == LLVMPtrToInt
                    ? LLVMBuildIntCast2(ir_at_end(NULL), wide, LLVMTypeOf(observer), false, "")
                    : LLVMBuildICmp(ir_at_end(NULL), LLVMGetICmpPredicate(observer), wide,
                                    wide_constant(ir_layout(function), LLVMGetOperand(observer, 1)), ""));
        }
}

void keep_whole_pointers(LLVMModuleRef module) {
    ir_run_passes(module, "function(mem2reg)");
    ir_for_each_function(module, expose_registers);
    inline_where_pointers_are_observed(module);
    ir_run_passes(module, "always-inline,function(mem2reg)");
    ir_for_each_function(module, copy_beside_lone_floats);
    ir_for_each_function(module, widen_constant_observers);
    struct widening widening = {.layout = LLVMGetModuleDataLayout(module),
                                .foreign = find_foreign_pointers(module)};
    struct list observers = find_pointer_observers(module, &widening.foreign);
    EACH (void, observer, observers)
        widen_observer(&widening, observer);
}

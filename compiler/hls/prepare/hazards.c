/* A source that denies an array's dependences often means only that none is short enough to matter in Vitis's
   circuit, whose RAMs answer at once. Weft's take longer. So such a loop remembers the addresses of its
   latest stores, and a load that has one of them waits until the iterations before it have stored. */
#include "compiler/hls/prepare/passes.h"

#include <string.h>

enum {
    MOST_PAIRS = 32,   /* of a load and a store at one array, if all are to be compared */
    ADDRESS_BITS = 20, /* enough for the largest array */
};

struct body {
    struct flow flow;
    const struct loop *loop;
};

static LLVMValueRef pointer_of(LLVMValueRef access) {
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
}

/* NULL unless it is an array of the kernel's. A process has one call. */
static LLVMValueRef array_at(LLVMValueRef pointer) {
    if (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAConstantExpr(pointer))
        return array_at(LLVMGetOperand(pointer, 0));
    LLVMUseRef call = LLVMIsAArgument(pointer) ? LLVMGetFirstUse(LLVMGetParamParent(pointer)) : NULL;
    if (call)
        return array_at(LLVMGetOperand(LLVMGetUser(call), ir_parameter_index(pointer)));
    return LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer) ? pointer : NULL;
}

static bool is_denied(const struct body *body, LLVMValueRef array) {
    struct list hints = hints_of_loop(&body->flow, body->loop);
    const char *name = LLVMIsAAllocaInst(array) ? variable_name(array) : global_name(array);
    EACH (struct hint, hint, hints)
        if (hint->kind == HINT_INDEPENDENT && !hint->values[0] &&
            (!hint->values[1] || hint->values[1] >> HAZARD_RAW & 1) &&
            (!*hint->word || (name && !strcmp(hint->word, name))))
            return true;
    return false;
}

static bool changes(const struct body *body, LLVMValueRef value) {
    return LLVMIsAInstruction(value) &&
           loop_contains(&body->flow, body->loop, LLVMGetInstructionParent(value));
}

/* Whether it is the loop's counter, scaled and moved by what does not change. Then it never repeats. */
static bool advances(const struct body *body, LLVMValueRef value) {
    if (!changes(body, value))
        return false;
    LLVMValueRef changing = NULL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (changing && changes(body, LLVMGetOperand(value, i)))
            return false;
        changing = changes(body, LLVMGetOperand(value, i)) ? LLVMGetOperand(value, i) : changing;
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (changing && opcode == LLVMPHI)
        return ir_is_integer(value, 32) && LLVMGetInstructionOpcode(changing) == LLVMAdd &&
               LLVMGetOperand(changing, 0) == value && LLVMIsAConstantInt(LLVMGetOperand(changing, 1));
    return changing &&
           (opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMShl) &&
           advances(body, changing);
}

static LLVMValueRef load_slot(LLVMBuilderRef builder, LLVMValueRef slot) {
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(slot), slot, "");
}

/* Without the low bits, so that accesses of different sizes compare too. */
static LLVMValueRef place_of(LLVMBuilderRef builder, LLVMValueRef pointer, unsigned low_bits) {
    LLVMTypeRef type = LLVMIntType(ADDRESS_BITS);
    return LLVMBuildLShr(builder, LLVMBuildPtrToInt(builder, pointer, type, ""),
                         LLVMConstInt(type, low_bits, false), "");
}

/* Slot N has the place of the store N iterations ago, even if its condition did not hold. The slots become
   values again afterwards. */
static LLVMValueRef *remember(const struct body *body, LLVMValueRef store, unsigned low_bits) {
    LLVMValueRef *slots = allocate(DENIED_OVERLAP, sizeof(LLVMValueRef)), pointer = pointer_of(store);
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(loop_predecessor(&body->flow, body->loop));
    LLVMTypeRef type = LLVMIntType(ADDRESS_BITS);
    LLVMBuilderRef builder = changes(body, pointer) ? ir_after(pointer) : ir_before(store);
    LLVMValueRef place = place_of(builder, pointer, low_bits);
    LLVMValueRef record = LLVMBuildStore(builder, place, LLVMGetUndef(ir_pointer_type()));
    LLVMValueRef start = ir_after_phis(body->flow.order.items[body->loop->first]);
    for (int i = 0; i < DENIED_OVERLAP; i++) {
        slots[i] = LLVMBuildAlloca(ir_before(ir_first_instruction(ir_function_of(store))), type, "stored");
        LLVMBuildStore(ir_before(entry), LLVMConstAllOnes(type), slots[i]);
    }
    LLVMSetOperand(record, 1, slots[0]);
    for (int i = DENIED_OVERLAP - 1; i; i--)
        LLVMBuildStore(ir_before(start), load_slot(ir_before(start), slots[i - 1]), slots[i]);
    return slots;
}

static unsigned low_bits_of(struct list accesses) {
    unsigned bits = 0;
    EACH (void, access, accesses) {
        unsigned own =
            bits_for(LLVMStoreSizeOfType(ir_layout(ir_function_of(access)), ir_accessed_type(access)));
        bits = own > bits ? own : bits;
    }
    return bits;
}

/* Takes the accesses to one array. If there are many, as in a line buffer, a load is compared only with the
   stores through its own pointer. */
static void guard_loads(const struct body *body, struct list accesses) {
    struct list loads = {0}, stores = {0};
    EACH (void, access, accesses)
        list_add(LLVMIsALoadInst(access) ? &loads : &stores, access);
    unsigned low_bits = low_bits_of(accesses);
    struct map histories = {0};
    EACH (void, load, loads) {
        LLVMValueRef hazard = NULL;
        EACH (void, store, stores) {
            if (pointer_of(load) == pointer_of(store) ? advances(body, pointer_of(load))
                                                      : loads.count * stores.count > MOST_PAIRS)
                continue;
            if (!map_get(&histories, store))
                map_set(&histories, store, (size_t)remember(body, store, low_bits));
            LLVMValueRef *slots = (LLVMValueRef *)map_get(&histories, store);
            LLVMBuilderRef builder = ir_before(load);
            LLVMValueRef place = place_of(builder, pointer_of(load), low_bits);
            for (int age = 1; age < DENIED_OVERLAP; age++) {
                LLVMValueRef is_same =
                    LLVMBuildICmp(builder, LLVMIntEQ, load_slot(builder, slots[age]), place, "");
                hazard = hazard ? LLVMBuildOr(builder, hazard, is_same, "") : is_same;
            }
        }
        if (hazard)
            ir_call(ir_before(load), AWAIT_STORES, LLVMVoidType(), &hazard, 1);
    }
}

static struct list accesses_in(const struct body *body, LLVMValueRef array) {
    struct list accesses = {0};
    for (size_t i = body->loop->first; i < body->loop->first + body->loop->count; i++)
        EACH_IN_BLOCK (access, body->flow.order.items[i])
            if (ir_accessed_type(access) && array_at(pointer_of(access)) &&
                (!array || array_at(pointer_of(access)) == array))
                list_add(&accesses, access);
    return accesses;
}

void guard_denied_dependences(LLVMValueRef function) {
    struct list hints = all_hints(LLVMGetGlobalParent(function));
    if (!find_hint(&hints, HINT_INDEPENDENT))
        return;
    run_passes_on_function(function, "loop-simplify");
    struct body body = {.flow = analyze_flow(function)};
    EACH (struct loop, loop, body.flow.loops) {
        body.loop = loop;
        struct list accesses = loop->innermost ? accesses_in(&body, NULL) : (struct list){0}, arrays = {0};
        EACH (void, access, accesses)
            if (!list_has(arrays, array_at(pointer_of(access))) &&
                is_denied(&body, array_at(pointer_of(access))))
                list_add(&arrays, array_at(pointer_of(access)));
        EACH (void, array, arrays)
            guard_loads(&body, accesses_in(&body, array));
    }
    run_passes_on_function(function, "mem2reg");
}

/* Follows pointers forwards from their origins, and backwards from their observers, across calls too. */
#include "compiler/middle/pointers/flow.h"

#include "compiler/ir/aggregates.h"

struct search {
    struct map marks;
    struct list pending;
};

static void mark(struct search *search, LLVMValueRef value) {
    if (holds_pointer(LLVMTypeOf(value)) && !map_get(&search->marks, value)) {
        map_set(&search->marks, value, 1);
        list_add(&search->pending, value);
    }
}

static bool passes_on_operands(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) || LLVMIsAPHINode(value) || LLVMIsASelectInst(value) ||
           LLVMIsAExtractValueInst(value) || LLVMIsAInsertValueInst(value);
}

/* NULL unless the value is a call of a function that has a body. */
static LLVMValueRef callee_of(LLVMValueRef value) {
    LLVMValueRef callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

bool is_foreign_constant(LLVMValueRef value) {
    if (!LLVMIsAConstantExpr(value))
        return false;
    if (LLVMGetConstOpcode(value) == LLVMGetElementPtr)
        return LLVMIsNull(LLVMGetOperand(value, 0)) || is_foreign_constant(LLVMGetOperand(value, 0));
    return LLVMGetConstOpcode(value) == LLVMIntToPtr;
}

LLVMValueRef wide_constant(LLVMTargetDataRef layout, LLVMValueRef pointer) {
    LLVMBuilderRef folder = ir_at_end(NULL);
    if (!is_foreign_constant(pointer))
        return LLVMBuildPtrToInt(folder, pointer, LLVMInt64Type(), "");
    if (LLVMGetConstOpcode(pointer) == LLVMIntToPtr)
        return LLVMBuildIntCast2(folder, LLVMGetOperand(pointer, 0), LLVMInt64Type(), false, "");
    return LLVMConstAdd(wide_constant(layout, LLVMGetOperand(pointer, 0)),
                        address_offset(folder, layout, pointer));
}

static void follow_forwards(struct search *search, LLVMValueRef pointer, LLVMValueRef user) {
    LLVMValueRef callee = callee_of(user);
    if (passes_on_operands(user))
        mark(search, user);
    if (LLVMIsAReturnInst(user))
        EACH_USE (use, ir_function_of(user))
            mark(search, LLVMGetUser(use));
    for (unsigned i = 0; callee && i < LLVMCountParams(callee) && i < LLVMGetNumArgOperands(user); i++)
        if (LLVMGetOperand(user, i) == pointer)
            mark(search, LLVMGetParam(callee, i));
}

struct map find_foreign_pointers(LLVMModuleRef module) {
    struct search search = {0};
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsALoadInst(instruction) || LLVMIsAIntToPtrInst(instruction) ||
                (LLVMIsAGetElementPtrInst(instruction) &&
                 LLVMIsAConstantPointerNull(LLVMGetOperand(instruction, 0))))
                mark(&search, instruction);
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (is_foreign_constant(LLVMGetOperand(instruction, i)))
                    mark(&search, LLVMGetOperand(instruction, i));
        }
    while (search.pending.count) {
        LLVMValueRef pointer = search.pending.items[--search.pending.count];
        EACH_USE (use, pointer)
            follow_forwards(&search, pointer, LLVMGetUser(use));
    }
    return search.marks;
}

/* Two pointers into the device's own objects compare alike in 32 bits, and loops over them stay cheap. */
static bool observes_pointer(LLVMValueRef instruction, const struct map *foreign) {
    if (LLVMIsAStoreInst(instruction))
        return holds_pointer(ir_accessed_type(instruction));
    if (LLVMIsAPtrToIntInst(instruction))
        return LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) > 32;
    return LLVMIsAICmpInst(instruction) && (map_get(foreign, LLVMGetOperand(instruction, 0)) ||
                                            map_get(foreign, LLVMGetOperand(instruction, 1)));
}

struct list find_pointer_observers(LLVMModuleRef module, const struct map *foreign) {
    struct list observers = {0};
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function)
            if (observes_pointer(instruction, foreign))
                list_add(&observers, instruction);
    return observers;
}

static void follow_backwards(struct search *search, LLVMValueRef pointer) {
    LLVMValueRef callee = callee_of(pointer);
    for (int i = 0; passes_on_operands(pointer) && i < LLVMGetNumOperands(pointer); i++)
        mark(search, LLVMGetOperand(pointer, i));
    if (LLVMIsAArgument(pointer))
        EACH_USE (use, LLVMGetParamParent(pointer))
            if (callee_of(LLVMGetUser(use)) == LLVMGetParamParent(pointer)) {
                ir_force_inlining(LLVMGetParamParent(pointer));
                mark(search, LLVMGetOperand(LLVMGetUser(use), ir_parameter_index(pointer)));
            }
    if (!callee)
        return;
    ir_force_inlining(callee);
    EACH_BLOCK (block, callee)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            mark(search, LLVMGetOperand(LLVMGetBasicBlockTerminator(block), 0));
}

void inline_where_pointers_are_observed(LLVMModuleRef module) {
    struct map foreign = find_foreign_pointers(module);
    struct list observers = find_pointer_observers(module, &foreign);
    struct search search = {0};
    EACH (void, observer, observers) {
        mark(&search, LLVMGetOperand(observer, 0));
        if (LLVMIsAICmpInst(observer))
            mark(&search, LLVMGetOperand(observer, 1));
    }
    while (search.pending.count)
        follow_backwards(&search, search.pending.items[--search.pending.count]);
}

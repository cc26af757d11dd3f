/* Static variables with constructors. LLVM evaluates those that it can, which makes a table of a constant
   array. The others run as they would in a program: a local one at its declaration, the rest at the first
   call. */
#include "compiler/cxx/passes.h"

#define CONSTRUCTORS "llvm.global_ctors"

enum {
    LAST_PRIORITY = 65535
};

static struct list take_constructors(LLVMModuleRef module) {
    struct list functions = {0};
    LLVMValueRef table = LLVMGetNamedGlobal(module, CONSTRUCTORS);
    for (int i = 0; table && i < LLVMGetNumOperands(LLVMGetInitializer(table)); i++)
        list_add(&functions, LLVMGetOperand(LLVMGetOperand(LLVMGetInitializer(table), i), 1));
    if (table)
        LLVMDeleteGlobal(table);
    return functions;
}

static void put_constructors(LLVMModuleRef module, struct list functions) {
    if (!functions.count)
        return;
    for (size_t i = 0; i < functions.count; i++)
        functions.items[i] = LLVMConstStruct(
            (LLVMValueRef[]){ir_word(LAST_PRIORITY), functions.items[i], LLVMConstNull(ir_pointer_type())}, 3,
            false);
    LLVMValueRef entries =
        LLVMConstArray(LLVMTypeOf(functions.items[0]), (LLVMValueRef *)functions.items, functions.count);
    LLVMValueRef table = LLVMAddGlobal(module, LLVMTypeOf(entries), CONSTRUCTORS);
    LLVMSetInitializer(table, entries);
    LLVMSetLinkage(table, LLVMAppendingLinkage);
}

static LLVMValueRef add_function(LLVMModuleRef module) {
    LLVMValueRef function =
        LLVMAddFunction(module, "constructors", LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    return LLVMBuildRetVoid(ir_at_end(LLVMAppendBasicBlock(function, "")));
}

/* The store that sets the guard of a local static variable, if the block that has it stores only constants.
 */
static LLVMValueRef constant_initializer(LLVMValueRef guard) {
    LLVMValueRef sets = NULL;
    EACH_USE (use, guard)
        if (LLVMIsAStoreInst(LLVMGetUser(use)))
            sets = LLVMGetUser(use);
    LLVMBasicBlockRef block = sets ? LLVMGetInstructionParent(sets) : NULL;
    if (!block || !LLVMGetFirstUse(LLVMBasicBlockAsValue(block)))
        return NULL;
    EACH_USE (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetUser(use));
        LLVMValueRef test =
            branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
        LLVMValueRef load = test ? LLVMIsALoadInst(LLVMGetOperand(test, 0)) : NULL;
        if (!load || LLVMGetOperand(load, 0) != guard)
            return NULL;
    }
    EACH_IN_BLOCK (store, block)
        if (!LLVMIsATerminatorInst(store) &&
            !(LLVMIsAStoreInst(store) && LLVMIsAConstant(LLVMGetOperand(store, 0)) &&
              LLVMIsAConstant(LLVMGetOperand(store, 1))))
            return NULL;
    return sets;
}

void fold_static_initializers(LLVMModuleRef module) {
    struct list constructors = take_constructors(module);
    EACH_GLOBAL (guard, module) {
        LLVMValueRef sets = starts_with(ir_name(guard), "_ZGV") ? constant_initializer(guard) : NULL;
        if (!sets)
            continue;
        LLVMValueRef end = add_function(module);
        list_add(&constructors, ir_function_of(end));
        EACH_IN_BLOCK (store, LLVMGetInstructionParent(sets))
            if (store != sets && LLVMIsAStoreInst(store))
                ir_move_before(store, end);
        EACH_USE (use, guard) {
            LLVMValueRef access = LLVMGetUser(use);
            ir_replace(access, LLVMIsALoadInst(access) ? LLVMConstInt(LLVMTypeOf(access), 1, false) : NULL);
        }
    }
    put_constructors(module, constructors);
}

LLVMValueRef gather_constructors(LLVMModuleRef module) {
    if (LLVMGetNamedGlobal(module, CONSTRUCTORS))
        ir_run_passes(module, "globalopt");
    struct list constructors = take_constructors(module);
    if (!constructors.count)
        return NULL;
    LLVMValueRef end = add_function(module);
    EACH (void, constructor, constructors)
        LLVMSetInstructionCallConv(
            LLVMBuildCall2(ir_before(end), LLVMGlobalGetValueType(constructor), constructor, NULL, 0, ""),
            LLVMGetFunctionCallConv(constructor));
    return ir_function_of(end);
}

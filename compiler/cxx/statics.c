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

static bool is_variable_of(LLVMValueRef value, const struct list *needed) {
    while (LLVMIsAConstantExpr(value))
        value = LLVMGetOperand(value, 0);
    if (!LLVMIsAGlobalVariable(value) || LLVMIsGlobalConstant(value) || LLVMIsDeclaration(value))
        return false;
    struct map users = {0};
    ir_mark_users(value, &users);
    EACH (void, function, *needed)
        if (map_get(&users, function))
            return true;
    return false;
}

static bool constructs_for(LLVMValueRef constructor, const struct list *needed) {
    EACH_INSTRUCTION (instruction, constructor)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            if (is_variable_of(LLVMGetOperand(instruction, i), needed))
                return true;
    return false;
}

/* A header that the host shares may define strings and the like. Clang gives each variable a function, and
   each source one that calls those. */
void drop_unused_constructors(LLVMModuleRef module, LLVMValueRef top) {
    struct list listed = take_constructors(module), all = {0}, needed = {0}, kept = {0};
    EACH (void, function, listed) {
        if (!starts_with(ir_name(function), "_GLOBAL__"))
            list_add(&all, function);
        else
            EACH_INSTRUCTION (call, function)
                if (LLVMIsACallInst(call))
                    list_add(&all, LLVMGetCalledValue(call));
    }
    struct map is_needed = {0};
    list_add(&needed, top);
    for (size_t known = 0; known < needed.count;) {
        known = needed.count;
        EACH (void, function, all)
            if (!map_get(&is_needed, function) && constructs_for(function, &needed)) {
                map_set(&is_needed, function, 1);
                list_add(&needed, function);
            }
    }
    EACH (void, function, all)
        if (map_get(&is_needed, function))
            list_add(&kept, function);
    put_constructors(module, kept);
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

/* Follows pointers through calls, in both directions. */
#include "compiler/cxx/passes.h"
#include "compiler/middle/streams.h"

#include <string.h>

static bool is_address(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static void find_origins(LLVMValueRef pointer, struct map *seen, struct list *origins) {
    if (map_get(seen, pointer))
        return;
    map_set(seen, pointer, 1);
    if (is_address(pointer)) {
        find_origins(LLVMGetOperand(pointer, 0), seen, origins);
    } else if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer)) {
        for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
            find_origins(LLVMGetOperand(pointer, i), seen, origins);
    } else if (LLVMIsAArgument(pointer) && LLVMGetFirstUse(LLVMGetParamParent(pointer))) {
        EACH_USE (use, LLVMGetParamParent(pointer)) {
            LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
            if (call && LLVMGetCalledValue(call) == LLVMGetParamParent(pointer))
                find_origins(LLVMGetOperand(call, ir_parameter_index(pointer)), seen, origins);
        }
    } else if (LLVMIsAArgument(pointer) || LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer)) {
        list_add(origins, pointer);
    }
}

struct list origins_of(LLVMValueRef pointer) {
    struct list origins = {0};
    find_origins(pointer, &(struct map){0}, &origins);
    return origins;
}

static void find_uses(LLVMValueRef pointer, struct map *seen, struct uses *uses);

static void find_uses_in_call(LLVMValueRef call, LLVMValueRef pointer, struct map *seen, struct uses *uses) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (LLVMIsAMemIntrinsic(call)) {
        uses->writes |= LLVMGetOperand(call, 0) == pointer;
        uses->reads |= LLVMGetOperand(call, 1) == pointer;
        uses->is_indexed |= !LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    } else if (starts_with(ir_callee_name(call), STREAM_CALLS)) {
        bool is_item = LLVMGetOperand(call, STREAM_VARIABLE) != pointer;
        uses->moves_items |= !is_item;
        *(strcmp(ir_callee_name(call), STREAM_READ) ? &uses->reads : &uses->writes) |= is_item;
    } else if (callee && !LLVMIsDeclaration(callee)) {
        for (unsigned i = 0; i < LLVMCountParams(callee); i++)
            if (LLVMGetOperand(call, i) == pointer)
                find_uses(LLVMGetParam(callee, i), seen, uses);
    }
}

static void find_uses(LLVMValueRef pointer, struct map *seen, struct uses *uses) {
    if (map_get(seen, pointer))
        return;
    map_set(seen, pointer, 1);
    EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user)) {
            find_uses_in_call(user, pointer, seen, uses);
        } else if (LLVMIsALoadInst(user)) {
            uses->reads = true;
        } else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) {
            uses->writes = true;
        } else if (is_address(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user)) {
            uses->is_indexed |= !is_address(user) || !LLVMIsNull(LLVMGetOperand(user, 1));
            find_uses(user, seen, uses);
        } else if (!LLVMIsAICmpInst(user)) {
            uses->reads = uses->writes = uses->is_indexed = true;
        }
    }
}

struct uses uses_of(LLVMValueRef pointer) {
    struct uses uses = {0};
    find_uses(pointer, &(struct map){0}, &uses);
    return uses;
}

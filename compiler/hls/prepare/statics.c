/* Keeps a small static variable in registers, if one function has all its uses. The function works on a
   private copy, which it reads as it starts and writes back as it ends. */
#include "compiler/hls/prepare/passes.h"
#include "compiler/ir/aggregates.h"

enum {
    MOST_KEPT_BYTES = 4096
};

static bool is_constant_address(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr;
}

/* Leaves the function that has the uses. */
static bool is_only_accessed(LLVMValueRef pointer, bool may_be_indexed, LLVMValueRef *function) {
    EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) && *function && *function != ir_function_of(user))
            return false;
        if (LLVMIsAInstruction(user))
            *function = ir_function_of(user);
        if (is_constant_address(user) || (may_be_indexed && LLVMIsAGetElementPtrInst(user))
                ? !is_only_accessed(user, may_be_indexed, function)
                : !LLVMIsALoadInst(user) && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer))
            return false;
    }
    return true;
}

static void rebase(LLVMValueRef pointer, LLVMValueRef replacement) {
    struct list users = ir_users(pointer);
    EACH (void, user, users) {
        if (is_constant_address(user)) {
            LLVMValueRef offset =
                address_offset(ir_at_end(NULL), ir_layout(ir_function_of(replacement)), user);
            rebase(user, ir_byte_offset(ir_after(replacement), replacement, offset));
        } else {
            LLVMSetOperand(user, LLVMIsAStoreInst(user) != NULL, replacement);
        }
    }
}

/* NULL if it never returns. */
static LLVMValueRef return_of(LLVMValueRef function) {
    run_passes_on_function(function, "mergereturn");
    EACH_BLOCK (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            return LLVMGetBasicBlockTerminator(block);
    return NULL;
}

/* The variable becomes the constant from which the first values are read. */
static void keep_in_registers(LLVMValueRef variable, uint32_t bytes, LLVMValueRef function,
                              LLVMValueRef end) {
    static uint32_t next_id = CONTROL_BYTES;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    LLVMValueRef start = ir_first_instruction(function);
    LLVMValueRef copy = LLVMBuildAlloca(ir_before(start), type, global_name(variable));
    struct list hints = hints_of(variable);
    EACH (struct hint, hint, hints)
        add_hint(LLVMGetGlobalParent(variable), copy, hint);
    rebase(variable, copy);
    LLVMSetGlobalConstant(variable, true);
    for (uint32_t offset = 0; offset < bytes; offset += 4, next_id++) {
        LLVMTypeRef unit =
            type == LLVMInt1Type() ? type : LLVMIntType(bytes - offset < 4 ? 8 * (bytes - offset) : 32);
        LLVMBuilderRef builder = ir_before(start);
        LLVMValueRef first =
            LLVMBuildLoad2(builder, unit, ir_byte_offset(builder, variable, ir_word(offset)), "");
        LLVMValueRef place = ir_byte_offset(builder, copy, ir_word(offset));
        first = LLVMBuildZExt(builder, first, LLVMInt32Type(), "");
        LLVMValueRef old = end ? read_kept(builder, next_id, first) : first;
        LLVMSetAlignment(LLVMBuildStore(builder, LLVMBuildTrunc(builder, old, unit, ""), place), 1);
        if (!end)
            continue;
        builder = ir_before(end);
        LLVMValueRef last = LLVMBuildLoad2(builder, unit, place, "");
        LLVMSetAlignment(last, 1);
        write_kept(builder, next_id, first, LLVMBuildZExt(builder, last, LLVMInt32Type(), ""));
    }
}

void keep_statics_in_registers(LLVMModuleRef module) {
    struct map ends = {0}, has_end = {0};
    EACH_GLOBAL (variable, module) {
        struct list hints = hints_of(variable);
        uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(variable));
        LLVMValueRef function = NULL;
        if (LLVMIsDeclaration(variable) || LLVMIsGlobalConstant(variable) || bytes > MOST_KEPT_BYTES ||
            !is_only_accessed(variable, find_hint(&hints, HINT_REGISTERS), &function) || !function)
            continue;
        if (!map_get(&has_end, function))
            map_set(&ends, function, (size_t)return_of(function));
        map_set(&has_end, function, 1);
        keep_in_registers(variable, bytes, function, (LLVMValueRef)map_get(&ends, function));
    }
}

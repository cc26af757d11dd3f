/* A pointer has 8 bytes in memory and 4 in a register. But what Clang moves as a pointer may be another
   member of a union, so this makes each store of a pointer write the upper half that its load left behind. */
#include "compiler/frontend/aggregates.h"
#include "compiler/frontend/steps.h"

enum {
    MOST_BYTES_IN_REGISTERS = 16, /* the host passes anything larger by copying its bytes */
    UPPER_HALF = 4,
};

static LLVMTargetDataRef layout_of(LLVMValueRef function) {
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
}

/* The upper half cannot cross a call, so the call must go. Types lose their names when objects are linked,
   and so a union cannot be told from a struct. */
static void inline_if_it_may_pass_a_union(LLVMValueRef function) {
    EACH_IN_BLOCK (variable, LLVMGetEntryBasicBlock(function)) {
        LLVMTypeRef type = LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable) : NULL;
        if (type && is_struct(type) && holds_pointer(type) &&
            LLVMABISizeOfType(layout_of(function), type) <= MOST_BYTES_IN_REGISTERS) {
            ir_remove_attribute(function, FUNCTION_ITSELF, "noinline");
            ir_add_attribute(function, FUNCTION_ITSELF, "alwaysinline");
        }
    }
}

/* Both insert before `access`, and reach `offset` bytes past its address. */
static LLVMValueRef load_beside(LLVMValueRef access, LLVMTypeRef type, uint64_t offset) {
    LLVMBuilderRef builder = ir_before(access);
    LLVMValueRef address = ir_byte_offset(builder, LLVMGetOperand(access, 0), ir_word(offset));
    LLVMValueRef load = LLVMBuildLoad2(builder, type, address, "");
    LLVMSetAlignment(load, ir_alignment_at(access, offset));
    return load;
}

static void store_beside(LLVMValueRef access, LLVMValueRef value, uint64_t offset) {
    LLVMBuilderRef builder = ir_before(access);
    LLVMValueRef address = ir_byte_offset(builder, LLVMGetOperand(access, 1), ir_word(offset));
    LLVMSetAlignment(LLVMBuildStore(builder, value, address), ir_alignment_at(access, offset));
}

/* Looks through the instructions that only pack and unpack a struct. */
static LLVMValueRef origin_of(LLVMValueRef value) {
    if (!LLVMIsAExtractValueInst(value))
        return value;
    for (LLVMValueRef whole = LLVMGetOperand(value, 0); LLVMIsAInsertValueInst(whole);
         whole = LLVMGetOperand(whole, 0))
        if (*LLVMGetIndices(whole) == *LLVMGetIndices(value))
            return LLVMGetOperand(whole, 1);
    return value;
}

/* A struct is a value only on its way out of a function, and its members are then scalars or vectors. */
static void split_struct_accesses(LLVMValueRef function) {
    EACH_INSTRUCTION (access, function) {
        LLVMTypeRef type = ir_accessed_type(access);
        if (!type || !is_struct(type) || !holds_pointer(type))
            continue;
        LLVMValueRef whole = LLVMIsALoadInst(access) ? LLVMGetUndef(type) : LLVMGetOperand(access, 0);
        for (unsigned i = 0; i < member_count(type); i++) {
            uint64_t offset = member_offset(layout_of(function), type, i);
            if (LLVMIsALoadInst(access))
                whole = LLVMBuildInsertValue(ir_before(access), whole,
                                             load_beside(access, member_type(type, i), offset), i, "");
            else
                store_beside(access, LLVMBuildExtractValue(ir_before(access), whole, i, ""), offset);
        }
        ir_replace(access, whole);
    }
}

static void store_upper_halves(LLVMValueRef function) {
    EACH_INSTRUCTION (store, function) {
        if (!LLVMIsAStoreInst(store) || ir_accessed_type(store) != ir_pointer_type())
            continue;
        LLVMValueRef origin = origin_of(LLVMGetOperand(store, 0));
        store_beside(store,
                     LLVMIsALoadInst(origin) ? load_beside(origin, LLVMInt32Type(), UPPER_HALF) : ir_word(0),
                     UPPER_HALF);
    }
}

void copy_whole_pointers(LLVMModuleRef module) {
    ir_for_each_function(module, inline_if_it_may_pass_a_union);
    ir_run_passes(module, "always-inline,function(mem2reg)");
    ir_for_each_function(module, split_struct_accesses);
    ir_for_each_function(module, store_upper_halves);
}

/* Each element gets a load or a store of its own, unless the access is volatile. */
#include "compiler/ir/vectors.h"

static LLVMValueRef element_address(LLVMBuilderRef builder, LLVMTypeRef element, LLVMValueRef vector_address,
                                    unsigned index) {
    return index ? LLVMBuildGEP2(builder, element, vector_address, &(LLVMValueRef){ir_word(index)}, 1, "")
                 : vector_address;
}

/* Keeps what the inliner has learnt from `restrict`. */
static void copy_aliasing(LLVMValueRef part, LLVMValueRef whole) {
    const unsigned kinds[] = {ir_metadata_kind("alias.scope"), ir_metadata_kind("noalias")};
    for (size_t i = 0; i < WEFT_COUNT(kinds); i++)
        LLVMSetMetadata(part, kinds[i], LLVMGetMetadata(whole, kinds[i]));
}

static void split(LLVMValueRef access, LLVMTypeRef type, unsigned element_bytes) {
    bool loads = LLVMIsALoadInst(access);
    LLVMBuilderRef builder = ir_before(access);
    LLVMTypeRef element = LLVMGetElementType(type);
    LLVMValueRef vector = loads ? LLVMGetPoison(type) : LLVMGetOperand(access, 0);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef address = element_address(builder, element, LLVMGetOperand(access, loads ? 0 : 1), i);
        LLVMValueRef part =
            loads
                ? LLVMBuildLoad2(builder, element, address, "")
                : LLVMBuildStore(builder, LLVMBuildExtractElement(builder, vector, ir_word(i), ""), address);
        LLVMSetAlignment(part, ir_alignment_at(access, (uint64_t)i * element_bytes));
        copy_aliasing(part, access);
        if (loads)
            vector = LLVMBuildInsertElement(builder, vector, part, ir_word(i), "");
    }
    ir_replace(access, vector);
}

void split_vector_accesses(LLVMValueRef function) {
    LLVMTargetDataRef layout = ir_layout(function);
    EACH_INSTRUCTION (access, function) {
        LLVMTypeRef type = ir_accessed_type(access);
        if (!type || LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetVolatile(access))
            continue;
        uint64_t element_bits = LLVMSizeOfTypeInBits(layout, LLVMGetElementType(type));
        if (element_bits == 8 * LLVMABISizeOfType(layout, LLVMGetElementType(type)))
            split(access, type, element_bits / 8);
    }
}

/* Finds the members of arrays and structs, and their offsets. */
#include "compiler/ir/aggregates.h"

bool holds_pointer(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
        return true;
    case LLVMArrayTypeKind:
        return holds_pointer(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        return false;
    default:
        return false;
    }
}

bool is_struct(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

unsigned member_count(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMGetVectorSize(type);
    assert(is_struct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind);
    return is_struct(type) ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength(type);
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index) {
    return is_struct(type) ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

uint64_t member_offset(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index) {
    return is_struct(type) ? LLVMOffsetOfElement(layout, type, index)
                           : index * LLVMABISizeOfType(layout, LLVMGetElementType(type));
}

LLVMValueRef address_offset(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef address) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    LLVMValueRef offset = ir_long(0);
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i), step = NULL;
        if (i > 1 && is_struct(type)) {
            step = ir_long(member_offset(layout, type, LLVMConstIntGetZExtValue(index)));
            type = member_type(type, LLVMConstIntGetZExtValue(index));
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            index = LLVMBuildIntCast2(builder, index, LLVMInt64Type(), true, "");
            step = LLVMBuildMul(builder, index, ir_long(LLVMABISizeOfType(layout, type)), "");
        }
        offset = LLVMBuildAdd(builder, offset, step, "");
    }
    return offset;
}

bool is_array(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

/* Looks into arrays and structs. */
#ifndef WEFT_COMPILER_IR_AGGREGATES_H
#define WEFT_COMPILER_IR_AGGREGATES_H

#include "compiler/ir/ir.h"

/* Whether the type is a pointer, or has one at any depth. */
bool holds_pointer(LLVMTypeRef type);
bool is_struct(LLVMTypeRef type);
bool is_array(LLVMTypeRef type);

/* These take an array, a struct or a vector. */
unsigned member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);
uint64_t member_offset(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index);

/* The bytes that a getelementptr adds, as a 64-bit integer. For a constant one, the builder folds them. */
LLVMValueRef address_offset(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef address);

#endif

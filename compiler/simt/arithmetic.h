/* Branch-free forms of arithmetic. Each returns what replaces the instruction, or NULL to leave it. */
#ifndef WEFT_COMPILER_SIMT_ARITHMETIC_H
#define WEFT_COMPILER_SIMT_ARITHMETIC_H

#include "compiler/ir/ir.h"

LLVMValueRef lower_float_conversion(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMValueRef lower_float_rounding(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMValueRef lower_min_max(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMValueRef lower_wide_comparison(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMValueRef lower_select(LLVMBuilderRef builder, LLVMValueRef instruction);

#endif

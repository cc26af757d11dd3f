/* Emits the instructions that the unit has and LLVM does not select, as inline assembly. */
#ifndef WEFT_COMPILER_SIMT_INSTRUCTIONS_H
#define WEFT_COMPILER_SIMT_INSTRUCTIONS_H

#include "compiler/ir/ir.h"

/* Types are a word, a pointer or a float. */
LLVMValueRef emit_parameter(LLVMBuilderRef builder, LLVMTypeRef type, unsigned word);
LLVMValueRef emit_item(LLVMBuilderRef builder, unsigned item);
/* `condition` is a word that is tested against zero. */
LLVMValueRef emit_select(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef then,
                         LLVMValueRef otherwise);
LLVMValueRef emit_min_max(LLVMBuilderRef builder, bool is_max, bool is_signed, LLVMValueRef a,
                          LLVMValueRef b);
/* Saturates. `rounding` is a mode's name in RISC-V assembly. */
LLVMValueRef emit_float_to_word(LLVMBuilderRef builder, LLVMValueRef value, bool is_signed,
                                const char *rounding);

/* Loads 1, 2 or 4 bytes into a word, with zeros above them. */
LLVMValueRef emit_volatile_load(LLVMBuilderRef builder, LLVMValueRef address, unsigned bytes);
LLVMValueRef emit_compare_exchange(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef expected,
                                   LLVMValueRef desired);
/* The hardware keeps memory in order, so this only holds the compiler back. */
LLVMValueRef emit_fence(LLVMBuilderRef builder);
/* FUNCT_BARRIER or FUNCT_EXIT. */
LLVMValueRef emit_control(LLVMBuilderRef builder, unsigned funct);

#endif

/* The host passes a struct or a union of up to 16 bytes in registers, whose types Clang takes from one
   member. These passes keep the bytes of the other members. */
#ifndef WEFT_COMPILER_MIDDLE_POINTERS_BY_VALUE_H
#define WEFT_COMPILER_MIDDLE_POINTERS_BY_VALUE_H

#include "compiler/ir/ir.h"

/* Both insert before `access`, and reach `offset` bytes past its address. */
LLVMValueRef load_beside(LLVMValueRef access, LLVMTypeRef type, uint64_t offset);
void store_beside(LLVMValueRef access, LLVMValueRef value, uint64_t offset);
/* Looks through the instructions that only pack and unpack a struct. */
LLVMValueRef origin_of(LLVMValueRef value);

/* Gives each register a load or a store of its own. A float that has a register to itself leaves the four
   bytes after it behind, so a function that passes one is marked to be inlined. */
void expose_registers(LLVMValueRef function);
/* After inlining, this moves those four bytes too. */
void copy_beside_lone_floats(LLVMValueRef function);

#endif

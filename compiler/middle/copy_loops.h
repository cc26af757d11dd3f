/* Turns memcpy, memmove and memset into loops. */
#ifndef WEFT_COMPILER_MIDDLE_COPY_LOOPS_H
#define WEFT_COMPILER_MIDDLE_COPY_LOOPS_H

#include "compiler/ir/ir.h"

/* The most, up to 4, that is known to divide the intrinsic's size and its addresses. */
unsigned block_unit_bytes(LLVMValueRef call);
bool is_volatile_block(LLVMValueRef call);
/* Inserts before the intrinsic a call that does its work on `bytes` bytes, in units of 1 or 4. The
   always-inline pass then leaves a loop. */
void insert_block_loop(LLVMValueRef call, unsigned unit_bytes, LLVMValueRef bytes);

#endif

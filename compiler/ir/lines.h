/* Repairs the source lines of optimised code. */
#ifndef WEFT_COMPILER_IR_LINES_H
#define WEFT_COMPILER_IR_LINES_H

#include "compiler/ir/ir.h"

/* Gives a load or a store that has no line that of the nearest instruction that uses or feeds it. */
void give_accesses_lines(LLVMValueRef function);

#endif

/* The source lines of instructions, which are all the debug information that a program keeps. */
#ifndef WEFT_COMPILER_IR_LINES_H
#define WEFT_COMPILER_IR_LINES_H

#include "compiler/ir/ir.h"

/* Returns the name that the user knows a file by. */
typedef char *file_renamer(char *path, const void *context);
void keep_only_lines(LLVMModuleRef module, file_renamer *rename, const void *context);
/* Gives a load or a store that has no line that of the nearest instruction that uses or feeds it. */
void give_accesses_lines(LLVMValueRef function);

#endif

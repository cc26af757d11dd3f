/* The debug information that an object keeps. */
#ifndef WEFT_COMPILER_OPENCL_LINES_H
#define WEFT_COMPILER_OPENCL_LINES_H

#include "compiler/ir/ir.h"

/* `folders` is the include path. */
void keep_only_lines(LLVMModuleRef module, struct list folders);

#endif

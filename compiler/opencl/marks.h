/* Turns the marks of dialects.h into an object's hints and streams. */
#ifndef WEFT_COMPILER_OPENCL_MARKS_H
#define WEFT_COMPILER_OPENCL_MARKS_H

#include "compiler/ir/lines.h"

/* The last two arguments are as for keep_only_lines, which must have run. */
void read_marks(LLVMModuleRef object, file_renamer *rename, const void *context);

#endif

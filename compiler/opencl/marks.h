/* Turns the marks of dialects.h into an object's hints and streams. */
#ifndef WEFT_COMPILER_OPENCL_MARKS_H
#define WEFT_COMPILER_OPENCL_MARKS_H

#include "compiler/ir/lines.h"

/* Does the work of keep_only_lines too, since it needs what that removes. */
void read_marks(LLVMModuleRef object, file_renamer *rename, const void *context);

#endif

/* Runs PoCL's compiler. */
#ifndef WEFT_COMPILER_OPENCL_POCL_H
#define WEFT_COMPILER_OPENCL_POCL_H

#include "compiler/ir/module.h"

/* PoCL splits its options at spaces, so paths in them are relative: from its working folder to the scratch
   folder. */
#define FROM_POCL "../../../../../"

struct pocl_request {
    const char *guard, *text; /* PoCL compiles the one and then the other */
    const char *standard, *switches, *scratch;
    struct list include_options;
    size_t source_bytes; /* with the headers */
};

/* Returns NULL if PoCL refused the text. Its messages go to `log`. */
LLVMModuleRef run_pocl(const struct pocl_request *request, char **log);

#endif

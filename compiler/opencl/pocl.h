/* Runs PoCL's compiler. */
#ifndef WEFT_COMPILER_OPENCL_POCL_H
#define WEFT_COMPILER_OPENCL_POCL_H

#include "compiler/support/support.h"

/* PoCL splits its options at spaces, so paths in them are relative: from its working folder to the scratch
   folder. */
#define FROM_POCL "../../../../../"

/* Returns PoCL's bitcode, or nothing if it refused the source. Its messages go to `log`. */
struct weft_writer run_pocl(const char *source, const char *options, const char *scratch, char **log);

#endif

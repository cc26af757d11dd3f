/* The text that PoCL compiles in place of the user's source. */
#ifndef WEFT_COMPILER_OPENCL_PRELUDE_H
#define WEFT_COMPILER_OPENCL_PRELUDE_H

#include "compiler/opencl/options.h"

const char *text_for_pocl(const struct weft_build_request *request, const struct options *options,
                          bool is_rewritten);
/* Lines after which a text fails to compile where it asks for the time, or whether a file exists. */
const char *guard_repeatability(void);

#endif

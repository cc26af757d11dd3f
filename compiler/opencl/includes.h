/* The files that a build's result depends on. */
#ifndef WEFT_COMPILER_OPENCL_INCLUDES_H
#define WEFT_COMPILER_OPENCL_INCLUDES_H

#include "compiler/opencl/options.h"

/* Lists every file that the source could include. Returns false if that cannot be known. */
bool list_dependencies(const struct weft_build_request *request, const struct options *options,
                       struct weft_writer *dependencies);

#endif

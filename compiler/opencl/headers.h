/* Where PoCL finds the user's headers. */
#ifndef WEFT_COMPILER_OPENCL_HEADERS_H
#define WEFT_COMPILER_OPENCL_HEADERS_H

#include "compiler/opencl/includes.h"

/* Returns the -I options by which PoCL finds the request's headers, and then the include folders. */
struct list present_headers(const struct weft_build_request *request, const struct includes *includes,
                            const char *scratch);
/* Replaces the paths under which PoCL saw headers by the user's own. */
char *with_user_paths(char *text, struct list folders);

#endif

/* Where PoCL finds the user's headers. */
#ifndef WEFT_COMPILER_OPENCL_HEADERS_H
#define WEFT_COMPILER_OPENCL_HEADERS_H

#include "compiler/opencl/options.h"

enum {
    HEADER_DEPTH = 4 /* how many "../" keep a header's name within the scratch folder */
};

int count_climbs(const char *name);
/* The user's folders, in the order in which #include tries them after the headers of the request. */
struct list include_path(const struct weft_build_request *request, const struct options *options);
/* Returns the -I options by which PoCL finds the request's headers, and then the folders. */
const char *present_headers(const struct weft_build_request *request, struct list folders,
                            const char *scratch);
/* Replaces the paths under which PoCL saw headers by the user's own. */
char *with_user_paths(char *text, struct list folders);

#endif

/* The files that a source could include. */
#ifndef WEFT_COMPILER_OPENCL_INCLUDES_H
#define WEFT_COMPILER_OPENCL_INCLUDES_H

#include "compiler/opencl/options.h"

enum {
    HEADER_DEPTH = 4 /* how many "../" keep a header's name within the scratch folder */
};

struct includes {
    /* The user's, in the order in which #include tries them after the headers of the request. */
    struct list folders;
    WEFT_VECTOR(struct weft_build_file)
    files;                           /* those that exist, decoded, by their real folders and names */
    bool has_wide_file;              /* one is in UTF-16 or UTF-32 */
    struct weft_writer dependencies; /* as a reply has them */
    size_t text_bytes;               /* of the request and the files together */
    bool complete;                   /* whether the source can include no other file */
};

int count_climbs(const char *name);
/* The request's files must have been decoded. */
struct includes find_includes(const struct weft_build_request *request, const struct options *options);

#endif

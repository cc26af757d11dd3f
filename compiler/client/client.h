/* Runs the compiler in a process of its own, or finds its result in the cache. Thread-safe. */
#ifndef WEFT_COMPILER_CLIENT_H
#define WEFT_COMPILER_CLIENT_H

#include "compiler/client/request.h"
#include "protocol/protocol.h"

#include <stdbool.h>

/* The caller frees both pointers. `log` may be NULL when there is nothing to say. */
struct weft_build_result {
    void *binary;
    size_t binary_bytes;
    char *log;
};

enum weft_build_status weft_build(const struct weft_build_request *request, struct weft_build_result *result);
bool weft_compiler_available(void);

/* The features of the most capable device. */
#define WEFT_ALL_FEATURES WEFT_FEATURE_DOUBLE

/* Takes what weft_build gave for these features, and adds the build that other devices want. If there is none
   to add, the result has no binary. */
enum weft_build_status weft_build_for_all_shapes(const struct weft_build_file *built, uint32_t features,
                                                 struct weft_build_result *result);

#endif

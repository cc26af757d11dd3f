/* Runs the compiler in a process of its own, or finds its result in the cache. Thread-safe. */
#ifndef WEFT_COMPILER_CLIENT_H
#define WEFT_COMPILER_CLIENT_H

#include "compiler/client/request.h"

#include <stdbool.h>

/* The caller frees both pointers. `log` may be NULL when there is nothing to say. */
struct weft_build_result {
    void *binary;
    size_t binary_bytes;
    char *log;
};

enum weft_build_status weft_build(const struct weft_build_request *request, struct weft_build_result *result);
bool weft_compiler_available(void);

#endif

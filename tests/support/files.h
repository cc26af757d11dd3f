/* Reads a file whole, for tests that link weft_format. */
#ifndef WEFT_TEST_FILES_H
#define WEFT_TEST_FILES_H

#include "base/bytes.h"
#include "tests/support/check.h"

/* The caller frees `data`. */
static inline struct weft_writer file_contents(const char *path) {
    struct weft_writer file = {0};
    if (!weft_put_file(&file, path))
        fail_msg("cannot read %s", path);
    return file;
}

#endif

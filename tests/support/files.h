/* Reads a file whole, for tests that link weft_base. */
#ifndef WEFT_TEST_FILES_H
#define WEFT_TEST_FILES_H

#include "base/files.h"
#include "tests/support/check.h"

/* The caller frees `data`. */
static inline struct weft_writer file_contents(const char *path) {
    struct weft_writer file = {0};
    if (!weft_read_file(path, WEFT_MOST_FILE_MB, &file, NULL))
        fail_msg("cannot read %s", path);
    return file;
}

#endif

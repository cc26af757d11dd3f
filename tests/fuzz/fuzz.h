/* What the fuzz targets share. Each is a libFuzzer program, which scripts/fuzz runs in a scratch folder. */
#ifndef WEFT_TEST_FUZZ_H
#define WEFT_TEST_FUZZ_H

#include "base/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            abort();                                                                                         \
    } while (0)

/* With a right checksum, so that the parser reads on. */
static inline struct weft_writer sealed(const uint8_t *data, size_t bytes) {
    struct weft_writer file = {0};
    weft_put_raw(&file, data, bytes);
    weft_seal(&file);
    return file;
}

static inline void save(const char *path, const void *data, size_t bytes) {
    FILE *file = fopen(path, "w");
    REQUIRE(file && fwrite(data, 1, bytes, file) == bytes && !fclose(file));
}

#endif

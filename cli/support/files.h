/* Reads and writes the user's files whole. A function that fails has printed why. */
#ifndef WEFT_CLI_FILES_H
#define WEFT_CLI_FILES_H

#include "base/files.h"

/* Takes pipes too. The caller frees `contents` either way. */
bool file_read(const char *path, int most_mb, struct weft_writer *contents);

/* A failure leaves the old file. */
bool file_write(const char *path, const void *data, size_t bytes);

/* Fails where file_write plainly would, which is worth knowing before long work. */
bool file_has_place(const char *path);

/* Fails if writing would destroy anything but an earlier output. `kind` is such as "an image". */
bool file_may_replace(const char *path, weft_recognizer *is_output, const char *kind);

bool files_are_same(const char *path, const char *other);

#endif

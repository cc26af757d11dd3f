/* Reads and writes the user's files whole. A function that fails has printed why. */
#ifndef WEFT_CLI_FILES_H
#define WEFT_CLI_FILES_H

#include "base/files.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Returns the contents and a closing NUL, for the caller to free, or NULL. Takes pipes too. */
char *file_read(const char *path, size_t most_bytes, size_t *bytes);

/* As weft_replace_file: a failure leaves the old file. */
bool file_write(const char *path, const void *data, size_t bytes);

/* Fails where file_write plainly would, which is worth knowing before long work. */
bool file_has_place(const char *path);

/* Fails if writing would destroy anything but an earlier output. `kind` is such as "an image". */
bool file_may_replace(const char *path, weft_recognizer *is_output, const char *kind);

/* A file that is composed in memory, and then written like that. */
struct draft {
    FILE *stream;
    char *text;
    size_t bytes;
};
/* Exits if memory ran out. */
FILE *draft_begin(struct draft *draft);
bool draft_save(struct draft *draft, const char *path);

bool files_are_same(const char *path, const char *other);

#endif

/* Reads files whole, and writes them so that a failure loses nothing. A function that fails leaves the cause
   in errno, and a sentence in `error` unless that is NULL. */
#ifndef WEFT_FILES_H
#define WEFT_FILES_H

#include "base/bytes.h"
#include "base/message.h"

#include <string.h>

/* Appends a regular file to `contents`. One of more than `most_mb`, or a lack of memory, fails `contents`
   too. Anything else, such as a pipe that might never end, is refused. */
bool weft_read_file(const char *path, int most_mb, struct weft_writer *contents, struct weft_message *error);
/* For a path on the command line, which may also be a pipe. */
bool weft_read_file_or_pipe(const char *path, int most_mb, struct weft_writer *contents,
                            struct weft_message *error);
/* A regular file is read from its start. */
bool weft_read_descriptor(int descriptor, int most_mb, struct weft_writer *contents);

/* Writes everything, or returns false. A closed pipe or the limit on a file's size raises no signal. It
   blocks even if the descriptor would not, as a stream shared with another process may be left so. */
bool weft_write_all(int descriptor, const void *data, size_t bytes);

struct weft_file {
    const char *path;
    const void *data;
    size_t bytes;
};

/* Replaces the files only once all the new ones are written, and holds off Ctrl-C until then. It follows
   links, keeps permissions, and writes through pipes and devices. */
bool weft_write_files(const struct weft_file *files, size_t count, struct weft_message *error);
bool weft_write_file(const char *path, const void *data, size_t bytes, struct weft_message *error);

/* Tells one kind of Weft's output by its first bytes, of which it gets up to 256. */
typedef bool weft_recognizer(const void *head, size_t bytes);

static inline bool weft_opens_with(const void *head, size_t bytes, const char *opening) {
    return bytes >= strlen(opening) && !memcmp(head, opening, strlen(opening));
}

/* False too if the file cannot be read. */
bool weft_file_is(const char *path, weft_recognizer *is_output);
/* Whether `path` is a file with something else in it than that kind of output, and so must be left alone. */
bool weft_holds_other_data(const char *path, weft_recognizer *is_output);
/* Whether it is a pipe, a device or a link such as /dev/stdout, which output is added to. */
bool weft_is_written_through(const char *path);

#endif

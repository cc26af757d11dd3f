/* Writes and removes files so that a failure loses nothing. A function that fails leaves the cause in errno.
 */
#ifndef WEFT_FILES_H
#define WEFT_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Writes everything, or returns false. A closed pipe or the limit on a file's size raises no signal. It
   blocks even if the descriptor would not, as a stream shared with another process may be left so. */
bool weft_write_all(int descriptor, const void *data, size_t bytes);

struct weft_file {
    const char *path;
    const void *data;
    size_t bytes;
};

/* Replaces the files only once all the new ones are written, and holds off Ctrl-C until then. It follows
   links, keeps permissions, and writes through pipes and devices. Returns NULL, or the path that failed. */
const char *weft_replace_files(const struct weft_file *files, size_t count);
bool weft_replace_file(const char *path, const void *data, size_t bytes);

/* These try to make the folders above `path`, which they change and restore. */
void weft_make_parents(char *path);
void weft_make_private_parents(char *path);

/* Makes a private folder named PREFIX-XXXXXX, in the first of TMPDIR and the system's temporary folders that
   has room and none of the `unwanted` characters in its path. */
bool weft_make_scratch(char path[PATH_MAX], const char *prefix, const char *unwanted);
/* With all that is in it. */
bool weft_remove_folder(const char *path);

#endif

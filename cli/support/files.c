/* Prints the errors of base/files.h, and keeps an output from destroying a file of the user's. */
#include "cli/support/files.h"

#include "cli/support/command.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, int most_mb, struct weft_writer *contents) {
    struct weft_message error;
    return weft_read_file_or_pipe(path, most_mb, contents, &error) || !command_fail("%s", error.text);
}

bool file_write(const char *path, const void *data, size_t bytes) {
    struct weft_message error;
    return weft_write_file(path, data, bytes, &error) || !command_fail("%s", error.text);
}

static bool cannot_write(const char *path, int error) {
    return !command_fail("cannot write %s: %s", path, strerror(error));
}

bool file_has_place(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return !S_ISDIR(status.st_mode) || cannot_write(path, EISDIR);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
    return access(folder, W_OK) == 0 || cannot_write(path, errno);
}

bool file_may_replace(const char *path, weft_recognizer *is_output, const char *kind) {
    if (weft_is_written_through(path) || !weft_holds_other_data(path, is_output))
        return true;
    command_fail("will not overwrite %s, which is not %s of Weft's; remove it, or name another file", path,
                 kind);
    return false;
}

bool files_are_same(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

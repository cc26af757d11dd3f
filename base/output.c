/* A process claims a file by holding a lock on it. */
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int weft_stem_length(const char *path) {
    const char *dot = strrchr(path, '.');
    return (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
}

static bool claim(struct weft_output *output, const char *path) {
    struct stat status;
    output->descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (output->descriptor < 0)
        return false;
    output->regular = fstat(output->descriptor, &status) == 0 && S_ISREG(status.st_mode);
    if (!realpath(path, output->path))
        snprintf(output->path, sizeof output->path, "%s", path);
    if (!output->regular || flock(output->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    close(output->descriptor);
    errno = EWOULDBLOCK;
    return false;
}

bool weft_output_open(struct weft_output *output, const char *pattern, weft_recognizer *is_output,
                      struct weft_message *error) {
    char path[PATH_MAX];
    const char *mark = strstr(pattern, "%p");
    int stem = weft_stem_length(pattern);
    if (strlen(pattern) + sizeof ".2147483647" > sizeof path)
        return weft_fail(error, "cannot write %.300s...: %s", pattern, strerror(ENAMETOOLONG));
    if (mark)
        snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - pattern), pattern, getpid(), mark + 2);
    else
        snprintf(path, sizeof path, "%s", pattern);
    bool claimed = claim(output, path);
    if (!claimed && errno == EWOULDBLOCK) {
        snprintf(path, sizeof path, "%.*s.%d%s", stem, pattern, getpid(), pattern + stem);
        claimed = claim(output, path);
    }
    if (claimed && weft_holds_other_data(path, is_output)) {
        close(output->descriptor);
        return weft_fail(
            error,
            "will not overwrite %.300s, which is not from an earlier run; remove it, or name another file",
            path);
    }
    if (claimed && (!output->regular || ftruncate(output->descriptor, 0) == 0))
        return true;
    weft_fail(error, "cannot write %.300s: %s", path, strerror(errno));
    if (claimed)
        close(output->descriptor);
    return false;
}

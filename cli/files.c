/* Whole-file reads and safe writes. */
#include "cli/files.h"

#include "cli/command.h"
#include "cli/size.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read(const char *path, size_t most_bytes, size_t *bytes) {
    /* Only the pages that the file fills are touched. */
    char *contents = malloc(most_bytes + 1);
    FILE *file = contents ? fopen(path, "rb") : NULL;
    *bytes = file ? fread(contents, 1, most_bytes + 1, file) : 0;
    bool read = file && !ferror(file);
    if (!read)
        command_fail("cannot read %s: %s", path, strerror(errno));
    else if (*bytes > most_bytes)
        command_fail("%s is larger than the limit of %s", path, size_format((int64_t)most_bytes).text);
    if (file)
        fclose(file);
    if (!read || *bytes > most_bytes) {
        free(contents);
        return NULL;
    }
    contents[*bytes] = '\0';
    return contents;
}

/* Closes the file. */
static bool write_stream(FILE *file, const void *data, size_t bytes) {
    if (!file)
        return false;
    bool written = fwrite(data, 1, bytes, file) == bytes;
    return fclose(file) == 0 && written;
}

/* The new file gets the permissions of the `old`, if there is one. */
static bool replace(const char *path, const struct stat *old, const void *data, size_t bytes) {
    char *temporary;
    if (asprintf(&temporary, "%.*s.weft-%d.tmp", (int)(basename(path) - path), path, getpid()) < 0)
        return false;
    FILE *file = fopen(temporary, "wbxe");
    if (file && old)
        fchmod(fileno(file), old->st_mode & ACCESSPERMS);
    bool created = file, replaced = write_stream(file, data, bytes) && rename(temporary, path) == 0;
    int error = errno;
    if (created && !replaced)
        unlink(temporary);
    free(temporary);
    errno = error;
    return replaced;
}

/* Ctrl-C waits, so that no temporary file stays behind. */
static bool replace_undisturbed(const char *path, const struct stat *old, const void *data, size_t bytes) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool replaced = replace(path, old, data, bytes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return replaced;
}

static bool cannot_write(const char *path, int error) {
    command_fail("cannot write %s: %s", path, strerror(error));
    return false;
}

bool file_write(const char *path, const void *data, size_t bytes) {
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    bool written = exists && !S_ISREG(old.st_mode)
                       ? write_stream(fopen(path, "wbe"), data, bytes)
                       : replace_undisturbed(path, exists ? &old : NULL, data, bytes);
    return written || cannot_write(path, errno);
}

bool file_has_place(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return !S_ISDIR(status.st_mode) || cannot_write(path, EISDIR);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
    return access(folder, W_OK) == 0 || cannot_write(path, errno);
}

FILE *draft_begin(struct draft *draft) {
    draft->stream = open_memstream(&draft->text, &draft->bytes);
    if (!draft->stream)
        exit(command_fail("out of memory"));
    return draft->stream;
}

bool draft_save(struct draft *draft, const char *path) {
    if (fclose(draft->stream) != 0)
        exit(command_fail("out of memory"));
    bool written = file_write(path, draft->text, draft->bytes);
    free(draft->text);
    return written;
}

bool files_are_same(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

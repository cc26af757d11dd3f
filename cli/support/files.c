/* Whole-file reads and safe writes. */
#include "cli/support/files.h"

#include "cli/support/command.h"
#include "cli/support/size.h"

#include <errno.h>
#include <limits.h>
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

static bool cannot_write(const char *path, int error) {
    command_fail("cannot write %s: %s", path, strerror(error));
    return false;
}

bool file_write(const char *path, const void *data, size_t bytes) {
    return weft_replace_file(path, data, bytes) || cannot_write(path, errno);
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

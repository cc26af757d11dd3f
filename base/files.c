/* Reads and writes whole files. A file is replaced by renaming a draft that was written beside it. */
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LEAST_READ_BYTES = 4096
};

bool weft_read_descriptor(int descriptor, int most_mb, struct weft_writer *contents) {
    struct stat status;
    if (fstat(descriptor, &status))
        return false;
    bool is_regular = S_ISREG(status.st_mode);
    size_t most = (size_t)most_mb << 20, expected = is_regular ? status.st_size : 0, done = 0;
    while (expected <= most && done <= most) {
        /* A last read finds the end, and needs room too. */
        if (!weft_reserve(contents, done < expected ? expected - done + 1
                                    : is_regular    ? 1
                                                    : LEAST_READ_BYTES)) {
            errno = ENOMEM;
            return false;
        }
        uint8_t *end = contents->data + contents->bytes;
        size_t room = contents->capacity - contents->bytes - 1;
        ssize_t count = is_regular ? pread(descriptor, end, room, (off_t)done) : read(descriptor, end, room);
        size_t added = count > 0 ? count : 0;
        end[added] = '\0';
        contents->bytes += added;
        done += added;
        if (!count || (count < 0 && errno != EINTR))
            return !count;
    }
    contents->failed = true;
    errno = EFBIG;
    return false;
}

static bool read_path(const char *path, bool takes_pipes, int most_mb, struct weft_writer *contents,
                      struct weft_message *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (takes_pipes ? 0 : O_NONBLOCK));
    struct stat status;
    bool is_refused =
        descriptor >= 0 && !takes_pipes && !fstat(descriptor, &status) && !S_ISREG(status.st_mode);
    bool is_read = descriptor >= 0 && !is_refused && weft_read_descriptor(descriptor, most_mb, contents);
    int cause = is_refused ? EINVAL : errno;
    if (descriptor >= 0)
        close(descriptor);
    if (error && is_refused)
        weft_fail(error, "%.600s is not a regular file", path);
    else if (error && !is_read && cause == EFBIG)
        weft_fail(error, "%.600s is larger than the limit of %d MB", path, most_mb);
    else if (error && !is_read)
        weft_fail(error, "cannot read %.600s: %s", path, strerror(cause));
    errno = cause;
    return is_read;
}

bool weft_read_file(const char *path, int most_mb, struct weft_writer *contents, struct weft_message *error) {
    return read_path(path, false, most_mb, contents, error);
}

bool weft_read_file_or_pipe(const char *path, int most_mb, struct weft_writer *contents,
                            struct weft_message *error) {
    return read_path(path, true, most_mb, contents, error);
}

/* Blocks the signals, up to a 0, and returns the mask to restore. */
static sigset_t hold_signals(const int *numbers) {
    sigset_t held, before;
    sigemptyset(&held);
    for (; *numbers; numbers++)
        sigaddset(&held, *numbers);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

static void discard_signal(int number) {
    sigset_t pending;
    sigemptyset(&pending);
    sigaddset(&pending, number);
    sigtimedwait(&pending, NULL, &(struct timespec){0});
}

/* On a descriptor that blocks, EAGAIN means that a deadline which the caller set has passed. */
static bool await_room(int descriptor) {
    bool waits = fcntl(descriptor, F_GETFL) & O_NONBLOCK;
    if (waits)
        poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
    return waits;
}

bool weft_write_all(int descriptor, const void *data, size_t bytes) {
    sigset_t before = hold_signals((int[]){SIGPIPE, SIGXFSZ, 0});
    int error = 0;
    for (size_t done = 0; done < bytes && !error;) {
        ssize_t count = write(descriptor, (const char *)data + done, bytes - done);
        if (count > 0)
            done += count;
        else if (!count)
            error = EIO;
        else if (errno != EINTR && !(errno == EAGAIN && await_room(descriptor)))
            error = errno;
    }
    if (error == EPIPE || error == EFBIG)
        discard_signal(error == EPIPE ? SIGPIPE : SIGXFSZ);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        errno = error;
    return !error;
}

static bool write_and_close(int descriptor, const struct weft_file *file) {
    if (descriptor < 0)
        return false;
    bool written = weft_write_all(descriptor, file->data, file->bytes);
    return !close(descriptor) && written;
}

/* A link such as /dev/stdout stands for an open file, which must stay the same one. */
bool weft_is_written_through(const char *path) {
    struct stat status;
    if (lstat(path, &status) || S_ISREG(status.st_mode))
        return false;
    return !strncmp(path, "/dev/", strlen("/dev/")) || !strncmp(path, "/proc/", strlen("/proc/")) ||
           stat(path, &status) || !S_ISREG(status.st_mode);
}

/* Neither call waits on a pipe, or takes anything from one. */
bool weft_file_is(const char *path, weft_recognizer *is_output) {
    char head[256];
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t bytes = pread(descriptor, head, sizeof head, 0);
    close(descriptor);
    return bytes >= 0 && is_output(head, (size_t)bytes);
}

bool weft_holds_other_data(const char *path, weft_recognizer *is_output) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size &&
           !weft_file_is(path, is_output);
}

struct draft {
    char *path, *target; /* both NULL for a file that is written through */
};

static int open_draft(struct draft *draft) {
    int folder_length = (int)(basename(draft->target) - draft->target);
    for (unsigned number = 0;; number++) {
        char *path = NULL;
        if (asprintf(&path, "%.*s.weft-%d-%u", folder_length, draft->target, getpid(), number) < 0)
            return -1;
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            draft->path = path;
            return descriptor;
        }
        free(path);
        if (errno != EEXIST)
            return -1;
    }
}

static bool write_draft(struct draft *draft, const struct weft_file *file) {
    struct stat old;
    bool exists = !stat(file->path, &old);
    draft->target = exists ? realpath(file->path, NULL) : strdup(file->path);
    int descriptor = draft->target ? open_draft(draft) : -1;
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    return write_and_close(descriptor, file);
}

static const char *replace_by_drafts(const struct weft_file *files, struct draft *drafts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!weft_is_written_through(files[i].path) && !write_draft(&drafts[i], &files[i]))
            return files[i].path;
    for (size_t i = 0; i < count; i++) {
        if (drafts[i].path && rename(drafts[i].path, drafts[i].target))
            return files[i].path;
        free(drafts[i].path);
        drafts[i].path = NULL;
    }
    return NULL;
}

/* Returns NULL, or the path that failed. */
static const char *replace_files(const struct weft_file *files, size_t count) {
    /* These come first, while Ctrl-C still works, since a pipe may block. */
    for (const struct weft_file *file = files; file < files + count; file++)
        if (weft_is_written_through(file->path) &&
            !write_and_close(open(file->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), file))
            return file->path;
    struct draft *drafts = calloc(count, sizeof *drafts);
    if (!drafts)
        return files->path;
    sigset_t before = hold_signals((int[]){SIGINT, SIGTERM, SIGHUP, 0});
    const char *failed = replace_by_drafts(files, drafts, count);
    int error = errno;
    for (size_t i = 0; i < count; i++) {
        if (drafts[i].path)
            unlink(drafts[i].path);
        free(drafts[i].path);
        free(drafts[i].target);
    }
    free(drafts);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return failed;
}

bool weft_write_files(const struct weft_file *files, size_t count, struct weft_message *error) {
    const char *failed = replace_files(files, count);
    if (failed && error)
        weft_fail(error, "cannot write %.600s: %s", failed, strerror(errno));
    return !failed;
}

bool weft_write_file(const char *path, const void *data, size_t bytes, struct weft_message *error) {
    return weft_write_files(&(struct weft_file){path, data, bytes}, 1, error);
}

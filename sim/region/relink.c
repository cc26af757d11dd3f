/* Both images and the linker's log travel in nameless files, as its three standard streams. */
#include "sim/region/relink.h"

#include "base/bytes.h"
#include "base/files.h"
#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3
};

/* Above the standard streams, which a host may have closed. */
static int open_nameless(void) {
    int first = memfd_create("weft-relink", MFD_CLOEXEC);
    int moved = first < 0 ? -1 : fcntl(first, F_DUPFD_CLOEXEC, STREAMS);
    close(first);
    return moved;
}

/* Returns an errno value. The linker has a deadline of its own, and its output shows whether it succeeded. */
static int run_linker(const int streams[STREAMS], bool traced) {
    char *program = weft_own_path("bin/weft");
    char *arguments[] = {
        program, "link", "-o", "/proc/self/fd/1", "/proc/self/fd/0", traced ? "--traced" : NULL, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = program ? 0 : ENOMEM;
    for (int stream = 0; !error && stream < STREAMS; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    pid_t child = 0;
    if (!error)
        error = posix_spawn(&child, program, &actions, NULL, arguments, environ);
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    posix_spawn_file_actions_destroy(&actions);
    free(program);
    return error;
}

static struct weft_device_image *read_result(const int streams[STREAMS], struct weft_message *cause) {
    struct weft_writer file = {0}, log = {0};
    const char *problem = NULL;
    bool whole = weft_put_open_file(&file, streams[STDOUT_FILENO]) && !file.failed;
    struct weft_device_image *image = whole ? weft_device_image_parse(file.data, file.bytes, &problem) : NULL;
    if (!image && weft_put_open_file(&log, streams[STDERR_FILENO]) && log.bytes) {
        const char *text = (const char *)log.data, *first_error = strcasestr(text, "error: ");
        text = first_error ? first_error + strlen("error: ") : text;
        weft_fail(cause, "%.*s", (int)strcspn(text, "\n"), text);
    }
    free(file.data);
    free(log.data);
    return image;
}

struct weft_device_image *weft_relink_image(const struct weft_device_image *image, bool traced,
                                            struct weft_message *error) {
    int streams[STREAMS], number = 0;
    for (int stream = 0; stream < STREAMS; stream++)
        if ((streams[stream] = open_nameless()) < 0)
            number = errno;
    if (!number)
        number = weft_write_all(streams[STDIN_FILENO], image->file, image->file_bytes)
                     ? run_linker(streams, traced)
                     : errno;
    struct weft_message cause =
        weft_compose("`weft link` gave no result: %s", strerror(number ? number : ENOMEM));
    struct weft_device_image *result = number ? NULL : read_result(streams, &cause);
    if (!result)
        weft_fail(error, "the image must be linked again %s, which failed: %s",
                  traced ? "for WEFT_WAVE" : "for this version of Weft and this machine", cause.text);
    for (int stream = 0; stream < STREAMS; stream++)
        close(streams[stream]);
    return result;
}

/* Both images travel in nameless files, as the linker's standard input and output. */
#include "sim/watch/traced_image.h"

#include "runtime/support/bytes.h"
#include "runtime/support/files.h"
#include "runtime/support/paths.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The linker has a deadline of its own, and tells its errors on stderr. Its output shows whether it
  succeeded. */
static void run_linker(int input, int output) {
    char *program = weft_own_path("bin/weft");
    char *arguments[] = {program, "link", "--traced", "-o", "/proc/self/fd/1", "/proc/self/fd/0", NULL};
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    posix_spawn_file_actions_init(&actions);
    if (program && !posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
        !posix_spawn(&child, program, &actions, NULL, arguments, environ)) {
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    posix_spawn_file_actions_destroy(&actions);
    free(program);
}

struct weft_image *weft_trace_image(const struct weft_image *image, struct weft_message *error) {
    int input = memfd_create("weft-image", MFD_CLOEXEC), output = memfd_create("weft-traced", MFD_CLOEXEC);
    if (input >= 0 && output >= 0 && weft_write_all(input, image->file, image->file_bytes))
        run_linker(input, output);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", output);
    struct weft_writer file = {0};
    const char *problem = NULL;
    struct weft_image *traced =
        weft_put_file(&file, path) && !file.failed ? weft_image_parse(file.data, file.bytes, &problem) : NULL;
    if (!traced)
        weft_fail(error, "`weft link --traced` could not build the image for WEFT_WAVE");
    free(file.data);
    close(input);
    close(output);
    return traced;
}

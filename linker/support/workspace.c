/* A watcher process leads the tools' group, and tidies up after a linker that is interrupted or killed. */
#include "linker/support/workspace.h"

#include "base/files.h"
#include "base/folders.h"
#include "base/paths.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Verilator expands variables in a path, and copies paths into strings as they are. */
#define MISREAD_BY_TOOLS "$\"\\%*?[,\n\r\t"

struct watcher {
    pid_t id;
    int lifeline;
};

static _Noreturn void watch(int lifeline, const char *folder) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setpgid(0, 0);
    pid_t group = getpid();
    char unused = 0;
    /* The read ends when the linker does. Only a process outside the group outlives its end. */
    if (!read(lifeline, &unused, 1) && !fork()) {
        setpgid(0, 0);
        kill(-group, SIGKILL);
        weft_remove_folder(folder);
    }
    _exit(EXIT_SUCCESS);
}

static void end_group(void *object) {
    const struct watcher *watcher = object;
    if (watcher->id <= 0)
        return;
    kill(-watcher->id, SIGKILL);
    while (waitpid(-watcher->id, NULL, 0) > 0 || errno == EINTR)
        continue;
    close(watcher->lifeline);
}

static void start_watcher(struct linker *linker) {
    struct watcher *watcher = link_defer(linker, link_allocate(linker, sizeof *watcher), end_group);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        link_fail(linker, "cannot make a pipe: %s", strerror(errno));
    /* A parent that ignores this signal would hand that on, and no tool could be waited for. */
    signal(SIGCHLD, SIG_DFL);
    *watcher = (struct watcher){fork(), ends[1]};
    if (watcher->id <= 0)
        close(ends[1]);
    if (!watcher->id)
        watch(ends[0], linker->folder);
    close(ends[0]);
    if (watcher->id < 0 || setpgid(watcher->id, watcher->id))
        link_fail(linker, "cannot start a process: %s", strerror(errno));
    linker->tool_group = watcher->id;
}

static void remove_folder(void *path) {
    weft_remove_folder(path);
}

void link_open_workspace(struct linker *linker) {
    char *folder = link_allocate(linker, PATH_MAX);
    if (!weft_make_scratch(folder, "weft-link", MISREAD_BY_TOOLS))
        link_fail(linker, "found no writable temporary folder with free space; set TMPDIR");
    linker->folder = link_defer(linker, folder, remove_folder);
    start_watcher(linker);
    /* Through a link, the tools never see the path at which Weft is installed. */
    if (symlink(link_defer(linker, weft_own_path(WEFT_KIT_PATH), free), link_path(linker, LINK_KIT)))
        link_fail(linker, "cannot write in %s: %s", folder, strerror(errno));
    if (access(link_kit_path(linker, "digest"), R_OK))
        link_fail(linker, "Weft's " WEFT_KIT_PATH " is not installed: %s", strerror(errno));
}

char *link_path(struct linker *linker, const char *name) {
    return link_format(linker, "%s/%s", linker->folder, name);
}

char *link_kit_path(struct linker *linker, const char *name) {
    return link_format(linker, "%s/" LINK_KIT "/%s", linker->folder, name);
}

const char *link_shown_path(const struct linker *linker, const char *path) {
    size_t length = strlen(linker->folder);
    return !strncmp(path, linker->folder, length) && path[length] == '/' ? path + length + 1 : path;
}

void link_require_file(struct linker *linker, const char *path, int most_mb) {
    const char *shown = link_shown_path(linker, path);
    struct stat status;
    if (stat(path, &status) || access(path, R_OK))
        link_fail(linker, "cannot read %s: %s", shown, strerror(errno));
    if (!S_ISREG(status.st_mode))
        link_fail(linker, "%s is not a regular file", shown);
    if (status.st_size > (off_t)most_mb << 20)
        link_fail(linker, "%s is larger than the limit of %d MB", shown, most_mb);
}

struct weft_writer *link_read(struct linker *linker, const char *path) {
    struct weft_writer *contents = link_buffer(linker);
    link_require_file(linker, path, WEFT_MOST_FILE_MB);
    if (!weft_put_file(contents, path))
        link_fail(linker, "cannot read %s: %s", link_shown_path(linker, path), strerror(errno));
    link_text(linker, contents);
    return contents;
}

char *link_decode(struct linker *linker, const struct weft_writer *contents, const char *path) {
    char *text = weft_decode_text(contents->data, contents->bytes);
    if (!text && errno == EILSEQ)
        link_fail(linker, "%s is not text", link_shown_path(linker, path));
    return link_defer(linker, text, free);
}

void link_write(struct linker *linker, const char *path, const void *data, size_t bytes) {
    weft_make_parents(link_format(linker, "%s", path));
    if (!weft_replace_file(path, data, bytes))
        link_fail(linker, "cannot write %s: %s", path, strerror(errno));
}

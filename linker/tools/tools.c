/* A tool is a child process with a deadline. */
#include "linker/tools/tools.h"

#include "base/clock.h"
#include "base/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MICROSECONDS = 4000,
    MOST_ERROR_LINES = 60,
};

/* Its output goes to files in memory, so that a full disk cannot cut it short. */
struct link_process {
    pid_t id;
    const char *program, *folder;
    int product, messages;
    double deadline;
};

static void close_outputs(void *object) {
    const struct link_process *process = object;
    close(process->product);
    close(process->messages);
}

/* The tools' messages are read, so they must be in English; and their temporary files go with the link's. */
static char *const *tool_environment(struct linker *linker) {
    link_strings variables = {0};
    for (char **next = environ; next && *next; next++)
        if (!link_starts_with(*next, "LC_ALL=") && !link_starts_with(*next, "TMPDIR="))
            *LINK_APPEND(linker, variables) = *next;
    link_add_strings(linker, &variables, "LC_ALL=C", link_format(linker, "TMPDIR=%s", linker->folder), NULL);
    *LINK_APPEND(linker, variables) = NULL;
    return (char *const *)variables.items;
}

/* Returns an errno value. */
static int spawn(struct link_process *process, pid_t group, char *const *words, char *const *environment) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    int error = ENOMEM;
    if (!posix_spawn_file_actions_adddup2(&actions, process->product, STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, process->messages, STDERR_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
        !(process->folder && posix_spawn_file_actions_addchdir_np(&actions, process->folder)))
        error = posix_spawn(&process->id, words[0], &actions, &attributes, words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* With no `folder`, the tool stays in the working folder. */
static struct link_process *start(struct linker *linker, link_strings command, const char *folder) {
    struct link_process *process = link_allocate(linker, sizeof *process);
    *process = (struct link_process){
        .program = command.items[0],
        .folder = folder,
        .product = memfd_create("weft-product", MFD_CLOEXEC),
        .messages = memfd_create("weft-messages", MFD_CLOEXEC),
        .deadline = weft_host_seconds() + (double)weft_setting_number(WEFT_SETTING_COMPILE_SECONDS),
    };
    int error = process->product < 0 || process->messages < 0 ? errno : 0;
    link_defer(linker, process, close_outputs);
    *LINK_APPEND(linker, command) = NULL;
    if (!error)
        error = spawn(process, linker->tool_group, (char *const *)command.items, tool_environment(linker));
    if (error)
        link_fail(linker, "cannot run %s: %s%s", process->program, strerror(error),
                  error == ENOENT ? "; install Verilator and a C++ compiler, which linking needs" : "");
    return process;
}

struct link_process *link_start(struct linker *linker, link_strings command) {
    return start(linker, command, linker->folder);
}

struct link_process *link_start_in_working_folder(struct linker *linker, link_strings command) {
    return start(linker, command, NULL);
}

static void check_limits(struct linker *linker, const struct link_process *process) {
    if (weft_host_seconds() > process->deadline)
        link_fail(linker, "%s did not end within %" PRIu64 " s; set WEFT_COMPILE_SECONDS to allow more",
                  process->program, weft_setting_number(WEFT_SETTING_COMPILE_SECONDS));
    struct stat product, messages;
    if (!fstat(process->product, &product) && !fstat(process->messages, &messages) &&
        product.st_size + messages.st_size > (off_t)WEFT_MOST_FILE_MB << 20)
        link_fail(linker, "%s printed more than the limit of %d MB; does a macro expand without end?",
                  process->program, WEFT_MOST_FILE_MB);
}

static struct weft_writer *read_output(struct linker *linker, int descriptor) {
    struct weft_writer *text = link_buffer(linker);
    if (!weft_put_open_file(text, descriptor))
        link_fail(linker, "cannot read a tool's output: %s", strerror(errno));
    link_erase(text, link_path(linker, ""));
    return text;
}

/* Returns 0 if no signal ended it. Verilator runs under a script, which tells of one in words. */
static int fatal_signal(int status, const char *messages) {
    const char *mark = "%Error: Verilator threw signal ", *found = strstr(messages, mark);
    if (WIFSIGNALED(status))
        return WTERMSIG(status);
    return status && found ? WTERMSIG((int)strtol(found + strlen(mark), NULL, 10)) : 0;
}

bool link_wait(struct linker *linker, struct link_process *process, const char **output) {
    int status = 0;
    pid_t ended = 0;
    while (!(ended = waitpid(process->id, &status, WNOHANG))) {
        check_limits(linker, process);
        usleep(POLL_MICROSECONDS);
    }
    if (ended < 0)
        link_fail(linker, "cannot wait for %s: %s", process->program, strerror(errno));
    *output = link_text(linker, read_output(linker, process->messages));
    int number = fatal_signal(status, *output);
    if (number)
        link_fail(linker, "%s was ended by signal %d (%s)", process->program, number, strsignal(number));
    /* Verilator does not notice when a write fails. */
    struct statvfs disk;
    if (!statvfs(linker->folder, &disk) && !disk.f_bavail)
        link_fail(linker, "the disk of the temporary folder %s is full; set TMPDIR", linker->folder);
    return !status;
}

struct weft_writer *link_standard_output(struct linker *linker, const struct link_process *process) {
    return read_output(linker, process->product);
}

void link_erase(struct weft_writer *text, const char *part) {
    size_t length = strlen(part);
    uint8_t *kept = text->data, *next = text->data, *end = text->data + text->bytes;
    for (uint8_t *found; (found = memmem(next, end - next, part, length)); next = found + length)
        kept = (uint8_t *)memmove(kept, next, found - next) + (found - next);
    memmove(kept, next, end - next + 1);
    text->bytes = kept - text->data + (end - next);
}

link_strings link_verilator(struct linker *linker) {
    link_strings command = {0};
    link_add_strings(linker, &command, WEFT_VERILATOR, "--no-timing", "--assert", "--timescale-override",
                     "1ns/1ns", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK",
                     "-Wno-PROCASSWIRE", "--Mdir", link_path(linker, "model"), "--unroll-count", "1024",
                     "--quiet-exit", NULL);
    return command;
}

/* Verilator's notes list the linker's files among those that it included or searched. */
static bool names_own_file(const char *line) {
    static const char *const own[] = {LINK_SOURCE_LIST ":", LINK_KERNELS_FILE ":", LINK_STAGED "/", "model/"};
    size_t indent = strspn(line, " ");
    for (size_t i = 0; indent && i < WEFT_COUNT(own); i++)
        if (link_starts_with(line + indent, own[i]))
            return true;
    return false;
}

void link_log_errors(struct linker *linker, const char *output) {
    bool in_error = !strstr(output, "%Error");
    unsigned lines = 0;
    for (struct link_name line; lines < MOST_ERROR_LINES && link_next_line(&output, &line);) {
        if (*line.start == '%')
            in_error = link_starts_with(line.start, "%Error");
        if (in_error && !names_own_file(line.start)) {
            weft_print(linker->log, "%.*s\n", LINK_SHOW(line));
            lines++;
        }
    }
}

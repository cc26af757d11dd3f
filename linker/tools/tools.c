/* A tool is a child process with a deadline. */
#include "linker/tools/tools.h"

#include "base/clock.h"
#include "base/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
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

/* The tools' messages are read, so they must be in English; and their temporary files go with the job's. */
static char *const *tool_environment(struct link_job *job) {
    link_words variables = {0};
    for (char **next = environ; next && *next; next++)
        if (strncmp(*next, "LC_ALL=", strlen("LC_ALL=")) != 0 &&
            strncmp(*next, "TMPDIR=", strlen("TMPDIR=")) != 0)
            *LINK_APPEND(job, variables) = *next;
    link_add_words(job, &variables, "LC_ALL=C", link_format(job, "TMPDIR=%s", job->folder), NULL);
    *LINK_APPEND(job, variables) = NULL;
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
static struct link_process *start(struct link_job *job, link_words command, const char *folder) {
    struct link_process *process = link_allocate(job, sizeof *process);
    *process = (struct link_process){
        .program = command.items[0],
        .folder = folder,
        .product = memfd_create("weft-product", MFD_CLOEXEC),
        .messages = memfd_create("weft-messages", MFD_CLOEXEC),
        .deadline = weft_host_seconds() + (double)weft_setting_number(WEFT_SETTING_COMPILE_SECONDS),
    };
    int error = process->product < 0 || process->messages < 0 ? errno : 0;
    link_keep(job, process, close_outputs);
    *LINK_APPEND(job, command) = NULL;
    if (!error)
        error = spawn(process, job->tool_group, (char *const *)command.items, tool_environment(job));
    if (error)
        link_fail(job, "cannot run %s: %s%s", process->program, strerror(error),
                  error == ENOENT ? "; install Verilator and a C++ compiler, which linking needs" : "");
    return process;
}

struct link_process *link_start(struct link_job *job, link_words command) {
    return start(job, command, job->folder);
}

struct link_process *link_start_in_working_folder(struct link_job *job, link_words command) {
    return start(job, command, NULL);
}

static void check_limits(struct link_job *job, const struct link_process *process) {
    if (weft_host_seconds() > process->deadline)
        link_fail(job, "%s did not end within %" PRIu64 " s; set WEFT_COMPILE_SECONDS to allow more",
                  process->program, weft_setting_number(WEFT_SETTING_COMPILE_SECONDS));
    struct stat product, messages;
    if (!fstat(process->product, &product) && !fstat(process->messages, &messages) &&
        product.st_size + messages.st_size > (off_t)WEFT_MOST_FILE_MB << 20)
        link_fail(job, "%s printed more than the limit of %d MB; does a macro expand without end?",
                  process->program, WEFT_MOST_FILE_MB);
}

static struct weft_writer *read_output(struct link_job *job, int descriptor) {
    struct weft_writer *text = link_buffer(job);
    if (!weft_put_open_file(text, descriptor))
        link_fail(job, "cannot read a tool's output: %s", strerror(errno));
    link_erase(text, link_path(job, ""));
    return text;
}

/* Returns 0 if no signal ended it. Verilator runs under a script, which tells of one in words. */
static int fatal_signal(int status, const char *messages) {
    const char *mark = "%Error: Verilator threw signal ", *found = strstr(messages, mark);
    if (WIFSIGNALED(status))
        return WTERMSIG(status);
    return status && found ? WTERMSIG((int)strtol(found + strlen(mark), NULL, 10)) : 0;
}

bool link_wait(struct link_job *job, struct link_process *process, const char **output) {
    int status = 0;
    pid_t ended = 0;
    while (!(ended = waitpid(process->id, &status, WNOHANG))) {
        check_limits(job, process);
        usleep(POLL_MICROSECONDS);
    }
    if (ended < 0)
        link_fail(job, "cannot wait for %s: %s", process->program, strerror(errno));
    *output = link_text(job, read_output(job, process->messages));
    int number = fatal_signal(status, *output);
    if (number)
        link_fail(job, "%s was ended by signal %d (%s)", process->program, number, strsignal(number));
    /* Verilator does not notice when a write fails. */
    struct statvfs disk;
    if (!statvfs(job->folder, &disk) && !disk.f_bavail)
        link_fail(job, "the disk of the temporary folder %s is full; set TMPDIR", job->folder);
    return !status;
}

struct weft_writer *link_product(struct link_job *job, const struct link_process *process) {
    return read_output(job, process->product);
}

void link_erase(struct weft_writer *text, const char *part) {
    size_t length = strlen(part);
    uint8_t *kept = text->data, *next = text->data, *end = text->data + text->bytes;
    for (uint8_t *found; (found = memmem(next, end - next, part, length)); next = found + length)
        kept = (uint8_t *)memmove(kept, next, found - next) + (found - next);
    memmove(kept, next, end - next + 1);
    text->bytes = kept - text->data + (end - next);
}

link_words link_verilator(struct link_job *job) {
    link_words command = {0};
    link_add_words(job, &command, WEFT_VERILATOR, "--no-timing", "--assert", "--timescale-override",
                   "1ns/1ns", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK", "-Wno-PROCASSWIRE",
                   "--Mdir", link_path(job, "model"), "--unroll-count", "1024", "--quiet-exit", NULL);
    return command;
}

/* Verilator's notes list the linker's files among those that it included or searched. */
static bool names_own_file(const char *line) {
    static const char *const own[] = {"weft-sources.sv:", "kernels.sv:", "weft_kernels.sv:", "copies/",
                                      "model/"};
    size_t indent = strspn(line, " ");
    for (size_t i = 0; indent && i < sizeof own / sizeof *own; i++)
        if (!strncmp(line + indent, own[i], strlen(own[i])))
            return true;
    return false;
}

void link_log_errors(struct link_job *job, const char *output) {
    bool in_error = !strstr(output, "%Error");
    unsigned lines = 0;
    for (const char *line = output; *line && lines < MOST_ERROR_LINES;) {
        size_t length = strcspn(line, "\n");
        if (*line == '%')
            in_error = !strncmp(line, "%Error", strlen("%Error"));
        if (in_error && !names_own_file(line)) {
            weft_print(job->log, "%.*s\n", (int)length, line);
            lines++;
        }
        line += length + (line[length] != '\0');
    }
}

/* Starts, watches and ends child processes. A process's end shows as a pipe's hang-up, since the host program
   may take or discard both the signal and the exit status. */
#include "base/process.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/folders.h"
#include "base/supervisor.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIFELINE = WEFT_STREAMS,
    DESCRIPTORS,
    NEW_GROUP = 0,
    CALLERS_GROUP = -1,
    SCRATCH_BYTES = 16 << 20,
    CHECK_MILLISECONDS = 20,
    EXIT_MICROSECONDS = 500, /* from a process's hang-up to its exit status */
};

static void close_descriptor(int *descriptor) {
    int error = errno;
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    errno = error;
}

/* Moves a descriptor above the child's own numbers, which are free if the host has closed its streams. */
static int lift(int descriptor) {
    if (descriptor < 0 || descriptor >= DESCRIPTORS)
        return descriptor;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, DESCRIPTORS);
    close_descriptor(&descriptor);
    return lifted;
}

static bool open_pipe(int *reader, int *writer) {
    int ends[2] = {-1, -1};
    bool opened = !pipe2(ends, O_CLOEXEC);
    *reader = lift(ends[0]);
    *writer = lift(ends[1]);
    return opened && *reader >= 0 && *writer >= 0;
}

/* The terminal's signals reach a child in the caller's group, so that one ignores what the caller does. */
static void set_attributes(posix_spawnattr_t *attributes, pid_t group) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    if (group != CALLERS_GROUP) {
        sigfillset(&signals);
        posix_spawnattr_setpgroup(attributes, group);
    }
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             (group != CALLERS_GROUP ? POSIX_SPAWN_SETPGROUP : 0));
}

/* Returns the child's id, or 0 with the cause in errno. */
static pid_t spawn(const struct weft_process_options *options, pid_t group, const int *descriptors,
                   int count) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    set_attributes(&attributes, group);
    int error = options->folder ? posix_spawn_file_actions_addchdir_np(&actions, options->folder) : 0;
    for (int i = 0; i < count && !error; i++)
        if (i != WEFT_STREAM_ERRORS || !options->shares_errors)
            error = posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    pid_t child = 0;
    if (!error)
        error = posix_spawn(&child, options->arguments[0], &actions, &attributes,
                            (char *const *)options->arguments,
                            options->environment ? (char *const *)options->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? 0 : child;
}

static void reset(struct weft_process *process) {
    *process = (struct weft_process){0};
    for (int i = 0; i < DESCRIPTORS; i++)
        process->descriptors[i] = -1;
}

bool weft_process_start(struct weft_process *process, const struct weft_process_options *options) {
    assert(!options->scratch || options->scratch->group > 0);
    reset(process);
    process->group = options->scratch ? options->scratch->group : 0;
    process->deadline = options->seconds ? weft_host_seconds() + (double)options->seconds : 0;
    int given[DESCRIPTORS];
    bool ready = open_pipe(&process->descriptors[LIFELINE], &given[LIFELINE]);
    for (int i = 0; i < WEFT_STREAMS && ready; i++)
        ready = (given[i] = process->descriptors[i] = lift(memfd_create("weft", MFD_CLOEXEC))) >= 0;
    if (ready && weft_write_all(given[WEFT_STREAM_INPUT], options->input, options->input_bytes) &&
        !lseek(given[WEFT_STREAM_INPUT], 0, SEEK_SET))
        process->id = spawn(options, process->group ? process->group : CALLERS_GROUP, given, DESCRIPTORS);
    close_descriptor(&given[LIFELINE]);
    return process->id;
}

bool weft_process_fork(struct weft_process *process, int (*function)(void *), void *argument) {
    reset(process);
    pid_t child = fork();
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(function(argument));
    }
    process->id = child > 0 ? child : 0;
    return process->id;
}

bool weft_process_has_ended(const struct weft_process *process) {
    siginfo_t ended = {0};
    return waitid(P_PID, process->id, &ended, WEXITED | WNOHANG | WNOWAIT) || ended.si_pid;
}

static bool has_flooded(const struct weft_process *process) {
    off_t bytes = 0;
    struct stat status;
    for (int i = WEFT_STREAM_OUTPUT; i < WEFT_STREAMS; i++)
        bytes += fstat(process->descriptors[i], &status) ? 0 : status.st_size;
    return bytes > (off_t)WEFT_MOST_FILE_MB << 20;
}

/* Another thread's fork can hold the lifeline open, so the process itself is checked too. Ctrl-C does not
   reach a scratch's group by itself. */
static struct weft_process_end watch(const struct weft_process *process) {
    unsigned interrupts = weft_supervisor_interrupts();
    while (!weft_process_has_ended(process)) {
        if (process->deadline && weft_host_seconds() > process->deadline)
            return (struct weft_process_end){.how = WEFT_PROCESS_TIMED_OUT};
        if (has_flooded(process))
            return (struct weft_process_end){.how = WEFT_PROCESS_FLOODED};
        if (process->group && weft_supervisor_interrupted(interrupts))
            kill(-process->group, SIGINT);
        if (poll(&(struct pollfd){.fd = process->descriptors[LIFELINE]}, 1, CHECK_MILLISECONDS) > 0 &&
            !weft_process_has_ended(process))
            usleep(EXIT_MICROSECONDS);
    }
    return (struct weft_process_end){.how = WEFT_PROCESS_EXITED};
}

static int reap(struct weft_process *process) {
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    process->id = 0;
    return status;
}

struct weft_process_end weft_process_wait(struct weft_process *process) {
    assert(process->id > 0);
    bool is_forked = process->descriptors[LIFELINE] < 0;
    struct weft_process_end end = is_forked ? (struct weft_process_end){0} : watch(process);
    if (end.how != WEFT_PROCESS_EXITED) {
        kill(process->id, SIGKILL);
        if (process->group)
            kill(-process->group, SIGKILL);
        reap(process);
        return end;
    }
    int status = reap(process);
    return WIFSIGNALED(status) ? (struct weft_process_end){WEFT_PROCESS_SIGNALLED, WTERMSIG(status)}
                               : (struct weft_process_end){WEFT_PROCESS_EXITED, WEXITSTATUS(status)};
}

bool weft_process_read(const struct weft_process *process, enum weft_stream stream,
                       struct weft_writer *text) {
    return weft_read_descriptor(process->descriptors[stream], WEFT_MOST_FILE_MB, text);
}

void weft_process_close(struct weft_process *process) {
    if (process->id) {
        if (!weft_process_has_ended(process))
            kill(process->id, SIGKILL);
        reap(process);
    }
    for (int i = 0; i < DESCRIPTORS; i++)
        close_descriptor(&process->descriptors[i]);
}

static bool make_folder(char path[PATH_MAX], const char *prefix, const char *unwanted) {
    const char *places[] = {getenv("TMPDIR"), "/tmp", "/dev/shm", "/var/tmp"};
    for (size_t i = 0; i < WEFT_COUNT(places); i++) {
        struct statvfs disk;
        if (!places[i] || places[i][0] != '/' || strpbrk(places[i], unwanted) || statvfs(places[i], &disk) ||
            (uint64_t)disk.f_bavail * disk.f_frsize < SCRATCH_BYTES)
            continue;
        if (snprintf(path, PATH_MAX, "%s/%s-XXXXXX", places[i], prefix) < PATH_MAX && mkdtemp(path))
            return true;
    }
    return false;
}

/* The read ends when the caller does. A program that was signalled just now may still add a file. */
static const char guard_script[] =
    "trap '' HUP INT TERM PIPE; read -r _; kill 0; rm -rf -- \"$1\"; sleep 1; rm -rf -- \"$1\"";

bool weft_scratch_open(struct weft_scratch *scratch, const char *prefix, const char *unwanted,
                       struct weft_message *error) {
    scratch->group = 0;
    if (!make_folder(scratch->path, prefix, unwanted))
        return weft_fail(error, "found no writable temporary folder with free space; set TMPDIR");
    const struct weft_process_options guard = {
        .arguments = (const char *[]){"/bin/sh", "-c", guard_script, "weft-guard", scratch->path, NULL},
        .environment = (const char *[]){"PATH=/usr/bin:/bin", NULL},
        .folder = "/"};
    int reader = -1;
    /* The pipe takes the place of all three streams, so that the guard holds none of the caller's open. */
    if (open_pipe(&reader, &scratch->lifeline))
        scratch->group = spawn(&guard, NEW_GROUP, (int[]){reader, reader, reader}, 3);
    close_descriptor(&reader);
    if (scratch->group)
        return true;
    weft_fail(error, "cannot start a process: %s", strerror(errno));
    close_descriptor(&scratch->lifeline);
    rmdir(scratch->path);
    return false;
}

void weft_scratch_close(struct weft_scratch *scratch) {
    if (!scratch->group)
        return;
    kill(-scratch->group, SIGKILL);
    reap(&(struct weft_process){.id = scratch->group});
    scratch->group = 0;
    close_descriptor(&scratch->lifeline);
    weft_remove_folder(scratch->path);
}

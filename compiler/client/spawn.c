/* Starts the helper on files in memory, so that no write can block or raise SIGPIPE. Its end shows as a
   pipe's hang-up, since the host program may take or discard the exit status. */
#include "compiler/client/spawn.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/folders.h"
#include "base/settings.h"
#include "base/supervisor.h"
#include "compiler/client/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Indexed by the number that each descriptor has in the helper. */
enum {
    REQUEST = STDIN_FILENO,
    OUTPUT = STDOUT_FILENO,
    LOG = STDERR_FILENO,
    REPLY = WEFT_REPLY_DESCRIPTOR,
    LIFELINE,
    CHANNELS,
};

enum {
    CHECK_MILLISECONDS = 100,
};

/* Moves a descriptor above the helper's own numbers, which are free if the host has closed its streams. */
static int lift(int descriptor) {
    if (descriptor < 0 || descriptor >= CHANNELS)
        return descriptor;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, CHANNELS);
    close(descriptor);
    return lifted;
}

static bool open_channels(int channels[CHANNELS], int *lifeline, const struct weft_writer *request) {
    int ends[2] = {-1, -1};
    bool opened = !pipe2(ends, O_CLOEXEC);
    *lifeline = ends[0];
    for (int i = 0; i < CHANNELS; i++) {
        channels[i] = lift(i == LIFELINE ? ends[1] : memfd_create("weft-compiler", MFD_CLOEXEC));
        opened &= channels[i] >= 0;
    }
    return opened && weft_write_all(channels[REQUEST], request->data, request->bytes) &&
           !lseek(channels[REQUEST], 0, SEEK_SET);
}

static void reset_signals(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    /* In a group of its own, the helper can be ended together with its linker. */
    posix_spawnattr_setflags(attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
}

/* Returns an errno value. */
static int start(const char *program, const char *scratch, const int channels[CHANNELS], pid_t *helper) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes);
    int error = 0;
    for (int i = 0; i < CHANNELS && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, channels[i], i);
    char *arguments[] = {(char *)program, (char *)scratch, NULL};
    char *environment[] = {"LC_ALL=C", "PATH=/usr/bin:/bin", NULL};
    if (!error)
        error = posix_spawn(helper, program, &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Another thread's fork can hold the lifeline open, so the process itself is checked too. Ctrl-C does not
   reach the helper's group by itself. */
static bool ends_in_time(pid_t helper, int lifeline, uint64_t seconds) {
    unsigned interrupts = weft_supervisor_interrupts();
    for (double deadline = weft_host_seconds() + (double)seconds; weft_host_seconds() < deadline;) {
        if (weft_supervisor_interrupted(interrupts))
            kill(-helper, SIGINT);
        siginfo_t ended = {0};
        if (poll(&(struct pollfd){.fd = lifeline}, 1, CHECK_MILLISECONDS) > 0 ||
            waitid(P_PID, helper, &ended, WEXITED | WNOHANG | WNOWAIT) || ended.si_pid)
            return true;
    }
    return false;
}

static void finish(pid_t helper, int lifeline, const int channels[CHANNELS], struct weft_writer *reply,
                   struct weft_writer *log) {
    uint64_t seconds = weft_setting_number(WEFT_SETTING_COMPILE_SECONDS);
    bool in_time = ends_in_time(helper, lifeline, seconds);
    /* A helper that was killed may have left children. */
    kill(-helper, SIGKILL);
    int status = 0;
    while (waitpid(helper, &status, 0) < 0 && errno == EINTR)
        continue;
    weft_put_open_file(reply, channels[REPLY]);
    weft_put_open_file(log, channels[LOG]);
    if (!in_time)
        weft_print(log, "error: the compiler was stopped after %d s; WEFT_COMPILE_SECONDS allows more\n",
                   (int)seconds);
    else if (WIFSIGNALED(status))
        weft_print(log, "error: the compiler was ended by signal %d (%s)\n", WTERMSIG(status),
                   strsignal(WTERMSIG(status)));
    else if (!reply->bytes)
        weft_print(log, "error: the compiler ended with no result\n");
}

void weft_run_helper(const char *program, const struct weft_writer *request, struct weft_writer *reply,
                     struct weft_writer *log) {
    char scratch[PATH_MAX];
    if (!weft_make_scratch(scratch, "weft", "")) {
        weft_print(log,
                   "error: the compiler found no writable temporary folder with free space; set TMPDIR\n");
        return;
    }
    int channels[CHANNELS], lifeline = -1;
    pid_t helper = 0;
    int error =
        open_channels(channels, &lifeline, request) ? start(program, scratch, channels, &helper) : errno;
    if (channels[LIFELINE] >= 0)
        close(channels[LIFELINE]);
    if (helper > 0 && !error)
        finish(helper, lifeline, channels, reply, log);
    else
        weft_print(log, "error: cannot start the compiler: %s\n", strerror(error));
    for (int i = 0; i < LIFELINE; i++)
        if (channels[i] >= 0)
            close(channels[i]);
    if (lifeline >= 0)
        close(lifeline);
    weft_remove_folder(scratch);
}

/* The supervisor stands in for its program: it passes on the signals that it is sent. */
#include "cli/exec/supervise.h"

#include "base/process.h"
#include "base/settings.h"
#include "base/supervisor.h"
#include "cli/support/command.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

/* As a shell has them. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNALLED = 128, /* plus the signal */
};

/* Once it is marked as removed, the page goes with its last process, and Linux still lets others attach. */
static struct weft_supervisor_page *share_page(void) {
    int id = shmget(IPC_PRIVATE, sizeof(struct weft_supervisor_page), S_IRUSR | S_IWUSR);
    void *page = id < 0 ? NULL : shmat(id, NULL, 0);
    char text[16];
    snprintf(text, sizeof text, "%d", id);
    if (!page || shmctl(id, IPC_RMID, NULL) != 0 || (intptr_t)page == -1 ||
        setenv(weft_settings[WEFT_SETTING_SUPERVISOR].variable, text, true) != 0)
        exit(command_fail("cannot share memory with the program: %s", strerror(errno)));
    return page;
}

/* The program gets the signals as the supervisor found them. */
struct launch {
    char **argv;
    sigset_t blocked;
    sighandler_t on_child;
};

static int exec_program(void *argument) {
    const struct launch *launch = argument;
    const char *program = launch->argv[0];
    signal(SIGCHLD, launch->on_child);
    sigprocmask(SIG_SETMASK, &launch->blocked, NULL);
    execvp(program, launch->argv);
    int error = errno;
    bool only_here = error == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0;
    command_fail("cannot run %s: %s", program,
                 only_here ? "it is not on the PATH; put ./ before it" : strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static sigset_t awaited_signals(void) {
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < WEFT_COUNT(numbers); i++)
        sigaddset(&signals, numbers[i]);
    return signals;
}

/* A terminal sends the signals of its keys to the whole group, which a program such as `timeout` leaves. */
static bool has_reached(pid_t child, const siginfo_t *sent) {
    return sent->si_code == SI_KERNEL && getpgid(child) == getpgrp() &&
           (sent->si_signo == SIGINT || sent->si_signo == SIGQUIT);
}

static void forward_signals(const struct weft_process *child, const sigset_t *signals,
                            struct weft_supervisor_page *page) {
    while (!weft_process_has_ended(child)) {
        siginfo_t sent;
        if (sigwaitinfo(signals, &sent) < 0 || sent.si_signo == SIGCHLD)
            continue;
        if (sent.si_signo == SIGINT)
            page->interrupts++;
        if (!has_reached(child->id, &sent))
            kill(child->id, sent.si_signo);
    }
}

struct ending supervise(char **argv, bool expects_faults) {
    struct weft_supervisor_page *page = share_page();
    sigset_t signals = awaited_signals();
    struct launch launch = {.argv = argv, .on_child = signal(SIGCHLD, SIG_DFL)};
    sigprocmask(SIG_BLOCK, &signals, &launch.blocked);
    struct weft_process child;
    if (!weft_process_fork(&child, exec_program, &launch))
        exit(command_fail("cannot run %s: %s", argv[0], strerror(errno)));
    forward_signals(&child, &signals, page);
    struct weft_process_end end = weft_process_wait(&child);
    sigprocmask(SIG_SETMASK, &launch.blocked, NULL);

    if (end.how == WEFT_PROCESS_SIGNALLED)
        return (struct ending){EXIT_SIGNALLED + end.code, end.code};
    if (end.code || !page->faults || expects_faults)
        return (struct ending){.status = end.code};
    return (struct ending){.status =
                               command_fail("%s ended with status 0, but a kernel or a device failed in "
                                            "it; --expect-faults lets that pass",
                                            argv[0])};
}

void supervise_pass_on(int number) {
    /* The program's core dump is the one that is wanted. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    raise(number);
}

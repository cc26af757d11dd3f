/* The guest's first process: gets the card ready as udev would, runs the job, and relays its streams.
   It reports its own failures on the console, which `weft vm` shows if the guest dies. */
#include "base/files.h"
#include "cli/vm/frames.h"

#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CARD "/sys/bus/pci/devices/0000:01:00.0"

enum {
    PAUSE_US = 10000,
    PAUSES = 6000,
    EXIT_CANNOT_START = 125,
};

struct job {
    char **arguments, *folder;
    gid_t *groups;
    size_t argument_count, group_count;
    struct frame_start start;
};

static struct frame frame;

static void *checked(void *memory) {
    if (!memory)
        err(EXIT_FAILURE, "no memory for the job");
    return memory;
}

static void receive(int port) {
    if (!frame_receive(port, &frame))
        errx(EXIT_FAILURE, "the host has gone");
}

static void receive_job(int port, struct job *job) {
    clearenv();
    for (receive(port); frame.kind != FRAME_START; receive(port)) {
        if (frame.kind == FRAME_ARGUMENT) {
            job->arguments = checked(reallocarray(job->arguments, job->argument_count + 2, sizeof(char *)));
            job->arguments[job->argument_count++] = checked(strdup(frame.data));
            job->arguments[job->argument_count] = NULL;
        } else if (frame.kind == FRAME_GROUP) {
            job->groups = checked(reallocarray(job->groups, job->group_count + 1, sizeof(gid_t)));
            memcpy(&job->groups[job->group_count++], frame.data, sizeof(gid_t));
        } else if (frame.kind == FRAME_VARIABLE) {
            char *value = frame.data, *name = strsep(&value, "=");
            setenv(name, value ? value : "", true);
        } else if (!job->folder) {
            job->folder = checked(strdup(frame.data));
        }
    }
    memcpy(&job->start, frame.data, sizeof job->start);
    if (!job->arguments || !job->folder)
        errx(EXIT_FAILURE, "the job is incomplete");
}

/* Waits for a file that matches, and returns its name. */
static char *await_file(const char *pattern) {
    glob_t files;
    for (int pauses = 0; glob(pattern, 0, NULL, &files) != 0; pauses++) {
        if (pauses == PAUSES)
            errx(EXIT_FAILURE, "%s did not appear", pattern);
        usleep(PAUSE_US);
    }
    char *name = checked(strdup(files.gl_pathv[0]));
    globfree(&files);
    return name;
}

/* vfio-pci has been told the card's id, so it takes the card if there is an IOMMU. */
static void await_card(const struct job *job) {
    free(await_file(CARD "/resource0"));
    if (access(CARD "/iommu_group", F_OK) != 0)
        return;
    char *group = await_file("/dev/vfio/[0-9]*");
    if (chown(group, job->start.user, job->start.group) != 0)
        err(EXIT_FAILURE, "%s", group);
    free(group);
}

/* Each is a pipe's two ends, or for output to a terminal a pseudo-terminal's two sides. */
struct streams {
    int input[2], output[2], errors[2];
};

static void open_streams(struct streams *streams, bool terminal) {
    struct termios raw = {0};
    cfmakeraw(&raw);
    if (pipe(streams->input) != 0 || pipe(streams->errors) != 0 ||
        (terminal ? openpty(&streams->output[0], &streams->output[1], NULL, &raw, NULL)
                  : pipe(streams->output)) != 0)
        err(EXIT_FAILURE, "cannot make the job's streams");
}

static _Noreturn void become_job(const struct job *job, const struct streams *streams) {
    const struct frame_start *start = &job->start;
    const int ends[] = {streams->input[0], streams->output[1],
                        start->errors_join_output ? streams->output[1] : streams->errors[1]};
    for (int standard = 0; standard < 3; standard++)
        if (dup2(ends[standard], standard) < 0 || fchown(standard, start->user, start->group) != 0)
            err(EXIT_CANNOT_START, "cannot set up a stream");
    closefrom(3);
    setsid();
    signal(SIGPIPE, SIG_DFL);
    umask(start->file_mask);
    if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){start->lock_limit, start->lock_limit}) != 0 ||
        setgroups(job->group_count, job->groups) != 0 || setgid(start->group) != 0 ||
        setuid(start->user) != 0)
        err(EXIT_CANNOT_START, "cannot become user %u", start->user);
    if (chdir(job->folder) != 0)
        err(EXIT_CANNOT_START, "user %u cannot enter %s in the guest", start->user, job->folder);
    execv(job->arguments[0], job->arguments);
    err(EXIT_CANNOT_START, "user %u cannot run %s in the guest", start->user, job->arguments[0]);
}

static void relay_output(int port, struct pollfd *stream, enum frame_kind kind) {
    static char data[1 << 16];
    if (!stream->revents)
        return;
    ssize_t bytes = read(stream->fd, data, sizeof data);
    if (bytes > 0)
        frame_send(port, kind, data, bytes);
    else
        stream->fd = -1;
}

/* The job takes with it whatever it left running, so that its streams end. */
static uint32_t end_job(pid_t process) {
    int status = 0;
    waitpid(process, &status, 0);
    kill(-1, SIGKILL);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* Orphans fall to the first process. */
static void reap_orphans(pid_t process) {
    siginfo_t child = {0};
    while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid &&
           child.si_pid != process)
        waitpid(child.si_pid, NULL, 0);
}

static uint32_t relay(int port, const struct streams *streams, pid_t process) {
    enum {
        OUTPUT,
        ERRORS,
        PROCESS,
        PORT,
        INPUT,
        WATCHED
    };
    struct pollfd watched[WATCHED] = {[OUTPUT] = {streams->output[0], POLLIN, 0},
                                      [ERRORS] = {streams->errors[0], POLLIN, 0},
                                      [PROCESS] = {(int)syscall(SYS_pidfd_open, process, 0), POLLIN, 0},
                                      [PORT] = {port, POLLIN, 0},
                                      [INPUT] = {-1, POLLOUT, 0}};
    uint32_t status = 0;
    while (watched[OUTPUT].fd >= 0 || watched[ERRORS].fd >= 0 || watched[PROCESS].fd >= 0) {
        poll(watched, WATCHED, 100);
        reap_orphans(process);
        relay_output(port, &watched[OUTPUT], FRAME_OUTPUT);
        relay_output(port, &watched[ERRORS], FRAME_ERROR_OUTPUT);
        if (watched[PROCESS].revents) {
            status = end_job(process);
            watched[PROCESS].fd = -1;
        }
        if (watched[PORT].revents) {
            receive(port);
            if (frame.bytes)
                watched[INPUT].fd = streams->input[1];
            else
                close(streams->input[1]);
        }
        if (watched[INPUT].revents) {
            if (weft_write_all(streams->input[1], frame.data, frame.bytes))
                frame_send(port, FRAME_INPUT_TAKEN, NULL, 0);
            watched[INPUT].fd = -1;
        }
    }
    return status;
}

int main(void) {
    /* Ending the job signals every other process, so this must never run anywhere but in the guest. */
    if (getpid() != 1)
        errx(EXIT_FAILURE, "only `weft vm` starts this program");
    signal(SIGPIPE, SIG_IGN);
    static struct job job;
    char *port_name = await_file("/dev/vport*");
    int port = open(port_name, O_RDWR | O_CLOEXEC);
    if (port < 0 || !frame_send(port, FRAME_BOOTED, NULL, 0))
        err(EXIT_FAILURE, "%s", port_name);
    free(port_name);
    receive_job(port, &job);
    await_card(&job);

    struct streams streams;
    open_streams(&streams, job.start.output_is_terminal);
    frame_send(port, FRAME_STARTED, NULL, 0);
    pid_t process = fork();
    if (process < 0)
        err(EXIT_FAILURE, "cannot start the job");
    if (process == 0)
        become_job(&job, &streams);
    close(streams.input[0]);
    close(streams.output[1]);
    close(streams.errors[1]);
    uint32_t status = relay(port, &streams, process);
    sync();
    frame_send(port, FRAME_EXIT, &status, sizeof status);
    for (;;)
        pause();
}

/* The guest's first process: gets the card ready as udev would, runs the program, and relays its streams.
   It reports its own failures on the console, which `weft vm` shows if the guest dies. */
#include "base/array.h"
#include "base/files.h"
#include "base/process.h"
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

/* Each is a pipe's two ends, or for output to a terminal a pseudo-terminal's two sides. */
struct streams {
    int input[2], output[2], errors[2];
};

struct program {
    WEFT_VECTOR(char *) arguments; /* NULL last */
    WEFT_VECTOR(gid_t) groups;
    char *folder;
    struct frame_start start;
    struct streams streams;
};

static struct frame frame;

static void *checked(void *memory) {
    if (!memory)
        err(EXIT_FAILURE, "no memory for the program");
    return memory;
}

static void receive(int port) {
    if (!frame_receive(port, &frame))
        errx(EXIT_FAILURE, "the host has gone");
}

static void receive_program(int port, struct program *program) {
    clearenv();
    for (receive(port); frame.kind != FRAME_START; receive(port)) {
        if (frame.kind == FRAME_ARGUMENT) {
            *(char **)checked(WEFT_APPEND(program->arguments)) = checked(strdup(frame.data));
        } else if (frame.kind == FRAME_GROUP) {
            memcpy(checked(WEFT_APPEND(program->groups)), frame.data, sizeof(gid_t));
        } else if (frame.kind == FRAME_VARIABLE) {
            char *value = frame.data, *name = strsep(&value, "=");
            setenv(name, value ? value : "", true);
        } else if (!program->folder) {
            program->folder = checked(strdup(frame.data));
        }
    }
    memcpy(&program->start, frame.data, sizeof program->start);
    if (!program->arguments.count || !program->folder)
        errx(EXIT_FAILURE, "the program is incomplete");
    checked(WEFT_APPEND(program->arguments));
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
static void await_card(const struct program *program) {
    free(await_file(CARD "/resource0"));
    if (access(CARD "/iommu_group", F_OK) != 0)
        return;
    char *group = await_file("/dev/vfio/[0-9]*");
    if (chown(group, program->start.user, program->start.group) != 0)
        err(EXIT_FAILURE, "%s", group);
    free(group);
}

static void open_streams(struct streams *streams, bool terminal) {
    struct termios raw = {0};
    cfmakeraw(&raw);
    if (pipe(streams->input) != 0 || pipe(streams->errors) != 0 ||
        (terminal ? openpty(&streams->output[0], &streams->output[1], NULL, &raw, NULL)
                  : pipe(streams->output)) != 0)
        err(EXIT_FAILURE, "cannot make the program's streams");
}

static int exec_program(void *argument) {
    const struct program *program = argument;
    const struct streams *streams = &program->streams;
    const struct frame_start *start = &program->start;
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
        setgroups(program->groups.count, program->groups.items) != 0 || setgid(start->group) != 0 ||
        setuid(start->user) != 0)
        err(EXIT_CANNOT_START, "cannot become user %u", start->user);
    if (chdir(program->folder) != 0)
        err(EXIT_CANNOT_START, "user %u cannot enter %s in the guest", start->user, program->folder);
    execv(program->arguments.items[0], program->arguments.items);
    err(EXIT_CANNOT_START, "user %u cannot run %s in the guest", start->user, program->arguments.items[0]);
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

/* The program takes with it whatever it left running, so that its streams end. */
static uint32_t end_program(struct weft_process *process) {
    struct weft_process_end end = weft_process_wait(process);
    kill(-1, SIGKILL);
    return end.how == WEFT_PROCESS_SIGNALLED ? 128 + end.code : end.code;
}

/* Orphans fall to the first process. */
static void reap_orphans(pid_t process) {
    siginfo_t child = {0};
    while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid &&
           child.si_pid != process)
        waitpid(child.si_pid, NULL, 0);
}

static uint32_t relay(int port, const struct streams *streams, struct weft_process *process) {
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
                                      [PROCESS] = {(int)syscall(SYS_pidfd_open, process->id, 0), POLLIN, 0},
                                      [PORT] = {port, POLLIN, 0},
                                      [INPUT] = {-1, POLLOUT, 0}};
    uint32_t status = 0;
    while (watched[OUTPUT].fd >= 0 || watched[ERRORS].fd >= 0 || watched[PROCESS].fd >= 0) {
        poll(watched, WATCHED, 100);
        reap_orphans(process->id);
        relay_output(port, &watched[OUTPUT], FRAME_OUTPUT);
        relay_output(port, &watched[ERRORS], FRAME_ERROR_OUTPUT);
        if (watched[PROCESS].revents) {
            status = end_program(process);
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
    /* Ending the program signals every other process, so this must never run anywhere but in the guest. */
    if (getpid() != 1)
        errx(EXIT_FAILURE, "only `weft vm` starts this program");
    signal(SIGPIPE, SIG_IGN);
    static struct program program;
    char *port_name = await_file("/dev/vport*");
    int port = open(port_name, O_RDWR | O_CLOEXEC);
    if (port < 0 || !frame_send(port, FRAME_BOOTED, NULL, 0))
        err(EXIT_FAILURE, "%s", port_name);
    free(port_name);
    receive_program(port, &program);
    await_card(&program);

    open_streams(&program.streams, program.start.output_is_terminal);
    frame_send(port, FRAME_STARTED, NULL, 0);
    struct weft_process process;
    if (!weft_process_fork(&process, exec_program, &program))
        err(EXIT_FAILURE, "cannot start the program");
    close(program.streams.input[0]);
    close(program.streams.output[1]);
    close(program.streams.errors[1]);
    uint32_t status = relay(port, &program.streams, &process);
    sync();
    frame_send(port, FRAME_EXIT, &status, sizeof status);
    for (;;)
        pause();
}

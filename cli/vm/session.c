/* Sends the program, and relays its streams. */
#include "cli/vm/session.h"

#include "base/files.h"
#include "base/paths.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct frame frame;

static bool receive(int port, const char *activity, struct weft_message *error) {
    errno = 0;
    return frame_receive(port, &frame) || weft_fail(error, "the virtual machine %s while it was %s",
                                                    errno == EAGAIN ? "hung" : "died", activity);
}

bool session_await(int port, enum frame_kind kind, struct weft_message *error) {
    return receive(port, kind == FRAME_BOOTED ? "booting" : "looking for the card", error) &&
           (frame.kind == kind || weft_fail(error, "the guest spoke out of turn"));
}

static bool send_texts(int port, enum frame_kind kind, char *const *texts) {
    for (; *texts; texts++)
        if (!frame_send(port, kind, *texts, strlen(*texts)))
            return false;
    return true;
}

/* Another user gets none of the caller's groups. */
static bool send_groups(int port, uid_t user) {
    static gid_t groups[NGROUPS_MAX];
    int count = user == getuid() ? getgroups(NGROUPS_MAX, groups) : 0;
    for (int i = 0; i < count; i++)
        if (!frame_send(port, FRAME_GROUP, &groups[i], sizeof *groups))
            return false;
    return true;
}

bool session_start(int port, const struct session_program *program, struct weft_message *error) {
    char *weft = weft_own_path("bin/weft");
    bool sent =
        weft && send_texts(port, FRAME_ARGUMENT, (char *[]){weft, "exec", "--expect-faults", "--", NULL}) &&
        send_texts(port, FRAME_ARGUMENT, program->arguments) && send_texts(port, FRAME_VARIABLE, environ) &&
        frame_send(port, FRAME_FOLDER, program->folder, strlen(program->folder)) &&
        send_groups(port, program->start.user) &&
        frame_send(port, FRAME_START, &program->start, sizeof program->start);
    free(weft);
    if (!sent)
        return weft_fail(error, "cannot send the command to the guest: %s", strerror(errno));
    return session_await(port, FRAME_STARTED, error);
}

/* In the background, a read of the terminal fails and so ends the input; it does not stop the machine. */
static void relay_input(int port) {
    char data[FRAME_INPUT_BYTES];
    signal(SIGTTIN, SIG_IGN);
    ssize_t bytes = read(STDIN_FILENO, data, sizeof data);
    frame_send(port, FRAME_INPUT, data, bytes > 0 ? bytes : 0);
}

bool session_relay(int port, int *exit_status, struct weft_message *error) {
    struct pollfd watched[] = {{port, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}, *input = &watched[1];
    for (;;) {
        if (poll(watched, 2, -1) < 0)
            continue;
        if (input->revents) {
            relay_input(port);
            input->fd = -1;
        }
        if (!watched->revents)
            continue;
        if (!receive(port, "running the command", error))
            return false;
        if (frame.kind == FRAME_EXIT)
            break;
        if (frame.kind == FRAME_INPUT_TAKEN) {
            input->fd = STDIN_FILENO;
        } else if (!weft_write_all(frame.kind == FRAME_OUTPUT ? STDOUT_FILENO : STDERR_FILENO, frame.data,
                                   frame.bytes)) {
            *exit_status = 128 + SIGPIPE;
            return errno == EPIPE ||
                   weft_fail(error, "cannot write the command's output: %s", strerror(errno));
        }
    }
    memcpy(exit_status, frame.data, sizeof *exit_status);
    return true;
}

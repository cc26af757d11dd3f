/* The host's side of a program in the guest. */
#ifndef WEFT_CLI_VM_SESSION_H
#define WEFT_CLI_VM_SESSION_H

#include "base/message.h"
#include "cli/vm/frames.h"

struct session_program {
    char **arguments;
    const char *folder;
    struct frame_start start;
};

/* Waits for a frame of that kind, which tells that the guest has come so far. */
bool session_await(int port, enum frame_kind kind, struct weft_message *error);

/* Starts the program, with this process's environment. */
bool session_start(int port, const struct session_program *program, struct weft_message *error);

/* Relays the standard streams until the program ends. */
bool session_relay(int port, int *exit_status, struct weft_message *error);

#endif

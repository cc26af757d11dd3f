/* What `weft vm` and the guest's first process tell each other over one serial port. */
#ifndef WEFT_CLI_VM_FRAMES_H
#define WEFT_CLI_VM_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum frame_kind {
    /* To the guest. First the program, which FRAME_START ends; then standard input, which an empty frame
     * ends. */
    FRAME_ARGUMENT,
    FRAME_VARIABLE,
    FRAME_FOLDER,
    FRAME_GROUP,
    FRAME_START,
    FRAME_INPUT,
    /* From the guest. */
    FRAME_BOOTED, /* the card may be plugged */
    FRAME_STARTED,
    FRAME_OUTPUT,
    FRAME_ERROR_OUTPUT,
    FRAME_INPUT_TAKEN, /* the next FRAME_INPUT may come, so that the host never blocks on one */
    FRAME_EXIT,
};

struct frame_start {
    uint64_t lock_limit;
    uint32_t user, group;
    uint32_t file_mask;
    bool output_is_terminal;
    bool errors_join_output; /* as on the host, so that the two keep their order */
};

enum {
    FRAME_MOST_BYTES = 128 << 10, /* Linux's limit on one argument */
    FRAME_INPUT_BYTES = 4096,     /* what an empty pipe is sure to take */
};

struct frame {
    uint32_t kind, bytes;
    _Alignas(uint64_t) char data[FRAME_MOST_BYTES + 1]; /* with a NUL after it */
};

/* These block, and return false if the other side has gone or the port's deadline has passed. */
bool frame_send(int port, enum frame_kind kind, const void *data, size_t bytes);
bool frame_receive(int port, struct frame *frame);

#endif

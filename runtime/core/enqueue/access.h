/* Adds to a command the bytes that it will touch, and finds room for them in device memory. */
#ifndef WEFT_ACCESS_H
#define WEFT_ACCESS_H

#include "runtime/core/graph/command.h"

/* Adds an access, and returns the device address of its first byte. When device memory is short, it first
   runs the commands that may be holding some; if that does not help, the command fails. */
uint32_t weft_command_access(struct weft_command *command, struct weft_access access);
/* The same, for a span counted from the buffer's start. */
uint32_t weft_command_access_buffer(struct weft_command *command, cl_mem buffer, struct weft_span span,
                                    enum weft_access_mode mode);

#endif

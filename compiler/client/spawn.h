/* Runs the helper program once, without disturbing the host program or depending on its signal set-up. */
#ifndef WEFT_COMPILER_SPAWN_H
#define WEFT_COMPILER_SPAWN_H

#include "base/bytes.h"

/* Appends the helper's reply to `reply`, and what it printed to `log`. If it could not start, or did not end
   well, a last line of `log` says so. */
void weft_run_helper(const char *program, const struct weft_writer *request, struct weft_writer *reply,
                     struct weft_writer *log);

#endif

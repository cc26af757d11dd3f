/* What follows from a command's writes: who holds the bytes, and what the program's arrays show. */
#ifndef WEFT_WRITES_H
#define WEFT_WRITES_H

#include "runtime/core/graph/command.h"

/* Whether a job that the hardware has will surely write some of the span. */
bool weft_writes_are_in_flight(const struct weft_hardware *hardware, const struct weft_storage *storage,
                               struct weft_span span);

/* Before the command's job is submitted: records that what it writes is current on its device alone. */
void weft_writes_commit(struct weft_command *command);

/* For a job that may not have made its writes. The copies that were current before it are so again. */
void weft_writes_revoke(struct weft_command *command);

/* After the job, and as a part of its command: passes what it changed on to the program's arrays. */
void weft_writes_return(struct weft_command *command);

#endif

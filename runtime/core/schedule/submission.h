/* Gives a command's jobs to the drivers, and takes them back. */
#ifndef WEFT_SUBMISSION_H
#define WEFT_SUBMISSION_H

#include "runtime/core/graph/command.h"

/* Gives a copy of `model` to its driver. If that is not possible, fails the command and returns NULL. */
struct weft_submission *weft_submit(const struct weft_submission *model, const struct weft_job_wait *waits,
                                    size_t wait_count);

/* Takes a job that its driver has returned, and frees its submission. */
void weft_submission_finish(struct weft_job *job);

#endif

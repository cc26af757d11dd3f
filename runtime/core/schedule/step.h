/* A step is one job that a driver runs for a command: its own, or one that moves data for it. */
#ifndef WEFT_STEP_H
#define WEFT_STEP_H

#include "runtime/core/graph/command.h"

struct weft_step {
    struct weft_job job;
    struct weft_command *command;
    struct weft_hardware *hardware;
    void (*finished)(struct weft_step *step); /* optional; called after a fault too */
    struct weft_storage *storage;             /* for an upload or a download */
    struct weft_span span;                    /* of a download */
};

/* Gives a copy of `model` to its driver. If that is not possible, fails the command and returns NULL. */
struct weft_step *weft_step_submit(const struct weft_step *model, const struct weft_job_wait *waits,
                                   size_t wait_count);

/* Takes a job that its driver has returned, and frees its step. */
void weft_step_finish(struct weft_job *job);

#endif

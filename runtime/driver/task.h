/* A task is the driver's record of a job: what it waits for, and how much has been sent and has ended. */
#ifndef WEFT_TASK_H
#define WEFT_TASK_H

#include "runtime/driver/dma_packets.h"
#include "runtime/driver/launch_packets.h"

#include <sys/queue.h>

struct weft_task_wait {
    struct weft_task *waiter, *target; /* the target is NULL once it has finished */
    bool needs_success;
    struct weft_task_wait *next_on_target;
};

struct weft_task {
    struct weft_job *job;
    TAILQ_ENTRY(weft_task) link;
    uint32_t engines; /* a bit for each engine that has yet to be sent its part */
    uint32_t tags;    /* of its packets in flight */
    bool stamped;
    struct weft_transfer_cursor cursor;
    struct weft_stacks *stacks;

    struct weft_task_wait *waiters;
    size_t open_waits, wait_count;
    struct weft_task_wait waits[];
};

/* Returns NULL if memory ran out. */
struct weft_task *weft_task_create(struct weft_job *job, const struct weft_job_wait *waits,
                                   size_t wait_count);

/* Gives the tags that the task's next packet must wait for. Returns false if it cannot be sent yet, because
   something that it waits for has not all been sent, or has failed. */
bool weft_task_tags_to_await(const struct weft_task *task, struct weft_packet *packet);

/* Adds the outcome of one of its packets. After a fault no more of the task is sent. */
void weft_task_record(struct weft_task *task, const struct weft_outcome *outcome);
void weft_task_fail(struct weft_task *task, uint32_t fault);

bool weft_task_finished(const struct weft_task *task);
/* Tells the task's waiters, and frees it. A job that never reached the device is stamped with `now`. */
struct weft_job *weft_task_retire(struct weft_task *task, uint64_t now);

#endif

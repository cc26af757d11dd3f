/* Keeps the queues that were released while they were busy. */
#include "runtime/core/enqueue/released.h"

#include "base/clock.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/core/graph/graph.h"
#include "runtime/core/schedule/progress.h"

#include <stdio.h>
#include <stdlib.h>

/* Most commands end in this time, and then their faults are reported even if the program ends next. */
#define GRACE_SECONDS 2.0

static bool touches_host_memory(const struct weft_command *command) {
    if (command->engines && (command->job.kind == WEFT_JOB_READ || command->job.kind == WEFT_JOB_WRITE))
        return true;
    for (const struct weft_access *access = command->accesses;
         access < command->accesses + command->access_count; access++)
        if (weft_span_bytes(access->span) && (access->storage->array || access->mode == WEFT_ACCESS_TO_HOST))
            return true;
    return false;
}

static bool shows_without_a_call(const struct weft_command *command) {
    return weft_observer || touches_host_memory(command) || !STAILQ_EMPTY(&command->event->callbacks) ||
           (command->kernel_run && command->kernel_run->info->uses_printf);
}

static void tell_what_was_left(void) {
    weft_lock();
    cl_command_queue queue = weft_lock_is_reentered() ? NULL : LIST_FIRST(&weft_released_queues);
    if (queue) {
        const struct weft_kernel_run *run = TAILQ_FIRST(&queue->commands)->kernel_run;
        weft_progress_erase();
        fprintf(stderr, "weft: the program has ended before %s%.200s; clFinish would have waited for it\n",
                run ? "kernel " : "a command", run ? run->info->name : "");
    }
    weft_unlock();
}

struct grace {
    cl_command_queue queue;
    double deadline;
};

static bool is_idle_or_late(void *argument) {
    const struct grace *grace = argument;
    return TAILQ_EMPTY(&grace->queue->commands) || weft_host_seconds() >= grace->deadline;
}

bool weft_released_wait(cl_command_queue queue) {
    weft_queue_leave_released(queue); /* a program can get a released queue back from an event */
    const struct weft_command *last = TAILQ_LAST(&queue->commands, weft_command_list);
    while (last && !shows_without_a_call(last))
        last = TAILQ_PREV(last, weft_command_list, queue_link);
    if (last)
        weft_wait_if_possible(weft_goal_milestone, &(struct weft_milestone){queue, last->sequence});
    struct grace grace = {queue,
                          weft_host_seconds() + (LIST_EMPTY(&weft_released_queues) ? GRACE_SECONDS : 0)};
    if (TAILQ_EMPTY(&queue->commands) || !weft_wait_if_possible(is_idle_or_late, &grace) ||
        TAILQ_EMPTY(&queue->commands))
        return false;
    static bool tells;
    tells = tells || atexit(tell_what_was_left) == 0;
    LIST_INSERT_HEAD(&weft_released_queues, queue, released_link);
    return true;
}

static bool none_is_busy(void *unused) {
    (void)unused;
    return LIST_EMPTY(&weft_released_queues);
}

void weft_released_catch_up(void) {
    if (LIST_EMPTY(&weft_released_queues))
        return;
    weft_wait_if_possible(none_is_busy, NULL);
    /* The others wait for user events. */
    while (!LIST_EMPTY(&weft_released_queues)) {
        cl_command_queue queue = LIST_FIRST(&weft_released_queues);
        weft_queue_leave_released(queue);
        weft_queue_withdraw(queue);
    }
}

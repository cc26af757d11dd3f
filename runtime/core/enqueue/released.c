/* Keeps the queues that were released while they were busy. */
#include "runtime/core/enqueue/released.h"

#include "base/clock.h"
#include "base/status_line.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/core/graph/graph.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Most commands end in this time, and then their faults are reported even if the program ends next. */
#define GRACE_SECONDS 2.0
/* An ending program can hardly use a result, but its user may want to see a kernel's printf or its trace. */
#define EXIT_SECONDS 10.0

/* glibc runs the calling thread's destructors first of all in exit(), before any handler of the program. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;
/* Python releases its objects before it calls exit(), once this has become false. */
__attribute__((weak, visibility("default"))) int Py_IsInitialized(void);

static atomic_bool exiting;
static bool loaded_by_python;

static void note_exit(void *unused) {
    (void)unused;
    exiting = true;
}

__attribute__((constructor)) static void watch_for_exit(void) {
    loaded_by_python = Py_IsInitialized && Py_IsInitialized();
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(note_exit, NULL, &__dso_handle);
}

static bool program_is_ending(void) {
    return exiting || (loaded_by_python && !Py_IsInitialized());
}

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
        weft_warn("the program has ended before %s%.200s; clFinish would have waited for it",
                  run ? "kernel " : "a command", run ? run->info->name : "");
    }
    weft_unlock();
}

struct bounded_wait {
    struct weft_milestone milestone;
    double deadline;
};

static bool is_reached_or_late(void *argument) {
    struct bounded_wait *wait = argument;
    return weft_goal_milestone(&wait->milestone) || weft_host_seconds() >= wait->deadline;
}

/* Returns false if the commands wait for a user event. */
static bool wait_at_most(double seconds, cl_command_queue queue, uint64_t sequence) {
    struct bounded_wait wait = {{queue, sequence}, weft_host_seconds() + seconds};
    return weft_wait_if_possible(is_reached_or_late, &wait);
}

bool weft_released_wait(cl_command_queue queue) {
    weft_queue_leave_released(queue); /* a program can get a released queue back from an event */
    const struct weft_command *last = TAILQ_LAST(&queue->commands, weft_command_list);
    while (last && !shows_without_a_call(last))
        last = TAILQ_PREV(last, weft_command_list, queue_link);
    /* A program with many busy queues waits only for the first. */
    bool is_first = LIST_EMPTY(&weft_released_queues);
    if (last)
        wait_at_most(!program_is_ending() ? INFINITY : is_first * EXIT_SECONDS, queue, last->sequence);
    if (TAILQ_EMPTY(&queue->commands) || !wait_at_most(is_first * GRACE_SECONDS, queue, UINT64_MAX) ||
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

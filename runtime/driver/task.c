/* Tasks, and the waits between them. */
#include "runtime/driver/task.h"

#include <assert.h>
#include <stdlib.h>

struct weft_task *weft_task_create(struct weft_job *job, const struct weft_job_wait *waits,
                                   size_t wait_count) {
    struct weft_task *task = calloc(1, sizeof *task + wait_count * sizeof *task->waits);
    if (!task)
        return NULL;
    task->job = job;
    task->engines = weft_job_working_engines(job);
    if (job->kind == WEFT_JOB_WRITE || job->kind == WEFT_JOB_READ || job->kind == WEFT_JOB_COPY)
        weft_transfer_begin(&task->cursor, &job->transfer);

    task->open_waits = task->wait_count = wait_count;
    for (size_t i = 0; i < wait_count; i++) {
        struct weft_task *target = waits[i].job->task;
        assert(target && "a job can wait only for one that has not been returned");
        task->waits[i] = (struct weft_task_wait){task, target, waits[i].needs_success, target->waiters};
        target->waiters = &task->waits[i];
    }
    job->task = task;
    job->outcome = (struct weft_outcome){0};
    job->groups_started = 0;
    return task;
}

bool weft_task_tags_to_await(const struct weft_task *task, struct weft_packet *packet) {
    packet->after = packet->needs = 0;
    for (const struct weft_task_wait *wait = task->waits; wait < task->waits + task->wait_count; wait++) {
        const struct weft_task *target = wait->target;
        if (!target)
            continue;
        if (target->engines || target->job->outcome.fault)
            return false;
        *(wait->needs_success ? &packet->needs : &packet->after) |= target->tags;
    }
    return true;
}

void weft_task_fail(struct weft_task *task, uint32_t fault) {
    if (!task->job->outcome.fault)
        task->job->outcome.fault = fault;
    task->engines = 0;
}

void weft_task_record(struct weft_task *task, const struct weft_outcome *outcome) {
    struct weft_outcome *total = &task->job->outcome, before = *total;
    if (!before.fault && (outcome->fault || !before.fault_address))
        *total = *outcome;
    if (task->stamped) {
        total->accepted = before.accepted < outcome->accepted ? before.accepted : outcome->accepted;
        total->start = before.start < outcome->start ? before.start : outcome->start;
        total->end = before.end > outcome->end ? before.end : outcome->end;
    } else {
        total->accepted = outcome->accepted;
        total->start = outcome->start;
        total->end = outcome->end;
    }
    task->stamped = true;
#define COUNTER(field, NAME) total->counters.field = before.counters.field + outcome->counters.field;
#include "protocol/counters.def"
    if (outcome->fault)
        task->engines = 0;
}

bool weft_task_finished(const struct weft_task *task) {
    return !task->engines && !task->tags && !task->open_waits;
}

struct weft_job *weft_task_retire(struct weft_task *task, uint64_t now) {
    struct weft_job *job = task->job;
    if (!task->stamped)
        job->outcome.accepted = job->outcome.start = job->outcome.end = now;
    for (struct weft_task_wait *wait = task->waiters; wait; wait = wait->next_on_target) {
        if (job->outcome.fault && wait->needs_success)
            weft_task_fail(wait->waiter, WEFT_FAULT_DEPENDENCY);
        wait->target = NULL;
        wait->waiter->open_waits--;
    }
    job->task = NULL;
    free(task);
    return job;
}

/* Hands jobs to the drivers, and turns their outcomes into stamps and errors. */
#include "runtime/core/schedule/step.h"

#include "runtime/core/graph/graph.h"
#include "runtime/core/objects/lock.h"
#include "runtime/core/schedule/fault.h"

#include <assert.h>
#include <stdlib.h>

static void count(const struct weft_step *step, int change) {
    uint32_t engines = weft_job_engines(&step->job);
    for (int engine = 0; engine < WEFT_ENGINE_COUNT; engine++)
        if (engines >> engine & 1)
            step->hardware->engines[engine].jobs += (unsigned)change;
    step->hardware->jobs += (unsigned)change;
    step->command->steps += (size_t)change;
}

struct weft_step *weft_step_submit(const struct weft_step *model, const struct weft_job_wait *waits,
                                   size_t wait_count) {
    weft_assert_locked();
    struct weft_step *step = weft_duplicate(model, sizeof *model);
    if (!step) {
        weft_command_fail(model->command, CL_OUT_OF_HOST_MEMORY);
        return NULL;
    }
    step->job.owner = step;
    struct weft_message error;
    if (!weft_driver_submit(step->hardware->driver, &step->job, waits, wait_count, &error)) {
        weft_fault_refused(step, error.text);
        free(step);
        return NULL;
    }
    count(step, 1);
    return step;
}

/* A command with a job of its own is timed by that job alone; a map or a migration, by its transfers. */
static void stamp(const struct weft_step *step) {
    struct weft_command *command = step->command;
    struct weft_stamps *stamps = &command->event->stamps;
    const struct weft_outcome *outcome = &step->job.outcome;
    if (step->hardware != command->device->hardware)
        return;
    if (command->engines && command->step != step)
        return;
    if (!command->stamped) {
        stamps->submit = outcome->accepted;
        stamps->start = outcome->start;
    }
    stamps->end = outcome->end;
    command->event->counters = outcome->counters;
    command->stamped = true;
}

void weft_step_finish(struct weft_job *job) {
    struct weft_step *step = job->owner;
    assert(step->command->steps > 0 && step->hardware->jobs > 0);
    count(step, -1);
    stamp(step);
    if (weft_observer)
        weft_observer->job_returned(step);
    const char *warning = weft_driver_take_warning(step->hardware->driver);
    if (warning)
        weft_context_report(step->command->event->context, "%s", warning);
    if (job->outcome.fault)
        weft_fault_report(step);
    else if (job->outcome.fault_address)
        weft_fault_report_overrun(step);
    if (step->finished)
        step->finished(step);
    weft_graph_touch(step->command);
    free(step);
}

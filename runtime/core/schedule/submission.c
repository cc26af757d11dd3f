/* Hands jobs to the drivers, and turns their outcomes into stamps and errors. */
#include "runtime/core/schedule/submission.h"

#include "runtime/core/graph/graph.h"
#include "runtime/core/objects/lock.h"
#include "runtime/core/schedule/access_fault.h"
#include "runtime/core/schedule/fault.h"

#include <assert.h>
#include <stdlib.h>

static void count(const struct weft_submission *submission, int change) {
    uint32_t engines = weft_job_engines(&submission->job);
    for (int engine = 0; engine < WEFT_ENGINE_COUNT; engine++)
        if (engines >> engine & 1)
            submission->hardware->engines[engine].jobs += (unsigned)change;
    submission->hardware->jobs += (unsigned)change;
    submission->command->submission_count += (size_t)change;
}

struct weft_submission *weft_submit(const struct weft_submission *model, const struct weft_job_wait *waits,
                                    size_t wait_count) {
    weft_assert_locked();
    struct weft_submission *submission = weft_duplicate(model, sizeof *model);
    if (!submission) {
        weft_command_fail(model->command, WEFT_NO_MEMORY("a job for the device"));
        return NULL;
    }
    submission->job.owner = submission;
    struct weft_message error;
    if (!weft_driver_submit(submission->hardware->driver, &submission->job, waits, wait_count, &error)) {
        weft_fault_refused(submission, error.text);
        free(submission);
        return NULL;
    }
    count(submission, 1);
    return submission;
}

/* A command with a job of its own is timed by that job alone; a map or a migration, by its transfers. */
static void stamp(const struct weft_submission *submission) {
    struct weft_command *command = submission->command;
    struct weft_stamps *stamps = &command->event->stamps;
    const struct weft_outcome *outcome = &submission->job.outcome;
    if (submission->hardware != command->device->hardware)
        return;
    if (command->engines && command->submission != submission)
        return;
    if (!command->stamped) {
        stamps->submit = outcome->accepted;
        stamps->start = outcome->start;
    }
    stamps->end = outcome->end;
    command->event->counters = outcome->counters;
    command->stamped = true;
}

void weft_submission_finish(struct weft_job *job) {
    struct weft_submission *submission = job->owner;
    assert(submission->command->submission_count > 0 && submission->hardware->jobs > 0);
    count(submission, -1);
    stamp(submission);
    if (weft_observer)
        weft_observer->job_returned(submission);
    const char *warning = weft_driver_take_warning(submission->hardware->driver);
    if (warning)
        weft_context_report(submission->command->event->context, "%s", warning);
    if (job->outcome.fault && submission->command->slot_work && weft_job_image(job))
        weft_access_fault_report(submission);
    else if (job->outcome.fault)
        weft_fault_report(submission);
    else if (job->outcome.fault_address && submission->command->kernel_run)
        weft_fault_report_overrun(submission);
    if (submission->finished)
        submission->finished(submission);
    weft_graph_touch(submission->command);
    free(submission);
}

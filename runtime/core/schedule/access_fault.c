/* Such a command also reports what went wrong in the kernel since the command before it. */
#include "runtime/core/schedule/access_fault.h"

#include "runtime/core/programs/loans.h"
#include "runtime/core/schedule/fault.h"

#include <inttypes.h>

static struct weft_message explain_report(const struct weft_submission *submission, uint32_t slot) {
    const struct weft_outcome *outcome = &submission->job.outcome;
    const struct weft_device_image *image = weft_job_image(&submission->job);
    const struct weft_slot_kernel *kernel = &image->kernels[image->slots[slot].kernel];
    struct weft_slot_failure report = weft_slot_failure_of(outcome);
    const struct weft_loan *loan = weft_loan_find(submission->hardware, image, slot);
    const char *said = report.cause == WEFT_CAUSE_HALTED
                           ? weft_driver_fault_message(submission->hardware->driver, slot)
                           : NULL;
    struct weft_message detail = {""}, place = {""};
    if (report.cause <= WEFT_CAUSE_WRITE_OPEN && report.port < kernel->port_count)
        place = weft_compose("port %.60s, ", kernel->port_names[report.port]);
    if (report.cause <= WEFT_CAUSE_ATOMIC_RANGE && loan)
        detail = weft_windows_describe(loan->lent.bound, loan->lent.count, report.address);
    else if (report.cause == WEFT_CAUSE_CONTROL_SILENT || report.cause == WEFT_CAUSE_CONTROL_ERROR)
        detail = weft_compose(", register 0x%" PRIx64, report.address);
    else if (report.cause == WEFT_CAUSE_LINKED && report.port < image->slot_count)
        detail = weft_compose(", in %.60s", image->slots[report.port].name);
    uint64_t cycle = outcome->start + report.age;
    return weft_compose("%s (%scycle %" PRIu64 "%s)%s",
                        said ? said : weft_protocol_meaning("CAUSE", report.cause, "an unknown cause"),
                        place.text, cycle, detail.text, weft_wave_hint(submission->hardware, cycle).text);
}

static struct weft_message explain(const struct weft_submission *submission, uint32_t slot) {
    const struct weft_job *job = &submission->job;
    if (job->outcome.fault == WEFT_FAULT_AWAITED_TOO_LONG)
        return weft_compose("it raised no interrupt within %" PRIu64
                            " cycles; set WEFT_MAX_CYCLES to allow more",
                            job->access.max_cycles);
    if (job->outcome.fault == WEFT_FAULT_AWAITED_IDLY)
        return weft_compose(
            "it raised no interrupt, and no data moved for %" PRIu64
            " cycles; see that it was started, that its interrupt is enabled and that its buffers "
            "are lent, or raise WEFT_SLOT_IDLE_CYCLES",
            job->access.idle_cycles);
    if (job->outcome.fault == WEFT_FAULT_SLOT)
        return explain_report(submission, slot);
    return weft_compose("%s", weft_driver_fault_text(submission->hardware->driver, job->outcome.fault));
}

void weft_access_fault_report(const struct weft_submission *submission) {
    struct weft_command *command = submission->command;
    const struct weft_job *job = &submission->job;
    uint32_t slot = job->kind == WEFT_JOB_ACCESS ? job->access.slot : job->call.slot;
    if (job->outcome.fault == WEFT_FAULT_DEPENDENCY) {
        weft_fault_report(submission);
        return;
    }
    bool is_lost = job->outcome.fault == WEFT_FAULT_DEVICE_LOST;
    if (!command->error)
        weft_command_fail(command,
                          weft_context_refuse(command->event->context,
                                              is_lost ? CL_DEVICE_NOT_AVAILABLE : CL_OUT_OF_RESOURCES,
                                              "kernel %.200s failed: %s", command->slot_work->info->name,
                                              explain(submission, slot).text));
    weft_loan_close(submission->hardware, weft_job_image(job), slot);
}

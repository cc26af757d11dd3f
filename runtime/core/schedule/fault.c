/* Puts a job's fault into words, with the work-item, the address and the source line. */
#include "runtime/core/schedule/fault.h"

#include "runtime/core/programs/lines.h"
#include "runtime/core/schedule/slot_fault.h"

#include <inttypes.h>
#include <stdio.h>

static void fail(const struct weft_submission *submission, bool device_is_lost, const char *cause,
                 const char *detail) {
    struct weft_command *command = submission->command;
    if (command->error)
        return;
    struct weft_message subject = command->kernel_run
                                      ? weft_compose("kernel %.200s", command->kernel_run->info->name)
                                      : weft_compose("a transfer");
    weft_command_fail(command,
                      weft_context_refuse(command->event->context,
                                          device_is_lost ? CL_DEVICE_NOT_AVAILABLE : CL_OUT_OF_RESOURCES,
                                          "%s failed: %s%s", subject.text, cause, detail));
}

static bool has_address(uint32_t fault) {
    return fault >= WEFT_FAULT_FETCH && fault <= WEFT_FAULT_CONSTANT_ADDRESS;
}

static bool is_outside_buffers(uint32_t fault) {
    return fault == WEFT_FAULT_LOAD_ADDRESS || fault == WEFT_FAULT_STORE_ADDRESS;
}

static struct weft_message describe_address(const struct weft_submission *submission) {
    const struct weft_kernel_run *run = submission->command->kernel_run;
    const struct weft_outcome *outcome = &submission->job.outcome;
    if (outcome->fault == WEFT_FAULT_PRIVATE_ADDRESS && outcome->fault_address == WEFT_PRIVATE_OVERRUN)
        return weft_compose(", an overrun of a private array");
    bool in_buffers = !outcome->fault || is_outside_buffers(outcome->fault);
    return weft_windows_describe(run->buffers, in_buffers ? run->info->argument_count : 0,
                                 outcome->fault_address);
}

static void locate(const struct weft_submission *submission, char *text, size_t bytes) {
    const struct weft_job *job = &submission->job;
    const struct weft_outcome *outcome = &job->outcome;
    struct weft_message address =
        has_address(outcome->fault) ? describe_address(submission) : (struct weft_message){""};
    if (outcome->fault == WEFT_FAULT_CYCLE_LIMIT)
        snprintf(text, bytes, " of %" PRIu64 "; set WEFT_MAX_CYCLES to allow more", job->launch.max_cycles);
    else if (outcome->fault >= WEFT_FAULT_ILLEGAL_INSTRUCTION && outcome->fault < WEFT_FAULT_DEVICE_LOST)
        snprintf(text, bytes,
                 " (work-item (%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")%s, %s, cycle %" PRIu64 ")%s",
                 outcome->fault_item[0], outcome->fault_item[1], outcome->fault_item[2], address.text,
                 weft_line_locate(submission->command->kernel_run->code->binary, outcome->fault_pc).text,
                 outcome->end, weft_wave_hint(submission->hardware, outcome->end).text);
}

void weft_fault_report(const struct weft_submission *submission) {
    uint32_t fault = submission->job.outcome.fault;
    if (fault == WEFT_FAULT_DEPENDENCY) {
        weft_command_fail(submission->command,
                          WEFT_REFUSAL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                                       "the device skipped a command that waits for one that failed"));
        return;
    }
    if (fault == WEFT_FAULT_SLOT) {
        fail(submission, false, weft_slot_fault_explain(submission).text, "");
        return;
    }
    char detail[2 * WEFT_MESSAGE_BYTES] = "";
    if (submission->job.kind == WEFT_JOB_LAUNCH)
        locate(submission, detail, sizeof detail);
    fail(submission, fault == WEFT_FAULT_DEVICE_LOST,
         weft_driver_fault_text(submission->hardware->driver, fault), detail);
}

void weft_fault_report_overrun(const struct weft_submission *submission) {
    const struct weft_kernel_run *run = submission->command->kernel_run;
    /* The checker has named each of them. */
    if (weft_platform.checks)
        return;
    struct weft_message line = {""};
    if (submission->job.kind == WEFT_JOB_LAUNCH)
        line =
            weft_compose(", %s", weft_line_locate(run->code->binary, submission->job.outcome.fault_pc).text);
    weft_context_report(
        submission->command->event->context,
        "kernel %.200s wrote outside its buffers, and those writes were dropped (first at%s%s)",
        run->info->name, describe_address(submission).text + 1, line.text);
}

void weft_fault_refused(const struct weft_submission *submission, const char *cause) {
    fail(submission, false, cause, "");
}

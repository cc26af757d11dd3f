/* Decodes the report of a slot's firewall. */
#include "runtime/core/schedule/slot_fault.h"

#include "formats/device_image.h"

#include <inttypes.h>
#include <sys/param.h>

static const char *cause_text(uint32_t cause) {
    return weft_protocol_meaning("CAUSE", cause, "an unknown cause");
}

static const char *fault_message(const struct weft_submission *submission, uint32_t slot, uint32_t cause) {
    const char *words =
        cause == WEFT_CAUSE_HALTED ? weft_driver_fault_message(submission->hardware->driver, slot) : NULL;
    return words ? words : cause_text(cause);
}

static const char *way_out(uint32_t cause) {
    if (cause == WEFT_CAUSE_CYCLE_LIMIT)
        return "; set WEFT_MAX_CYCLES to allow more";
    if (cause == WEFT_CAUSE_IDLE)
        return "; if it is only slow, raise WEFT_SLOT_IDLE_CYCLES";
    if (cause == WEFT_CAUSE_STREAM_FULL || cause == WEFT_CAUSE_STREAM_EMPTY)
        return "; kernels at both ends must run together, from an out-of-order queue or from several queues "
               "(or, if they are only slow, raise WEFT_SLOT_DEADLOCK_CYCLES)";
    return "";
}

/* A hang is reported long after the last thing that is worth seeing. */
static uint64_t idle_cycles(const struct weft_submission *submission, uint32_t cause, uint64_t age) {
    const uint32_t *body = submission->job.call.body;
    if (cause == WEFT_CAUSE_IDLE)
        return MIN(age, body[WEFT_CALL_IDLE_CYCLES]);
    bool held_up = cause >= WEFT_CAUSE_STREAM_FULL && cause <= WEFT_CAUSE_CONTROL_SILENT;
    return held_up && age >= body[WEFT_CALL_DEADLOCK_CYCLES] ? body[WEFT_CALL_DEADLOCK_CYCLES] : 0;
}

struct weft_message weft_slot_fault_explain(const struct weft_submission *submission) {
    /* A report takes the place of the words that locate a SIMT unit's fault. */
    const struct weft_outcome *outcome = &submission->job.outcome;
    uint32_t cause = outcome->fault_pc & 0xff, port = outcome->fault_pc >> 8 & 0xff;
    uint32_t control = outcome->fault_pc >> 16 & 0xff;
    uint64_t address = outcome->fault_address | (uint64_t)outcome->fault_item[0] << 32;
    uint64_t age = outcome->fault_item[1] | (uint64_t)outcome->fault_item[2] << 32;

    const struct weft_kernel_run *run = submission->command->kernel_run;
    const struct weft_device_image *image = submission->job.call.image;
    const struct weft_slot_kernel *kernel = &image->kernels[image->slots[submission->job.call.slot].kernel];
    struct weft_message place = {""}, detail = {""};
    if (cause <= WEFT_CAUSE_WRITE_OPEN && port < kernel->port_count)
        place = weft_compose("port %.60s, ", kernel->port_names[port]);
    if (cause <= WEFT_CAUSE_ATOMIC_RANGE)
        detail = weft_windows_describe(run->buffers, run->info->argument_count, address);
    else if (cause == WEFT_CAUSE_IDLE || cause == WEFT_CAUSE_CYCLE_LIMIT)
        detail = weft_compose(", control register 0x%02x", control);
    else if (cause == WEFT_CAUSE_LINKED && port < image->slot_count)
        detail = weft_compose(", in %.60s: %s", image->slots[port].name,
                              fault_message(submission, port, (uint32_t)address));
    return weft_compose(
        "%s (%scycle %" PRIu64 ", %" PRIu64 " after its start%s)%s%s",
        fault_message(submission, submission->job.call.slot, cause), place.text, outcome->start + age, age,
        detail.text, way_out(cause),
        weft_wave_hint(submission->hardware, outcome->start + age - idle_cycles(submission, cause, age))
            .text);
}

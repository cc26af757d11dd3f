/* The host's half of printf: clear the header, launch, read the header, read the records, print. */
#include "runtime/core/schedule/printf.h"

#include "base/status_line.h"
#include "formats/device_image.h"
#include "formats/printf.h"
#include "runtime/core/schedule/submission.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_BUFFERS = 2 * WEFT_LIMIT_UNITS, /* on a device at once */
};

static void submit(struct weft_command *command, struct weft_job job,
                   void (*finished)(struct weft_submission *)) {
    struct weft_submission model = {
        .job = job, .command = command, .hardware = command->device->hardware, .finished = finished};
    weft_submit(&model, NULL, 0);
}

bool weft_printf_prepare(struct weft_command *command) {
    struct weft_kernel_run *run = command->kernel_run;
    struct weft_hardware *hardware = command->device->hardware;
    if (run->output.address)
        return !command->submission_count;
    struct weft_block block = {0};
    uint32_t owner = (uint32_t)command->event->context->serial;
    if (hardware->printf_buffers < MOST_BUFFERS)
        block = weft_driver_allocate_for(hardware->driver, WEFT_PRINTF_BUFFER_BYTES, owner);
    run->output.address = block.address;
    if (run->output.address) {
        hardware->printf_buffers++;
        struct weft_window window = weft_printf_window(run->output.address, WEFT_PRINTF_BUFFER_BYTES);
        if (run->output.window)
            memcpy(run->output.window, &window, sizeof window);
        else
            run->windows[command->job.launch.window_count++] = window;
        run->parameters[WEFT_PARAM_PRINTF_BUFFER] = window.first;
        struct weft_fill clear = {run->output.address, WEFT_PRINTF_HEADER_BYTES, .pattern_bytes = 4};
        submit(command, (struct weft_job){.kind = WEFT_JOB_FILL, .fill = clear}, NULL);
        if (block.foreign.bytes)
            submit(command, weft_job_clear(block.foreign, owner), NULL);
    } else if (!hardware->jobs) {
        weft_command_fail(
            command,
            weft_context_refuse(command->event->context, CL_OUT_OF_RESOURCES,
                                "kernel %.200s failed: device memory has no room for its printf buffer",
                                run->info->name));
    }
    return false;
}

/* In an image, each kernel's strings start at its entry. */
static struct weft_binary strings_of(const struct weft_command *command) {
    const struct weft_kernel_run *run = command->kernel_run;
    if (!run->code->slots)
        return *run->code->binary;
    const struct weft_binary *all = command->job.call.image->binary;
    uint32_t start = MIN(run->info->entry, all->text_bytes);
    return (struct weft_binary){.text = all->text + start, .text_bytes = all->text_bytes - start};
}

static void print_records(struct weft_submission *submission) {
    const struct weft_kernel_run *run = submission->command->kernel_run;
    if (submission->job.outcome.fault)
        return;
    weft_status_erase();
    struct weft_binary strings = strings_of(submission->command);
    bool whole =
        weft_printf_render(&strings, run->output.records, submission->job.transfer.row_bytes, stdout);
    fflush(stdout);
    cl_context context = submission->command->event->context;
    if (run->output.claimed_bytes > WEFT_PRINTF_CAPACITY)
        weft_context_report(context, "kernel %.200s filled its printf buffer of %d bytes; the rest is lost",
                            run->info->name, WEFT_PRINTF_CAPACITY);
    else if (!whole && !submission->command->error)
        weft_context_report(context, "kernel %.200s damaged its printf buffer; the rest is lost",
                            run->info->name);
}

static void read_records(struct weft_submission *submission) {
    struct weft_printf *output = &submission->command->kernel_run->output;
    size_t bytes = MIN(output->claimed_bytes, WEFT_PRINTF_CAPACITY);
    if (submission->job.outcome.fault || !bytes)
        return;
    output->records = malloc(bytes);
    if (!output->records) {
        weft_command_fail(submission->command, WEFT_NO_MEMORY("the kernel's printf output"));
        return;
    }
    uint32_t address = output->address + WEFT_PRINTF_HEADER_BYTES;
    submit(submission->command, weft_job_linear(WEFT_JOB_READ, output->records, address, bytes),
           print_records);
}

void weft_printf_collect(struct weft_command *command) {
    struct weft_printf *output = &command->kernel_run->output;
    submit(
        command,
        weft_job_linear(WEFT_JOB_READ, &output->claimed_bytes, output->address, sizeof output->claimed_bytes),
        read_records);
}

/* Builds the accesses to a kernel's registers, and its restarting calls. */
#include "runtime/core/enqueue/registers.h"

#include "base/settings.h"
#include "runtime/core/enqueue/call.h"
#include "runtime/core/enqueue/instance.h"
#include "runtime/core/enqueue/launch.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/core/programs/loans.h"

#include <string.h>
#include <sys/param.h>

#define NANOSECONDS_IN_MILLISECOND 1e6

static cl_int enqueue(const struct weft_enqueue_args *args, const struct weft_instance *instance,
                      struct weft_register_access access, const void *written) {
    struct weft_command *command = weft_instance_command(args, instance, written ? access.words : 0, 0);
    if (command && !command->error) {
        access.image = instance->image;
        access.slot = instance->slot;
        if (written)
            access.values = memcpy(command->slot_work->words, written, access.words * sizeof(uint32_t));
        command->job = (struct weft_job){.kind = WEFT_JOB_ACCESS, .access = access};
        command->engines = weft_job_engines(&command->job);
    }
    return weft_enqueue(args, command);
}

/* One of `read` and `written` is NULL. */
static cl_int transfer(const struct weft_enqueue_args *args, cl_kernel kernel, size_t offset, size_t bytes,
                       void *read, const void *written) {
    struct weft_instance instance;
    WEFT_TRY(weft_instance_find(args->queue, kernel, &instance));
    uint32_t room = instance.kernel->control_bytes;
    WEFT_REFUSE_IF(!room, CL_INVALID_KERNEL, "kernel %.200s has no control port", instance.info->name);
    WEFT_REFUSE_IF(!read && !written, CL_INVALID_VALUE, "ptr is NULL");
    WEFT_REFUSE_IF(!bytes || (offset | bytes) % sizeof(uint32_t), CL_INVALID_VALUE,
                   "offset is 0x%zx and size is %zu, but they must cover whole registers of 4 bytes", offset,
                   bytes);
    WEFT_REFUSE_IF(offset > room || bytes > room - offset, CL_INVALID_VALUE,
                   "offset 0x%zx + size %zu is past 0x%x, where the registers of kernel %.200s end", offset,
                   bytes, room, instance.info->name);
    struct weft_register_access access = {.action = read ? WEFT_ACTION_READ : WEFT_ACTION_WRITE,
                                          .offset = (uint32_t)offset,
                                          .words = (uint32_t)(bytes / sizeof(uint32_t)),
                                          .values = read,
                                          .idle_cycles =
                                              weft_setting_number(WEFT_SETTING_SLOT_DEADLOCK_CYCLES)};
    return enqueue(args, &instance, access, written);
}

cl_int weft_enqueue_write_registers(const struct weft_enqueue_args *args, cl_kernel kernel, size_t offset,
                                    size_t bytes, const void *values) {
    return transfer(args, kernel, offset, bytes, NULL, values);
}

cl_int weft_enqueue_read_registers(const struct weft_enqueue_args *args, cl_kernel kernel, size_t offset,
                                   size_t bytes, void *values) {
    return transfer(args, kernel, offset, bytes, values, NULL);
}

cl_int weft_enqueue_interrupt_wait(const struct weft_enqueue_args *args, cl_kernel kernel,
                                   cl_ulong timeout_ns, cl_bool *raised) {
    struct weft_instance instance;
    WEFT_TRY(weft_instance_find(args->queue, kernel, &instance));
    WEFT_REFUSE_IF(!instance.kernel->has_interrupt, CL_INVALID_KERNEL,
                   "kernel %.200s has no output named interrupt or irq", instance.info->name);
    const struct weft_device_shape *shape = args->queue->device->hardware->shape;
    struct weft_register_access access = {
        .action = WEFT_ACTION_AWAIT, .max_cycles = weft_platform.max_cycles, .is_timed = timeout_ns};
    access.values = raised;
    if (timeout_ns)
        access.max_cycles =
            MAX((uint64_t)((double)timeout_ns / NANOSECONDS_IN_MILLISECOND * shape->clock_khz), 1);
    else if (shape->simulated)
        access.idle_cycles = weft_setting_number(WEFT_SETTING_SLOT_IDLE_CYCLES);
    return enqueue(args, &instance, access, NULL);
}

cl_int weft_enqueue_kernel_reset(const struct weft_enqueue_args *args, cl_kernel kernel) {
    struct weft_instance instance;
    WEFT_TRY(weft_instance_find(args->queue, kernel, &instance));
    weft_loan_close(args->queue->device->hardware, instance.image, instance.slot);
    return enqueue(args, &instance, (struct weft_register_access){.action = WEFT_ACTION_RESET}, NULL);
}

static cl_int find_restartable(cl_command_queue queue, cl_kernel kernel, struct weft_instance *instance) {
    WEFT_TRY(weft_instance_find(queue, kernel, instance));
    WEFT_REFUSE_IF(!weft_is_started(instance->kernel->protocol) || instance->kernel->is_pipeline,
                   CL_INVALID_KERNEL,
                   "kernel %.200s cannot restart itself; that takes Vitis's control block, with ap_ctrl_hs "
                   "or ap_ctrl_chain",
                   instance->info->name);
    return CL_SUCCESS;
}

/* Behind another restarting call it may have to wait for ever. */
static bool is_under_way(void *event) {
    const struct weft_command *command = ((cl_event)event)->command, *other = NULL;
    if (weft_event_ended(event))
        return true;
    TAILQ_FOREACH (other, &command->device->hardware->in_flight, flight_link)
        if (other != command && other->job.kind == WEFT_JOB_CALL && other->job.call.restarts &&
            (other->engines == command->engines || !TAILQ_EMPTY(&command->dependencies)))
            return true;
    return command->submission && weft_driver_has_sent(&command->submission->job) &&
           TAILQ_EMPTY(&command->dependencies);
}

cl_int weft_enqueue_restarting_call(const struct weft_enqueue_args *args, cl_kernel kernel,
                                    cl_uint iterations) {
    struct weft_instance instance;
    WEFT_TRY(find_restartable(args->queue, kernel, &instance));
    WEFT_REFUSE_IF(iterations > 1 && !instance.kernel->counts_restarts, CL_INVALID_VALUE,
                   "kernel %.200s has no counter of restarts (countedAutoRestart), so it can only restart "
                   "until it is stopped",
                   instance.info->name);
    struct weft_command *command = weft_launch_create(
        args, kernel, (struct weft_range){.dimensions = 1, .global = {1, 1, 1}, .local = {1, 1, 1}});
    if (!command || command->error)
        return weft_enqueue(args, command);
    weft_call_make_restarting(command, iterations);
    cl_event event = weft_hold(command->event);
    cl_int status = weft_enqueue(args, command);
    if (!status)
        weft_wait_if_possible(is_under_way, event);
    weft_drop(event);
    return status;
}

cl_int weft_enqueue_stop_restarting(const struct weft_enqueue_args *args, cl_kernel kernel) {
    struct weft_instance instance;
    const uint32_t zero = 0;
    WEFT_TRY(find_restartable(args->queue, kernel, &instance));
    size_t offset =
        instance.kernel->counts_restarts ? WEFT_KERNEL_RESTART_COUNTER : weft_control_offset(instance.kernel);
    return weft_enqueue_write_registers(args, kernel, offset, sizeof zero, &zero);
}

/* A command that was skipped for a fault is kept too, since it may be in another queue than the fault. */
#include "runtime/core/graph/unreported.h"

#include "base/supervisor.h"

/* A user event's error is the program's own doing. */
static bool is_unreported(cl_event fault) {
    return fault->queue && !fault->reported;
}

void weft_unreported_add(const struct weft_command *command) {
    cl_event event = command->event;
    cl_command_queue queue = event->queue;
    /* A program that aborts a call knows of its failure beforehand. */
    if (!event->cause && !event->reported)
        weft_supervisor_count_fault();
    if (!queue->object.references || !is_unreported(weft_event_fault(event)))
        return;
    weft_hold(event);
    event->failed_list = &queue->failed;
    TAILQ_INSERT_TAIL(&queue->failed, event, failed_link);
}

/* In a queue that keeps no order, a program that has kept an event will ask that one about its command. */
static bool speaks_for(cl_event awaited, cl_event failed) {
    return failed->sequence <= awaited->sequence &&
           (weft_queue_is_in_order(awaited->queue) || !failed->object.references);
}

/* Bindings wait for such an event in a destructor, to keep the host memory alive, and drop the error. */
static bool uses_host_memory(cl_event event) {
    return event->type == CL_COMMAND_READ_BUFFER || event->type == CL_COMMAND_READ_BUFFER_RECT ||
           event->type == CL_COMMAND_WRITE_BUFFER || event->type == CL_COMMAND_WRITE_BUFFER_RECT;
}

static cl_int take(cl_command_queue queue, cl_event awaited, cl_int error) {
    unsigned strays = weft_driver_stray_faults(queue->device->hardware->driver);
    if (!error && strays != queue->stray_faults)
        error = WEFT_REFUSAL(CL_OUT_OF_RESOURCES,
                             "the device has had a fault that belongs to no command, as said above");
    queue->stray_faults = strays;
    for (cl_event next = TAILQ_FIRST(&queue->failed); next;) {
        cl_event event = next;
        next = TAILQ_NEXT(event, failed_link);
        if (awaited && (event->reported_by_transfer || !speaks_for(awaited, event)))
            continue;
        if (!error && is_unreported(weft_event_fault(event)))
            error =
                WEFT_REFUSAL(weft_event_fault(event)->status,
                             "an earlier failure has not been reported yet: %s", weft_event_failure(event));
        if (awaited && uses_host_memory(awaited))
            event->reported_by_transfer = true;
        else
            weft_event_forget_failure(event);
    }
    return error;
}

cl_int weft_unreported_take(cl_command_queue queue) {
    return take(queue, NULL, CL_SUCCESS);
}

cl_int weft_unreported_take_before(cl_event event, cl_int status) {
    return event->queue ? take(event->queue, event, status) : status;
}

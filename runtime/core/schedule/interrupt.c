/* Fails the events that a Ctrl-C has found open, and that stay so. */
#include "runtime/core/schedule/interrupt.h"

#include "base/clock.h"
#include "base/supervisor.h"
#include "runtime/core/graph/graph.h"

#define GRACE_SECONDS 0.5
#define CAUSE "it was interrupted by Ctrl-C"

/* Such events are the first of the open ones. */
static bool is_interrupted(cl_event event) {
    return event && weft_supervisor_interrupted(event->interrupts);
}

/* Only a reset stops a kernel, and that fails every job of its device. */
static void fail_commands(void) {
    uint32_t busy = 0;
    for (cl_event event = TAILQ_FIRST(&weft_graph_open_events); is_interrupted(event);
         event = TAILQ_NEXT(event, open_link)) {
        struct weft_command *command = event->command;
        if (command && command->submission_count)
            busy |= weft_location_of(command->device->hardware);
        if (command && !command->started) {
            weft_command_fail(command, WEFT_REFUSAL(CL_DEVICE_NOT_AVAILABLE, "a command failed: " CAUSE));
            weft_graph_touch(command);
        }
    }
    for (; busy; busy &= busy - 1)
        weft_driver_abort(weft_platform.devices[__builtin_ctz(busy)]->hardware->driver, CAUSE);
}

static void fail_user_events(void) {
    for (cl_event next = TAILQ_FIRST(&weft_graph_open_events); is_interrupted(next);) {
        cl_event event = next;
        next = TAILQ_NEXT(event, open_link);
        if (event->type == CL_COMMAND_USER) {
            cl_int status =
                weft_context_refuse(event->context, CL_DEVICE_NOT_AVAILABLE, "a user event failed: " CAUSE);
            weft_graph_end_event(event, weft_event_keep_failure(event, status));
        }
    }
}

void weft_interrupt_check(bool stalled) {
    static double deadline;              /* 0 until a thread has waited while some were interrupted */
    static unsigned deadline_interrupts; /* of the events that it is for */
    cl_event oldest = TAILQ_FIRST(&weft_graph_open_events);
    if (!is_interrupted(oldest))
        return;
    if (!deadline || oldest->interrupts != deadline_interrupts) {
        deadline = weft_host_seconds() + GRACE_SECONDS;
        deadline_interrupts = oldest->interrupts;
    }
    if (weft_host_seconds() < deadline)
        return;
    deadline = 0;
    fail_commands();
    if (stalled)
        fail_user_events();
}

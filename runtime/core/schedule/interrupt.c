/* Marks the events that a Ctrl-C has found open, and fails those that stay so. */
#include "runtime/core/schedule/interrupt.h"

#include "base/clock.h"
#include "base/supervisor.h"
#include "runtime/core/graph/graph.h"

#define GRACE_SECONDS 0.5
#define CAUSE "it was interrupted by Ctrl-C"

TAILQ_HEAD(event_list, _cl_event);

static struct event_list recent = TAILQ_HEAD_INITIALIZER(recent);
static struct event_list interrupted = TAILQ_HEAD_INITIALIZER(interrupted);
static double deadline; /* 0 until a thread has waited while some were interrupted */

static void notice(void) {
    static unsigned seen;
    if (!weft_supervisor_interrupted(seen))
        return;
    seen = weft_supervisor_interrupts();
    cl_event event = NULL;
    TAILQ_FOREACH (event, &recent, open_link)
        event->interrupted = true;
    TAILQ_CONCAT(&interrupted, &recent, open_link);
}

void weft_interrupt_watch(cl_event event) {
    notice();
    TAILQ_INSERT_TAIL(&recent, event, open_link);
}

void weft_interrupt_unwatch(cl_event event) {
    TAILQ_REMOVE(event->interrupted ? &interrupted : &recent, event, open_link);
    if (TAILQ_EMPTY(&interrupted))
        deadline = 0;
}

/* Only a reset stops a kernel, and that fails every job of its device. */
static void fail_commands(void) {
    uint32_t busy = 0;
    cl_event event = NULL;
    TAILQ_FOREACH (event, &interrupted, open_link) {
        struct weft_command *command = event->command;
        if (command && command->steps)
            busy |= weft_holder(command->device->hardware);
        if (command && !command->started) {
            weft_command_fail(command, CL_DEVICE_NOT_AVAILABLE);
            weft_graph_touch(command);
        }
    }
    for (; busy; busy &= busy - 1)
        weft_driver_abort(weft_platform.devices[__builtin_ctz(busy)]->hardware->driver, CAUSE);
}

static void fail_user_events(void) {
    for (cl_event next = TAILQ_FIRST(&interrupted); next;) {
        cl_event event = next;
        next = TAILQ_NEXT(event, open_link);
        if (event->type == CL_COMMAND_USER) {
            weft_context_report(event->context, "a user event failed: " CAUSE);
            weft_graph_end_event(event, CL_DEVICE_NOT_AVAILABLE);
        }
    }
}

void weft_interrupt_check(bool stalled) {
    notice();
    if (TAILQ_EMPTY(&interrupted))
        return;
    if (!deadline)
        deadline = weft_host_seconds() + GRACE_SECONDS;
    if (weft_host_seconds() < deadline)
        return;
    deadline = 0;
    fail_commands();
    if (stalled)
        fail_user_events();
}

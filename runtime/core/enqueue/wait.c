/* Waits for events and polls them, and gives the error that such a call returns. */
#include "runtime/core/enqueue/wait.h"

#include "runtime/core/graph/graph.h"
#include "runtime/core/graph/unreported.h"

struct event_list {
    const cl_event *events;
    cl_uint count;
};

/* Shortens the list as it goes, so that a long one is not read again after each job. */
static bool all_ended(void *argument) {
    struct event_list *list = argument;
    while (list->count && weft_event_ended(list->events[list->count - 1]))
        list->count--;
    return !list->count;
}

void weft_wait(weft_goal reached, void *argument) {
    weft_run_until(reached, argument);
    weft_callbacks_settle();
}

bool weft_wait_if_possible(weft_goal reached, void *argument) {
    bool possible = weft_run_towards(reached, argument);
    weft_callbacks_settle();
    return possible;
}

cl_int weft_wait_for_events(const cl_event *events, cl_uint count) {
    for (cl_uint i = 0; i < count; i++) {
        weft_hold(events[i]);
        if (events[i]->command)
            weft_queue_await(events[i]->queue, events[i]->command->sequence);
    }
    weft_wait(all_ended, &(struct event_list){events, count});
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        weft_event_mark_reported(events[i]);
        if (!status && events[i]->status < 0)
            status =
                WEFT_REFUSAL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_list[%u] %s: %s", i,
                             events[i]->cause ? "was skipped for an earlier failure" : "ended with an error",
                             weft_event_failure(events[i]));
    }
    for (cl_uint i = 0; i < count; i++) {
        status = weft_unreported_take_before(events[i], status);
        weft_drop(events[i]);
    }
    return status;
}

cl_int weft_poll(cl_event event) {
    cl_int status = event->status;
    if (status == CL_QUEUED) {
        weft_graph_flush();
    } else if (!weft_event_ended(event)) {
        weft_hold(event);
        weft_run_poll(event);
        status = event->status;
        if (weft_event_ended(event))
            weft_callbacks_settle();
        weft_drop(event);
    }
    return status;
}

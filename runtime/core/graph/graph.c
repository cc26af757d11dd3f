/* Edges, and what happens when an event ends. */
#include "runtime/core/graph/graph.h"

#include "runtime/core/enqueue/queue.h"
#include "runtime/core/graph/unreported.h"
#include "runtime/core/schedule/interrupt.h"
#include "runtime/observe/observe.h"

#include <sys/param.h>

struct weft_command_list weft_graph_queued = TAILQ_HEAD_INITIALIZER(weft_graph_queued);
struct weft_command_list weft_graph_changed = TAILQ_HEAD_INITIALIZER(weft_graph_changed);
static uint64_t added, ended;

/* The device may have skipped the command already, without saying for whose sake. */
static void skip(struct weft_command *command, cl_event failed) {
    weft_command_fail(command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    if (command->error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && !command->event->cause)
        command->event->cause = weft_hold(failed->cause ? failed->cause : failed);
}

void weft_graph_link(struct weft_command *command, struct weft_edge *edge, cl_event event,
                     bool needs_success) {
    if (weft_event_ended(event)) {
        if (needs_success && event->status < 0)
            skip(command, event);
        return;
    }
    *edge = (struct weft_edge){.event = event, .command = command, .needs_success = needs_success};
    TAILQ_INSERT_TAIL(&event->dependants, edge, event_link);
    TAILQ_INSERT_TAIL(&command->dependencies, edge, command_link);
}

void weft_graph_add(struct weft_command *command) {
    command->sequence = command->event->sequence = ++added;
    command->event->stamps.queued = weft_driver_now(command->device->hardware->driver);
    weft_command_move(command, &weft_graph_queued);
    weft_interrupt_watch(command->event);
}

size_t weft_graph_size(void) {
    return added - ended;
}

uint64_t weft_graph_sequence(void) {
    return added;
}

void weft_graph_flush(void) {
    while (!TAILQ_EMPTY(&weft_graph_queued)) {
        struct weft_command *command = TAILQ_FIRST(&weft_graph_queued);
        weft_command_move(command, &command->device->hardware->flushed);
        weft_event_advance(command->event, CL_SUBMITTED);
    }
}

/* A command that is on a list keeps its place there, and is looked at when its turn comes. */
void weft_graph_touch(struct weft_command *command) {
    if (!command->list)
        weft_command_move(command, &weft_graph_changed);
}

void weft_graph_touch_dependants(cl_event event) {
    struct weft_edge *edge = NULL;
    TAILQ_FOREACH (edge, &event->dependants, event_link)
        weft_graph_touch(edge->command);
}

/* A marker that started while its dependencies were still on the device takes their stamps. The present time
   would be too late, as the device may already be running what follows the marker. */
static void inherit_stamps(struct weft_command *command, const struct weft_stamps *earlier) {
    struct weft_stamps *stamps = &command->event->stamps;
    if (!command->started || command->engines)
        return;
    stamps->submit = MAX(stamps->submit, earlier->submit);
    stamps->start = stamps->end = MAX(stamps->end, earlier->end);
}

void weft_graph_end_event(cl_event event, cl_int status) {
    weft_interrupt_unwatch(event);
    weft_event_advance(event, status);
    weft_graph_touch_dependants(event);
    struct weft_edge *edge = NULL;
    TAILQ_FOREACH (edge, &event->dependants, event_link) {
        TAILQ_REMOVE(&edge->command->dependencies, edge, command_link);
        inherit_stamps(edge->command, &event->stamps);
        if (status < 0 && edge->needs_success)
            skip(edge->command, event);
    }
    TAILQ_INIT(&event->dependants);
}

void weft_graph_end_command(struct weft_command *command) {
    cl_event event = command->event;
    /* On a card, QUEUED is an estimate from the host's clock. */
    event->stamps.queued = MIN(event->stamps.queued, event->stamps.submit);
    weft_observe_end(command);
    weft_queue_remove(event->queue, command);
    if (command->error)
        weft_unreported_add(command);
    ended++;
    weft_graph_end_event(event, command->error);
    weft_command_free(command);
}

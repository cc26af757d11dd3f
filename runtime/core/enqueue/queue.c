/* Makes queues, and appends each command behind those that the queue's order puts before it. */
#include "runtime/core/enqueue/queue.h"

#include "runtime/core/enqueue/released.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/core/graph/graph.h"
#include "runtime/core/graph/unreported.h"
#include "runtime/core/schedule/run.h"

#include <stdlib.h>

/* Past this many commands, an enqueue runs the device until half are left, which keeps memory flat. */
enum {
    BACKLOG = 1024
};

static void drain(cl_command_queue queue) {
    weft_queue_await(queue, weft_graph_sequence());
    weft_wait(weft_goal_milestone, &(struct weft_milestone){queue, weft_graph_sequence()});
}

cl_int weft_queue_finish(cl_command_queue queue) {
    weft_hold(queue);
    drain(queue);
    cl_int status = weft_unreported_take(queue);
    weft_drop(queue);
    return status;
}

void weft_queue_change_properties(cl_command_queue queue, cl_command_queue_properties bits, bool enable) {
    weft_hold(queue);
    if (bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        drain(queue);
    weft_queue_set_properties(queue, enable ? queue->properties | bits : queue->properties & ~bits);
    weft_drop(queue);
}

static void abandon(void *object) {
    cl_command_queue queue = object;
    weft_queue_await(queue, weft_graph_sequence());
    if (!weft_released_wait(queue))
        weft_queue_withdraw(queue);
    weft_unreported_take(queue);
}

static void destroy(void *object) {
    cl_command_queue queue = object;
    weft_drop(queue->device);
    weft_drop(queue->context);
}

static const struct weft_class queue_class = {
    .kind = WEFT_QUEUE, .bytes = sizeof(struct _cl_command_queue), .abandon = abandon, .destroy = destroy};

cl_command_queue weft_queue_create(cl_context context, cl_device_id device,
                                   cl_command_queue_properties properties) {
    cl_command_queue queue = weft_object_create(&queue_class);
    if (!queue)
        return NULL;
    queue->context = weft_hold(context);
    queue->device = weft_hold(device);
    TAILQ_INIT(&queue->commands);
    TAILQ_INIT(&queue->failed);
    queue->stray_faults = weft_driver_stray_faults(device->hardware->driver);
    weft_queue_set_properties(queue, properties);
    return queue;
}

struct weft_command *weft_queue_create_command(const struct weft_enqueue_args *args, size_t most_accesses) {
    weft_released_catch_up();
    return weft_command_create(args->queue->context, args->queue->device, args->type, most_accesses);
}

/* Steps through the commands that the queue's order puts before `command`, starting from NULL. */
static struct weft_command *predecessor(cl_command_queue queue, const struct weft_command *command,
                                        struct weft_command *last) {
    if (!command->follows_all)
        return last ? NULL : queue->barrier;
    if (!last)
        return TAILQ_LAST(&queue->commands, weft_command_list);
    return last->follows_all ? NULL : TAILQ_PREV(last, weft_command_list, queue_link);
}

static bool link_dependencies(const struct weft_enqueue_args *args, struct weft_command *command) {
    cl_command_queue queue = args->queue;
    size_t count = args->wait_count;
    for (struct weft_command *earlier = NULL; (earlier = predecessor(queue, command, earlier));)
        count++;
    if (!count)
        return true;
    struct weft_edge *edge = command->edges = calloc(count, sizeof *edge);
    if (!edge)
        return false;
    for (cl_uint i = 0; i < args->wait_count; i++)
        weft_graph_link(command, edge++, args->waits[i], true);
    for (struct weft_command *earlier = NULL; (earlier = predecessor(queue, command, earlier));)
        weft_graph_link(command, edge++, earlier->event, false);
    return true;
}

static cl_int append(const struct weft_enqueue_args *args, struct weft_command *command) {
    cl_command_queue queue = args->queue;
    bool synchronises = args->type == CL_COMMAND_MARKER || args->type == CL_COMMAND_BARRIER;
    command->follows_all = weft_queue_is_in_order(queue) || (synchronises && !args->wait_count);
    if ((weft_observer && !weft_observer->enqueued(command, args->waits, args->wait_count)) ||
        !link_dependencies(args, command))
        return WEFT_NO_MEMORY("the command's dependencies");
    command->event->queue = weft_hold(queue);
    command->event->profiled = queue->properties & CL_QUEUE_PROFILING_ENABLE;
    TAILQ_INSERT_TAIL(&queue->commands, command, queue_link);
    if (args->type == CL_COMMAND_BARRIER)
        queue->barrier = command;
    weft_graph_add(command);
    return CL_SUCCESS;
}

static bool backlog_is_short(void *unused) {
    (void)unused;
    return weft_graph_size() <= BACKLOG / 2;
}

cl_int weft_enqueue(const struct weft_enqueue_args *args, struct weft_command *command) {
    if (!command)
        return WEFT_NO_MEMORY("a command");
    cl_int status = command->error ? WEFT_REFUSAL(command->error, "%s", weft_event_failure(command->event))
                                   : append(args, command);
    if (status) {
        weft_command_free(command);
        weft_callbacks_settle();
        return status;
    }
    cl_event event = weft_hold(command->event);
    if (args->blocking) {
        cl_int earlier = weft_wait_for_events(&event, 1), unreported = weft_unreported_take(args->queue);
        /* PyOpenCL takes CL_OUT_OF_RESOURCES for a shortage, and repeats the call in silence. */
        if (event->status)
            status = WEFT_REFUSAL(event->status, "%s%s",
                                  event->cause ? "the command was skipped for an earlier failure: " : "",
                                  weft_event_failure(event));
        else if (earlier || unreported)
            status =
                WEFT_REFUSAL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "%s", weft_last_refusal.sentence);
    } else if (weft_graph_size() > BACKLOG) {
        weft_queue_await(args->queue, weft_graph_sequence() - BACKLOG / 2);
        weft_run_towards(backlog_is_short, NULL);
    }
    if (args->event && !status) {
        weft_retain(event, WEFT_EVENT);
        *args->event = event;
    }
    weft_drop(event);
    return status;
}

cl_int weft_enqueue_nothing(const struct weft_enqueue_args *args) {
    return weft_enqueue(args, weft_queue_create_command(args, 0));
}

/* Waits, and the write-back of host arrays that WEFT_SYNC_HOST_PTR asks for. */
#include "runtime/core/wait.h"

#include "runtime/core/graph.h"
#include "runtime/core/queue.h"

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

/* Comes before the wait, to hold on to buffers that the program has released. */
static struct weft_command *plan_write_back(cl_context context) {
    if (!weft_platform.sync_host_pointers || LIST_EMPTY(&context->host_buffers))
        return NULL;
    size_t count = 0;
    cl_mem buffer = NULL;
    LIST_FOREACH (buffer, &context->host_buffers, host_link)
        count++;
    struct weft_command *command =
        weft_command_create(context, context->devices[0], CL_COMMAND_MIGRATE_MEM_OBJECTS, count);
    if (!command) {
        weft_context_report(context, "out of memory: CL_MEM_USE_HOST_PTR buffers were not written back");
        return NULL;
    }
    LIST_FOREACH (buffer, &context->host_buffers, host_link)
        weft_command_access_buffer(command, buffer, (struct weft_span){0, buffer->bytes},
                                   WEFT_ACCESS_TO_HOST);
    return command;
}

/* A program that reads its arrays unmapped may write them too, so idle ones are uploaded again when used. */
static void distrust_devices(cl_context context) {
    cl_mem buffer = NULL;
    LIST_FOREACH (buffer, &context->host_buffers, host_link) {
        struct weft_storage *storage = buffer->storage;
        struct weft_extent missing;
        if (!storage->users && !weft_extents_missing(&storage->extents, (struct weft_span){0, storage->bytes},
                                                     WEFT_HOST_HOLDER, &missing))
            weft_storage_yield_to_host(storage);
    }
}

static void conclude(struct weft_command *write_back) {
    if (write_back) {
        cl_event event = weft_hold(write_back->event);
        weft_graph_add(write_back);
        weft_run_until(all_ended, &(struct event_list){&event, 1});
        distrust_devices(event->context);
        weft_drop(event);
    }
    weft_callbacks_settle();
}

void weft_wait(cl_context context, weft_goal reached, void *argument) {
    struct weft_command *write_back = plan_write_back(context);
    weft_run_until(reached, argument);
    conclude(write_back);
}

void weft_wait_if_possible(cl_context context, weft_goal reached, void *argument) {
    struct weft_command *write_back = plan_write_back(context);
    weft_run_towards(reached, argument);
    conclude(write_back);
}

bool weft_wait_for_events(const cl_event *events, cl_uint count) {
    for (cl_uint i = 0; i < count; i++) {
        weft_hold(events[i]);
        if (events[i]->command)
            weft_queue_await(events[i]->queue, events[i]->command->sequence);
    }
    weft_wait(events[0]->context, all_ended, &(struct event_list){events, count});
    bool succeeded = true;
    for (cl_uint i = 0; i < count; i++) {
        succeeded &= events[i]->status == CL_COMPLETE;
        weft_drop(events[i]);
    }
    return succeeded;
}

cl_int weft_poll(cl_event event) {
    cl_int status = event->status;
    if (status == CL_QUEUED) {
        weft_graph_flush();
    } else if (!weft_event_ended(event)) {
        weft_hold(event);
        struct weft_command *write_back = plan_write_back(event->context);
        weft_run_poll(event);
        status = event->status;
        if (weft_event_ended(event))
            conclude(write_back);
        else if (write_back)
            weft_command_free(write_back);
        weft_drop(event);
    }
    return status;
}

/* The write-back is a migration to the host that belongs to no queue. */
#include "runtime/core/write_back.h"

#include "runtime/core/graph.h"
#include "runtime/core/run.h"

struct weft_command *weft_write_back_plan(cl_context context) {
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

void weft_write_back_run(struct weft_command *write_back) {
    cl_event event = weft_hold(write_back->event);
    weft_graph_add(write_back);
    weft_run_until(weft_goal_event_ended, event);
    distrust_devices(event->context);
    weft_drop(event);
}

/* Builds and frees commands. */
#include "runtime/core/graph/command.h"

#include "runtime/core/enqueue/launch.h"
#include "runtime/core/schedule/copies.h"
#include "runtime/core/schedule/run.h"
#include "runtime/observe/observe.h"

#include <stdlib.h>

struct weft_command *weft_command_create(cl_context context, cl_device_id device, cl_command_type type,
                                         size_t most_accesses) {
    struct weft_command *command = calloc(1, sizeof *command + most_accesses * sizeof *command->accesses);
    cl_event event = command ? weft_event_create(context, type) : NULL;
    if (!event) {
        free(command);
        return NULL;
    }
    command->event = weft_hold(event);
    weft_discard(event);
    event->command = command;
    command->device = weft_hold(device);
    TAILQ_INIT(&command->dependencies);
    return command;
}

void weft_command_free(struct weft_command *command) {
    weft_observe_free(command);
    weft_kernel_run_free(command);
    for (size_t i = 0; i < command->access_count; i++) {
        struct weft_storage *storage = command->accesses[i].storage;
        storage->users--;
        if (command->accesses[i].buffer)
            command->accesses[i].buffer->users--;
        if (storage->mover == command)
            storage->mover = NULL;
        weft_storage_trim(storage);
        weft_drop(command->accesses[i].owner);
    }
    command->event->command = NULL;
    weft_drop(command->event);
    weft_drop(command->device);
    free(command->edges);
    free(command);
}

void weft_command_fail(struct weft_command *command, cl_int error) {
    if (!command->error)
        command->error = error;
}

struct reservation {
    struct weft_storage *storage;
    const struct weft_hardware *hardware;
};

static bool reserved(void *argument) {
    struct reservation *wanted = argument;
    return weft_storage_reserve_device(wanted->storage, wanted->hardware);
}

uint32_t weft_command_access(struct weft_command *command, struct weft_access access) {
    weft_hold(access.owner);
    access.storage->users++;
    command->accesses[command->access_count++] = access;
    if (access.mode == WEFT_ACCESS_TO_HOST || command->error)
        return 0;
    struct reservation wanted = {access.storage, command->device->hardware};
    if (!reserved(&wanted) && !weft_run_towards(reserved, &wanted)) {
        weft_context_report(command->event->context,
                            "device memory has no room for %zu more bytes; release some buffers",
                            access.storage->bytes);
        weft_command_fail(command, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    }
    return access.storage->copies[wanted.hardware->index].block.address + (uint32_t)access.span.start;
}

/* The storage keeps its pins while any part is busy, but an idle part must show what the program writes. */
static void unpin_if_idle(struct weft_command *command, cl_mem buffer) {
    if (buffer->storage->array && buffer->parent && !buffer->parent->users && !buffer->users)
        weft_copies_record(command, buffer->storage,
                           (struct weft_span){buffer->offset, buffer->offset + buffer->bytes}, ~WEFT_PINNED,
                           0);
}

uint32_t weft_command_access_buffer(struct weft_command *command, cl_mem buffer, struct weft_span span,
                                    enum weft_access_mode mode) {
    struct weft_span in_storage = {buffer->offset + span.start, buffer->offset + span.end};
    unpin_if_idle(command, buffer);
    buffer->users++;
    return weft_command_access(
        command, (struct weft_access){buffer, buffer->storage, in_storage, mode, .buffer = buffer});
}

void weft_command_move(struct weft_command *command, struct weft_command_list *list) {
    if (command->list)
        TAILQ_REMOVE(command->list, command, link);
    command->list = list;
    if (list)
        TAILQ_INSERT_TAIL(list, command, link);
}

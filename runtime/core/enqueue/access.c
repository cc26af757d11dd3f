/* Reserves device memory for each access of a command that is being built. */
#include "runtime/core/enqueue/access.h"

#include "runtime/core/schedule/copies.h"
#include "runtime/core/schedule/run.h"

#include <assert.h>

struct reservation {
    struct weft_storage *storage;
    const struct weft_hardware *hardware;
};

static bool reserved(void *argument) {
    struct reservation *wanted = argument;
    return weft_storage_reserve_device(wanted->storage, wanted->hardware);
}

uint32_t weft_command_access(struct weft_command *command, struct weft_access access) {
    assert(command->access_count < command->most_accesses && access.span.end <= access.storage->bytes);
    weft_hold(access.owner);
    access.storage->users++;
    command->accesses[command->access_count++] = access;
    if (access.mode == WEFT_ACCESS_TO_HOST || command->error)
        return 0;
    struct reservation wanted = {access.storage, command->device->hardware};
    if (!reserved(&wanted) && !weft_run_towards(reserved, &wanted))
        weft_command_fail(
            command, weft_context_refuse(command->event->context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                                         "device memory has no room for %zu more bytes; release some buffers",
                                         access.storage->bytes));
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

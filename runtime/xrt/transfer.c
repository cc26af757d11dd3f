/* Syncs, reads, writes and copies buffer objects. */
#include "runtime/xrt/transfer.h"

#include "runtime/core/enqueue/access.h"
#include "runtime/core/enqueue/transfer.h"
#include "runtime/xrt/bo.h"

#include <string.h>

static struct weft_span in_storage(const struct weft_xrt_bo *bo, size_t bytes, size_t offset) {
    return (struct weft_span){bo->buffer->offset + offset, bo->buffer->offset + offset + bytes};
}

void weft_xrt_bo_note_run(struct weft_xrt_bo *bo, cl_event run) {
    struct weft_xrt_bo *whole = weft_xrt_whole_of(bo);
    struct weft_span span = in_storage(bo, bo->buffer->bytes, 0);
    if (whole->run && whole->run->status < 0 && !weft_spans_overlap(span, whole->run_span))
        return;
    WEFT_XRT_REPLACE(&whole->run, run);
    whole->run_span = span;
}

/* Refuses once, so that a host which wants those bytes can ask again. New bytes settle the matter too. */
static cl_int check_last_run(struct weft_xrt_bo *bo, size_t bytes, size_t offset, bool fetches) {
    struct weft_xrt_bo *whole = weft_xrt_whole_of(bo);
    if (!whole->run || whole->run->status >= 0 ||
        !weft_spans_overlap(in_storage(bo, bytes, offset), whole->run_span))
        return CL_SUCCESS;
    cl_int status = CL_SUCCESS;
    if (fetches) {
        status = WEFT_REFUSAL(CL_OUT_OF_RESOURCES, "the buffer's last run failed: %s",
                              weft_event_failure(whole->run));
        weft_event_mark_reported(whole->run);
    }
    WEFT_XRT_REPLACE(&whole->run, NULL);
    return status;
}

static struct weft_box box_of(cl_mem buffer, void *host, size_t bytes, size_t offset) {
    return (struct weft_box){buffer, host, {offset, offset + bytes}, bytes, bytes};
}

/* Waits, unless it is to store the event. */
static cl_int move(struct weft_xrt_bo *bo, struct weft_box source, struct weft_box target, cl_event *later) {
    cl_event event = NULL;
    struct weft_enqueue_args args = {.queue = bo->device->queue,
                                     .type = !source.buffer   ? CL_COMMAND_WRITE_BUFFER
                                             : !target.buffer ? CL_COMMAND_READ_BUFFER
                                                              : CL_COMMAND_COPY_BUFFER,
                                     .wait_count = bo->transfer && !weft_event_ended(bo->transfer),
                                     .waits = &bo->transfer,
                                     .event = &event};
    cl_int status = weft_enqueue_transfer(&args, &source, &target, (size_t[]){source.row_pitch, 1, 1});
    if (status || !later)
        return weft_xrt_complete(status, &event);
    WEFT_XRT_REPLACE(&bo->transfer, event);
    *later = event;
    return CL_SUCCESS;
}

static cl_int exchange(struct weft_xrt_bo *bo, void *host, size_t bytes, size_t offset, bool fetches,
                       cl_event *later) {
    WEFT_TRY(check_last_run(bo, bytes, offset, fetches));
    struct weft_box here = box_of(NULL, host, bytes, 0), there = box_of(bo->buffer, NULL, bytes, offset);
    return fetches ? move(bo, there, here, later) : move(bo, here, there, later);
}

/* The core takes in the host's changes before any command but a migration, which would send all the bytes and
   so undo what the kernel has written meanwhile. */
cl_int weft_xrt_bo_refresh(struct weft_xrt_bo *bo, bool fetches) {
    cl_event event = NULL;
    struct weft_enqueue_args args = {bo->device->queue,
                                     fetches ? CL_COMMAND_MIGRATE_MEM_OBJECTS : CL_COMMAND_UNMAP_MEM_OBJECT,
                                     .event = &event};
    struct weft_command *command = weft_queue_create_command(&args, 1);
    if (command)
        weft_command_access_buffer(command, bo->buffer, (struct weft_span){0, bo->buffer->bytes},
                                   fetches ? WEFT_ACCESS_TO_HOST : WEFT_ACCESS_READ);
    return weft_xrt_complete(weft_enqueue(&args, command), &event);
}

static cl_int sync_bo(struct weft_xrt_bo *bo, enum xclBOSyncDirection direction, size_t bytes, size_t offset,
                      cl_event *later) {
    WEFT_TRY(weft_xrt_bo_check_range(bo, bytes, offset));
    WEFT_REFUSE_IF(direction > XCL_BO_SYNC_BO_FROM_DEVICE, CL_INVALID_OPERATION,
                   "Weft has no AI Engines, so the direction must be to or from the device");
    WEFT_TRY(weft_xrt_bo_reserve_host(bo));
    bool fetches = direction == XCL_BO_SYNC_BO_FROM_DEVICE;
    if (later)
        *later = NULL;
    if (weft_xrt_bo_is_one_memory(bo))
        return check_last_run(bo, bytes, offset, fetches);
    return exchange(bo, bo->host + offset, bytes, offset, fetches, later);
}

int weft_xrt_bo_sync(void *bo, enum xclBOSyncDirection direction, size_t bytes, size_t offset,
                     void **transfer) {
    WEFT_XRT_RETURN(sync_bo(bo, direction, bytes, offset, (cl_event *)transfer));
}

static cl_int await_transfer(cl_event transfer) {
    WEFT_XRT_REQUIRE(transfer, WEFT_EVENT, "transfer");
    return weft_xrt_finish(transfer);
}

int weft_xrt_transfer_wait(void *transfer) {
    WEFT_XRT_RETURN(transfer ? await_transfer(transfer) : CL_SUCCESS);
}

/* These touch the host's copy, if there is one. */
static cl_int access_bytes(struct weft_xrt_bo *bo, void *data, size_t bytes, size_t offset, bool reads) {
    WEFT_TRY(weft_xrt_bo_check_range(bo, bytes, offset));
    WEFT_REFUSE_IF(!data && bytes, CL_INVALID_VALUE, "the pointer is null");
    if (!bytes)
        return CL_SUCCESS;
    if (bo->flags & XRT_BO_FLAGS_DEV_ONLY)
        return exchange(bo, data, bytes, offset, reads, NULL);
    WEFT_TRY(weft_xrt_bo_reserve_host(bo));
    memmove(reads ? data : bo->host + offset, reads ? bo->host + offset : data, bytes);
    return CL_SUCCESS;
}

int weft_xrt_bo_write(void *bo, const void *from, size_t bytes, size_t offset) {
    WEFT_XRT_RETURN(access_bytes(bo, (void *)from, bytes, offset, false));
}

int weft_xrt_bo_read(void *bo, void *to, size_t bytes, size_t offset) {
    WEFT_XRT_RETURN(access_bytes(bo, to, bytes, offset, true));
}

static cl_int copy(struct weft_xrt_bo *target, struct weft_xrt_bo *source, size_t bytes, size_t target_offset,
                   size_t source_offset) {
    WEFT_TRY(weft_xrt_bo_check_range(target, bytes, target_offset));
    WEFT_TRY(weft_xrt_bo_check_range(source, bytes, source_offset));
    WEFT_REFUSE_IF(source->buffer->storage == target->buffer->storage &&
                       weft_spans_overlap(in_storage(source, bytes, source_offset),
                                          in_storage(target, bytes, target_offset)),
                   CL_INVALID_VALUE, "the source overlaps the destination");
    WEFT_TRY(check_last_run(source, bytes, source_offset, true));
    WEFT_TRY(check_last_run(target, bytes, target_offset, false));
    source->buffer->storage->shared |= source->device != target->device;
    return move(target, box_of(source->buffer, NULL, bytes, source_offset),
                box_of(target->buffer, NULL, bytes, target_offset), NULL);
}

int weft_xrt_bo_copy(void *target, void *source, size_t bytes, size_t target_offset, size_t source_offset) {
    WEFT_XRT_RETURN(copy(target, source, bytes, target_offset, source_offset));
}

/* Reads, writes, copies, fills, maps and migrations. */
#include "runtime/opencl/api.h"

#include "runtime/core/enqueue/transfer.h"

enum {
    NO_HOST_READS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    NO_HOST_WRITES = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
};

/* One end of a transfer, as the program gave it. */
struct end {
    bool on_host;
    cl_mem buffer;
    const void *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static struct end in_buffer(cl_mem buffer, const size_t *origin, size_t row_pitch, size_t slice_pitch) {
    return (struct end){false, buffer, NULL, origin, row_pitch, slice_pitch};
}

static struct end on_host(const void *host, const size_t *origin, size_t row_pitch, size_t slice_pitch) {
    return (struct end){true, NULL, host, origin, row_pitch, slice_pitch};
}

/* Adds the offset of byte x in row y of slice z. Returns false on overflow. */
static bool add_offset(size_t *sum, const struct weft_box *box, size_t x, size_t y, size_t z) {
    return !__builtin_mul_overflow(y, box->row_pitch, &y) &&
           !__builtin_mul_overflow(z, box->slice_pitch, &z) && !__builtin_add_overflow(*sum, x, sum) &&
           !__builtin_add_overflow(*sum, y, sum) && !__builtin_add_overflow(*sum, z, sum);
}

static bool set_pitches(struct weft_box *box, const struct end *end, const size_t region[3]) {
    size_t slice_bytes = 0;
    box->row_pitch = end->row_pitch ? end->row_pitch : region[0];
    if (box->row_pitch < region[0] || __builtin_mul_overflow(box->row_pitch, region[1], &slice_bytes))
        return false;
    box->slice_pitch = end->slice_pitch ? end->slice_pitch : slice_bytes;
    return !end->slice_pitch || (box->slice_pitch >= slice_bytes && box->slice_pitch % box->row_pitch == 0);
}

static bool make_box(struct weft_box *box, const struct end *end, const size_t region[3]) {
    *box = (struct weft_box){.buffer = end->buffer, .host = (void *)end->host};
    if (!end->origin || (end->on_host && !end->host) || !set_pitches(box, end, region) ||
        !add_offset(&box->span.start, box, end->origin[0], end->origin[1], end->origin[2]))
        return false;
    box->span.end = box->span.start;
    return add_offset(&box->span.end, box, region[0], region[1] - 1, region[2] - 1) &&
           (end->on_host || box->span.end <= end->buffer->bytes);
}

static cl_int check_pair(const struct weft_box *source, const struct weft_box *target,
                         const size_t region[3]) {
    if (!source->buffer)
        return target->buffer->flags & NO_HOST_WRITES ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (!target->buffer)
        return source->buffer->flags & NO_HOST_READS ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (source->buffer == target->buffer && source->row_pitch != target->row_pitch &&
        source->slice_pitch != target->slice_pitch)
        return CL_INVALID_VALUE;
    return weft_boxes_overlap(source, target, region) ? CL_MEM_COPY_OVERLAP : CL_SUCCESS;
}

static cl_int transfer(struct weft_enqueue_args args, struct end from, struct end to, const size_t *region) {
    WEFT_ENTER();
    cl_int status = weft_check_enqueue_args(&args);
    if (!status && !from.on_host)
        status = weft_check_buffer(args.queue, from.buffer);
    if (!status && !to.on_host)
        status = weft_check_buffer(args.queue, to.buffer);
    if (status)
        return status;
    /* Only a rectangle cannot be empty. */
    bool may_be_empty = args.type == CL_COMMAND_READ_BUFFER || args.type == CL_COMMAND_WRITE_BUFFER ||
                        args.type == CL_COMMAND_COPY_BUFFER;
    struct weft_box source, target;
    if (!region || (!region[0] && !may_be_empty) || !region[1] || !region[2] ||
        !make_box(&source, &from, region) || !make_box(&target, &to, region))
        return CL_INVALID_VALUE;
    status = check_pair(&source, &target, region);
    return status ? status : weft_enqueue_transfer(&args, &source, &target, region);
}

#define AT(offset) ((const size_t[]){offset, 0, 0})
#define ROW(bytes) ((const size_t[]){bytes, 1, 1})

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *ptr, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    return transfer(
        (struct weft_enqueue_args){queue, CL_COMMAND_READ_BUFFER, blocking, wait_count, waits, event},
        in_buffer(buffer, AT(offset), 0, 0), on_host(ptr, AT(0), 0, 0), ROW(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *ptr, cl_uint wait_count, const cl_event *waits,
                            cl_event *event) {
    return transfer(
        (struct weft_enqueue_args){queue, CL_COMMAND_WRITE_BUFFER, blocking, wait_count, waits, event},
        on_host(ptr, AT(0), 0, 0), in_buffer(buffer, AT(offset), 0, 0), ROW(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
                           size_t target_offset, size_t size, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    return transfer(
        (struct weft_enqueue_args){queue, CL_COMMAND_COPY_BUFFER, CL_FALSE, wait_count, waits, event},
        in_buffer(source, AT(source_offset), 0, 0), in_buffer(target, AT(target_offset), 0, 0), ROW(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint wait_count, const cl_event *waits,
                               cl_event *event) {
    return transfer(
        (struct weft_enqueue_args){queue, CL_COMMAND_READ_BUFFER_RECT, blocking, wait_count, waits, event},
        in_buffer(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
        on_host(ptr, host_origin, host_row_pitch, host_slice_pitch), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint wait_count,
                                const cl_event *waits, cl_event *event) {
    return transfer(
        (struct weft_enqueue_args){queue, CL_COMMAND_WRITE_BUFFER_RECT, blocking, wait_count, waits, event},
        on_host(ptr, host_origin, host_row_pitch, host_slice_pitch),
        in_buffer(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target,
                               const size_t *source_origin, const size_t *target_origin, const size_t *region,
                               size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                               size_t target_slice_pitch, cl_uint wait_count, const cl_event *waits,
                               cl_event *event) {
    return transfer(
        (struct weft_enqueue_args){queue, CL_COMMAND_COPY_BUFFER_RECT, CL_FALSE, wait_count, waits, event},
        in_buffer(source, source_origin, source_row_pitch, source_slice_pitch),
        in_buffer(target, target_origin, target_row_pitch, target_slice_pitch), region);
}

static cl_int check_range(const struct weft_enqueue_args *args, cl_mem buffer, size_t offset, size_t size) {
    cl_int status = weft_check_enqueue_args(args);
    if (!status)
        status = weft_check_buffer(args->queue, buffer);
    if (!status && (offset > buffer->bytes || size > buffer->bytes - offset))
        status = CL_INVALID_VALUE;
    return status;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_FILL_BUFFER, CL_FALSE, wait_count, waits, event};
    cl_int status = check_range(&args, buffer, offset, size);
    if (status)
        return status;
    if (!pattern || !pattern_size || sizeof(cl_long16) % pattern_size || offset % pattern_size ||
        size % pattern_size)
        return CL_INVALID_VALUE;
    return weft_enqueue_fill(&args, buffer, (struct weft_span){offset, offset + size}, pattern, pattern_size);
}

static cl_int check_map_flags(cl_mem buffer, cl_map_flags flags) {
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION && (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)))
        return CL_INVALID_VALUE;
    if (((flags & CL_MAP_READ) && (buffer->flags & NO_HOST_READS)) ||
        ((flags & ~(cl_map_flags)CL_MAP_READ) && (buffer->flags & NO_HOST_WRITES)))
        return CL_INVALID_OPERATION;
    return CL_SUCCESS;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                         cl_event *event, cl_int *errcode_ret) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_MAP_BUFFER, blocking, wait_count, waits, event};
    void *pointer = NULL;
    cl_int status = check_range(&args, buffer, offset, size);
    if (!status)
        status = size ? check_map_flags(buffer, flags) : CL_INVALID_VALUE;
    if (!status)
        status = weft_enqueue_map(&args, buffer, (struct weft_span){offset, offset + size}, flags, &pointer);
    return weft_return(pointer, status, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *pointer, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_UNMAP_MEM_OBJECT, CL_FALSE, wait_count, waits, event};
    cl_int status = check_range(&args, buffer, 0, 0);
    return status ? status : weft_enqueue_unmap(&args, buffer, pointer);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *waits,
                                  cl_event *event) {
    WEFT_ENTER();
    const cl_mem_migration_flags known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    struct weft_enqueue_args args = {queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, CL_FALSE, wait_count, waits,
                                     event};
    cl_int status = weft_check_enqueue_args(&args);
    if (!status && (!count || !buffers || (flags & ~known)))
        status = CL_INVALID_VALUE;
    for (cl_uint i = 0; !status && i < count; i++)
        status = weft_check_buffer(queue, buffers[i]);
    return status ? status : weft_enqueue_migration(&args, buffers, count, flags);
}

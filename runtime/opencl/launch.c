/* Launching kernels. */
#include "runtime/opencl/api.h"

#include "runtime/core/enqueue/launch.h"
#include "runtime/core/programs/slot_code.h"

static cl_int check_kernel(cl_command_queue queue, cl_kernel kernel) {
    if (!weft_is(kernel, WEFT_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    if (!weft_kernel_info_for(kernel, queue->device))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    return weft_kernel_arguments_are_set(kernel) ? CL_SUCCESS : CL_INVALID_KERNEL_ARGS;
}

/* The hardware counts work-items in 32 bits. */
static cl_int read_extent(struct weft_range *range, const size_t *offset, const size_t *global) {
    if (range->dimensions < 1 || range->dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    for (cl_uint d = 0; d < range->dimensions; d++) {
        range->global[d] = global ? global[d] : 0;
        range->offset[d] = offset ? offset[d] : 0;
        if (range->global[d] > UINT32_MAX)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (range->offset[d] > UINT32_MAX - range->global[d])
            return CL_INVALID_GLOBAL_OFFSET;
    }
    return CL_SUCCESS;
}

static cl_int read_group(struct weft_range *range, const size_t *local, const uint32_t required[3],
                         size_t most) {
    if (!local && !required[0])
        return CL_SUCCESS;
    size_t items = 1;
    for (cl_uint d = 0; d < 3; d++) {
        size_t size = !local ? required[d] : d < range->dimensions ? local[d] : 1;
        if (!size || (required[0] && size != required[d]) || range->global[d] % size)
            return CL_INVALID_WORK_GROUP_SIZE;
        if (__builtin_mul_overflow(items, size, &items) || items > most)
            return CL_INVALID_WORK_GROUP_SIZE;
        range->local[d] = size;
    }
    return CL_SUCCESS;
}

static cl_int launch(struct weft_enqueue_args args, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local) {
    WEFT_ENTER();
    struct weft_range range = {.dimensions = dimensions, .global = {1, 1, 1}};
    cl_int status = weft_check_enqueue_args(&args);
    if (!status)
        status = check_kernel(args.queue, kernel);
    if (!status)
        status = read_extent(&range, offset, global);
    if (status)
        return status;
    if (!range.global[0] || !range.global[1] || !range.global[2])
        return weft_enqueue_nothing(&args);
    cl_device_id device = args.queue->device;
    const struct weft_kernel_info *info = weft_kernel_info_for(kernel, device);
    if (weft_slot_code_is_task(weft_program_executable(kernel->program, device), info) &&
        (range.global[0] | range.global[1] | range.global[2]) > 1)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    status = read_group(&range, local, info->required_group_size, weft_device_max_group(device));
    return status ? status : weft_enqueue_launch(&args, kernel, range);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return launch(
        (struct weft_enqueue_args){queue, CL_COMMAND_NDRANGE_KERNEL, CL_FALSE, wait_count, waits, event},
        kernel, work_dim, offset, global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    const size_t one = 1;
    return launch((struct weft_enqueue_args){queue, CL_COMMAND_TASK, CL_FALSE, wait_count, waits, event},
                  kernel, 1, NULL, &one, &one);
}

/* The checks of arguments that several entry points share. */
#include "runtime/opencl/api.h"

bool weft_is_platform(cl_platform_id platform) {
    return !platform || platform == &weft_platform;
}

bool weft_is_device_type(cl_device_type type) {
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    return (type & CL_DEVICE_TYPE_ALL) == CL_DEVICE_TYPE_ALL || (type && !(type & ~known));
}

cl_int weft_check_events(cl_context context, cl_uint count, const cl_event *events) {
    if (!count || !events)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!weft_is(events[i], WEFT_EVENT))
            return CL_INVALID_EVENT;
        if (events[i]->context != (context ? context : events[0]->context))
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_int weft_check_enqueue_args(const struct weft_enqueue_args *args) {
    if (!weft_is(args->queue, WEFT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!args->wait_count && !args->waits)
        return CL_SUCCESS;
    cl_int status = weft_check_events(args->queue->context, args->wait_count, args->waits);
    return !status || status == CL_INVALID_CONTEXT ? status : CL_INVALID_EVENT_WAIT_LIST;
}

cl_int weft_check_buffer(cl_command_queue queue, cl_mem buffer) {
    if (!weft_is(buffer, WEFT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    return buffer->context == queue->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

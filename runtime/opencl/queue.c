/* Command queues, markers and barriers. */
#include "runtime/opencl/api.h"

#include "runtime/core/graph/graph.h"

enum {
    HOST_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
    DEVICE_PROPERTIES = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
};

static cl_int check_bits(cl_command_queue_properties bits) {
    return bits & ~(cl_command_queue_properties)HOST_PROPERTIES ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int read_properties(const cl_queue_properties *list, cl_command_queue_properties *bits,
                              size_t *length) {
    bool has_bits = false, has_size = false;
    for (*length = 0; list[*length]; *length += 2) {
        if (list[*length] == CL_QUEUE_PROPERTIES && !has_bits) {
            has_bits = true;
            *bits = list[*length + 1];
        } else if (list[*length] == CL_QUEUE_SIZE && !has_size) {
            has_size = true;
        } else {
            return CL_INVALID_VALUE;
        }
    }
    ++*length;
    /* A well-formed request for a queue on the device is unsupported rather than invalid. */
    if ((*bits & CL_QUEUE_ON_DEVICE) && (*bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) &&
        !check_bits(*bits & ~(cl_command_queue_properties)DEVICE_PROPERTIES))
        return CL_INVALID_QUEUE_PROPERTIES;
    return has_size ? CL_INVALID_VALUE : check_bits(*bits);
}

static cl_command_queue create(cl_context context, cl_device_id device, cl_command_queue_properties bits,
                               cl_int property_status, cl_int *errcode_ret) {
    if (!weft_is(context, WEFT_CONTEXT))
        return weft_refuse(CL_INVALID_CONTEXT, errcode_ret);
    if (!weft_context_has(context, device))
        return weft_refuse(CL_INVALID_DEVICE, errcode_ret);
    if (property_status)
        return weft_refuse(property_status, errcode_ret);
    if (!weft_context_take_device(context, device))
        return weft_refuse(CL_DEVICE_NOT_AVAILABLE, errcode_ret);
    return weft_return_new(weft_queue_create(context, device, bits), errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    WEFT_ENTER();
    return create(context, device, properties, check_bits(properties), errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_command_queue_properties bits = 0;
    size_t length = 0;
    cl_int status = properties ? read_properties(properties, &bits, &length) : CL_SUCCESS;
    cl_command_queue queue = create(context, device, bits, status, errcode_ret);
    if (queue && properties) {
        memcpy(queue->property_list, properties, length * sizeof *properties);
        queue->property_length = length;
    }
    return queue;
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    WEFT_ENTER();
    return weft_retain(queue, WEFT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    WEFT_ENTER();
    if (weft_is(queue, WEFT_QUEUE))
        weft_graph_flush();
    return weft_release(queue, WEFT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                             size_t *size_ret) {
    WEFT_ENTER();
    /* Only a queue on the device has a size. */
    if (!weft_is(queue, WEFT_QUEUE) || name == CL_QUEUE_SIZE)
        return CL_INVALID_COMMAND_QUEUE;
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_QUEUE_CONTEXT, cl_context, queue->context),
        WEFT_VALUE(CL_QUEUE_DEVICE, cl_device_id, queue->device),
        WEFT_VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, weft_reference_count(queue)),
        WEFT_VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties),
        {CL_QUEUE_PROPERTIES_ARRAY, queue->property_list,
         queue->property_length * sizeof(cl_queue_properties)},
        WEFT_VALUE(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, NULL),
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old_properties) {
    WEFT_ENTER();
    if (!weft_is(queue, WEFT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (check_bits(properties))
        return CL_INVALID_VALUE;
    if (old_properties)
        *old_properties = queue->properties;
    weft_queue_change_properties(queue, properties, enable);
    return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue) {
    WEFT_ENTER();
    if (!weft_is(queue, WEFT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    weft_graph_flush();
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
    WEFT_ENTER();
    if (!weft_is(queue, WEFT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    return weft_queue_finish(queue);
}

static cl_int synchronise(struct weft_enqueue_args args) {
    WEFT_ENTER();
    cl_int status = weft_check_enqueue_args(&args);
    return status ? status : weft_enqueue_nothing(&args);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                                   cl_event *event) {
    return synchronise(
        (struct weft_enqueue_args){queue, CL_COMMAND_MARKER, CL_FALSE, wait_count, waits, event});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                                    cl_event *event) {
    return synchronise(
        (struct weft_enqueue_args){queue, CL_COMMAND_BARRIER, CL_FALSE, wait_count, waits, event});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events, const cl_event *events) {
    if (!num_events || !events)
        return CL_INVALID_VALUE;
    cl_int status = clEnqueueBarrierWithWaitList(queue, num_events, events, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}

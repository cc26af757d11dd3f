/* The entry points that make, flush and finish command queues, and enqueue markers and barriers. */
#include "runtime/opencl/api.h"

#include "runtime/core/graph/graph.h"

enum {
    HOST_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
    DEVICE_PROPERTIES = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
};

static cl_int check_bits(cl_command_queue_properties bits) {
    cl_command_queue_properties unknown = bits & ~(cl_command_queue_properties)HOST_PROPERTIES;
    WEFT_REFUSE_IF(unknown, CL_INVALID_VALUE, "properties has %s, which a queue on the host does not take",
                   weft_flag_names(WEFT_QUEUE_FLAGS, unknown).text);
    return CL_SUCCESS;
}

static cl_int read_properties(const cl_queue_properties *list, cl_command_queue_properties *bits,
                              size_t *length) {
    bool has_bits = false, has_size = false;
    for (*length = 0; list[*length]; *length += 2) {
        int64_t name = (int64_t)list[*length];
        bool *seen = name == CL_QUEUE_PROPERTIES ? &has_bits : name == CL_QUEUE_SIZE ? &has_size : NULL;
        WEFT_REFUSE_IF(!seen, CL_INVALID_VALUE, "properties has %s, which Weft's queues do not take",
                       weft_constant_name(name).text);
        WEFT_REFUSE_IF(*seen, CL_INVALID_VALUE, "properties has %s twice", weft_constant_name(name).text);
        *seen = true;
        if (name == CL_QUEUE_PROPERTIES)
            *bits = list[*length + 1];
    }
    ++*length;
    /* A well-formed request for a queue on the device is unsupported rather than invalid. */
    WEFT_REFUSE_IF((*bits & CL_QUEUE_ON_DEVICE) && (*bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) &&
                       !(*bits & ~(cl_command_queue_properties)(HOST_PROPERTIES | DEVICE_PROPERTIES)),
                   CL_INVALID_QUEUE_PROPERTIES, "Weft does not support queues on the device");
    WEFT_TRY(check_bits(*bits));
    WEFT_REFUSE_IF(has_size, CL_INVALID_VALUE,
                   "properties has CL_QUEUE_SIZE, which only a queue on the device takes");
    return CL_SUCCESS;
}

static cl_int check_device(cl_context context, cl_device_id device) {
    WEFT_REQUIRE(context, WEFT_CONTEXT, "context");
    WEFT_REQUIRE(device, WEFT_DEVICE, "device");
    WEFT_REFUSE_IF(!weft_context_has(context, device), CL_INVALID_DEVICE,
                   "device is not one of the context's devices");
    return CL_SUCCESS;
}

/* `property_status` is the verdict on the properties, which counts only if the other arguments are valid. */
static cl_command_queue create(cl_context context, cl_device_id device, cl_command_queue_properties bits,
                               cl_int property_status, cl_int *errcode_ret) {
    cl_int status = check_device(context, device);
    if (!status)
        status = property_status ? property_status : weft_context_take_device(context, device);
    if (status)
        return weft_refuse(status, errcode_ret);
    return weft_return_new(weft_queue_create(context, device, bits), "a queue", errcode_ret);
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
    return weft_retain_handle(queue, WEFT_QUEUE, "command_queue");
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    WEFT_ENTER();
    if (weft_is(queue, WEFT_QUEUE))
        weft_graph_flush();
    return weft_release_handle(queue, WEFT_QUEUE, "command_queue");
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                             size_t *size_ret) {
    WEFT_ENTER();
    WEFT_REQUIRE(queue, WEFT_QUEUE, "command_queue");
    WEFT_REFUSE_IF(name == CL_QUEUE_SIZE, CL_INVALID_COMMAND_QUEUE,
                   "only a queue on the device has a CL_QUEUE_SIZE");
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
    WEFT_REQUIRE(queue, WEFT_QUEUE, "command_queue");
    WEFT_TRY(check_bits(properties));
    if (old_properties)
        *old_properties = queue->properties;
    weft_queue_change_properties(queue, properties, enable);
    return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue) {
    WEFT_ENTER();
    WEFT_REQUIRE(queue, WEFT_QUEUE, "command_queue");
    weft_graph_flush();
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
    WEFT_ENTER();
    WEFT_REQUIRE(queue, WEFT_QUEUE, "command_queue");
    return weft_queue_finish(queue);
}

static cl_int synchronise(struct weft_enqueue_args args) {
    WEFT_ENTER();
    WEFT_TRY(weft_check_enqueue_args(&args));
    return weft_enqueue_nothing(&args);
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
    WEFT_REFUSE_IF(!event, CL_INVALID_VALUE, "event is NULL");
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events, const cl_event *events) {
    WEFT_ENTER();
    WEFT_TRY(weft_check_list(num_events, events, "num_events", "event_list"));
    WEFT_REQUIRE(queue, WEFT_QUEUE, "command_queue");
    WEFT_TRY(weft_check_events(queue->context, num_events, events));
    return weft_enqueue_nothing(
        &(struct weft_enqueue_args){queue, CL_COMMAND_BARRIER, CL_FALSE, num_events, events, NULL});
}

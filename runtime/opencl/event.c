/* The entry points that make, wait for and tell about events, with their profiling stamps and counters. */
#include "runtime/opencl/api.h"

#include "runtime/core/enqueue/released.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/core/graph/graph.h"

#include <CL/cl_ext_weft.h>

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_int status = weft_check_handle(context, WEFT_CONTEXT, "context");
    if (status)
        return weft_refuse(status, errcode_ret);
    return weft_return_new(weft_graph_add_user_event(context), "an event", errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    WEFT_ENTER();
    WEFT_REQUIRE(event, WEFT_EVENT, "event");
    WEFT_REFUSE_IF(event->type != CL_COMMAND_USER, CL_INVALID_EVENT,
                   "event is that of a %s, not a user event", weft_constant_name(event->type).text);
    WEFT_REFUSE_IF(status > CL_COMPLETE, CL_INVALID_VALUE,
                   "execution_status is %d, but must be CL_COMPLETE or negative", status);
    weft_released_catch_up();
    WEFT_REFUSE_IF(weft_event_ended(event), CL_INVALID_OPERATION,
                   "the event's status is %d already, and can be set only once", event->status);
    bool has_callbacks = !STAILQ_EMPTY(&event->callbacks);
    weft_graph_end_event(event, status);
    if (has_callbacks)
        weft_callbacks_settle();
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
    WEFT_ENTER();
    return weft_retain_handle(event, WEFT_EVENT, "event");
}

cl_int clReleaseEvent(cl_event event) {
    WEFT_ENTER();
    return weft_release_handle(event, WEFT_EVENT, "event");
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *events) {
    WEFT_ENTER();
    WEFT_TRY(weft_check_events(NULL, num_events, events));
    return weft_wait_for_events(events, num_events);
}

cl_int clSetEventCallback(cl_event event, cl_int status, weft_event_function notify, void *user_data) {
    WEFT_ENTER();
    WEFT_REQUIRE(event, WEFT_EVENT, "event");
    WEFT_REFUSE_IF(status < CL_COMPLETE || status > CL_SUBMITTED, CL_INVALID_VALUE,
                   "command_exec_callback_type is %d, not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", status);
    WEFT_TRY(weft_prepare_callback(notify));
    return weft_event_add_callback(event, status, notify, user_data);
}

static cl_int tell_status(cl_event event) {
    weft_hold(event);
    weft_released_catch_up();
    cl_int status = weft_poll(event);
    if (status < 0)
        weft_event_mark_reported(event);
    weft_drop(event);
    return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret) {
    WEFT_ENTER();
    WEFT_REQUIRE(event, WEFT_EVENT, "event");
    struct weft_query query = {name, size, value, size_ret};
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS)
        return weft_reply(query, &(cl_int){value ? tell_status(event) : 0}, sizeof(cl_int));
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue),
        WEFT_VALUE(CL_EVENT_CONTEXT, cl_context, event->context),
        WEFT_VALUE(CL_EVENT_COMMAND_TYPE, cl_command_type, event->type),
        WEFT_VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, weft_reference_count(event)),
    };
    return WEFT_LOOK_UP(query, answers);
}

#define STAMP(name, field)                                                                                   \
    WEFT_VALUE(name, cl_ulong, weft_device_nanoseconds(event->queue->device, event->stamps.field))
#define COUNTER(field, NAME) WEFT_VALUE(CL_PROFILING_##NAME##_WEFT, cl_ulong, event->counters.field),

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *size_ret) {
    WEFT_ENTER();
    WEFT_REQUIRE(event, WEFT_EVENT, "event");
    WEFT_REFUSE_IF(!event->queue, CL_PROFILING_INFO_NOT_AVAILABLE,
                   "event is a user event, which has no stamps");
    WEFT_REFUSE_IF(!event->profiled, CL_PROFILING_INFO_NOT_AVAILABLE,
                   "the event's queue was made without CL_QUEUE_PROFILING_ENABLE");
    weft_released_catch_up();
    WEFT_REFUSE_IF(event->status < 0, CL_PROFILING_INFO_NOT_AVAILABLE, "the event's command failed with %s",
                   weft_constant_name(event->status).text);
    if (event->status != CL_COMPLETE) {
        weft_poll(event); /* asking until it works is a poll too */
        return WEFT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE,
                            "the event's command is not complete yet; wait for it first");
    }
    const struct weft_answer answers[] = {
        STAMP(CL_PROFILING_COMMAND_QUEUED, queued), STAMP(CL_PROFILING_COMMAND_SUBMIT, submit),
        STAMP(CL_PROFILING_COMMAND_START, start),   STAMP(CL_PROFILING_COMMAND_END, end),
        STAMP(CL_PROFILING_COMMAND_COMPLETE, end), /* the same on a device that cannot enqueue kernels */
#include "protocol/counters.def"
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

/* The entry points that make contexts, and tell about them. */
#include "runtime/core/objects/lock.h"
#include "runtime/opencl/api.h"

#include <inttypes.h>

/* Stores the list's size, with its terminator. */
static cl_int check_properties(const cl_context_properties *properties, size_t *bytes) {
    *bytes = 0;
    if (!properties)
        return CL_SUCCESS;
    bool has_platform = false, has_sync = false;
    const cl_context_properties *pair = properties;
    for (; pair[0]; pair += 2) {
        bool is_platform = pair[0] == CL_CONTEXT_PLATFORM, *seen = is_platform ? &has_platform : &has_sync;
        WEFT_REFUSE_IF(!is_platform && pair[0] != CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
                       "properties has %s, which Weft's contexts do not take",
                       weft_constant_name(pair[0]).text);
        WEFT_REFUSE_IF(*seen, CL_INVALID_PROPERTY, "properties has %s twice",
                       weft_constant_name(pair[0]).text);
        WEFT_REFUSE_IF(is_platform && pair[1] != (cl_context_properties)&weft_platform, CL_INVALID_PLATFORM,
                       "CL_CONTEXT_PLATFORM is %#" PRIxPTR ", which is not this platform", pair[1]);
        WEFT_REFUSE_IF(!is_platform && pair[1] != CL_TRUE && pair[1] != CL_FALSE, CL_INVALID_PROPERTY,
                       "CL_CONTEXT_INTEROP_USER_SYNC is %" PRIdPTR ", not CL_TRUE or CL_FALSE", pair[1]);
        *seen = true;
    }
    *bytes = (size_t)(pair + 1 - properties) * sizeof *pair;
    return CL_SUCCESS;
}

static cl_int check_devices(cl_uint count, const cl_device_id *devices) {
    WEFT_TRY(weft_check_list(count, devices, "num_devices", "devices"));
    for (cl_uint i = 0; i < count; i++)
        WEFT_REQUIRE(devices[i], WEFT_DEVICE, "devices[%u]", i);
    return CL_SUCCESS;
}

/* `device_status` is the verdict on the devices, which counts only if the other arguments are valid. */
static cl_context create(const cl_context_properties *properties, const cl_device_id *devices, cl_uint count,
                         cl_int device_status, weft_message_function notify, void *user_data,
                         cl_int *errcode_ret) {
    size_t property_bytes = 0;
    cl_int status = check_properties(properties, &property_bytes);
    if (!status)
        status = weft_check_user_data(notify, user_data);
    if (status || device_status)
        return weft_refuse(status ? status : device_status, errcode_ret);
    cl_context context = weft_context_create(devices, count, properties, property_bytes);
    if (context) {
        context->notify = notify;
        context->user_data = user_data;
    }
    return weft_return_new(context, "a context", errcode_ret);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, weft_message_function notify, void *user_data,
                           cl_int *errcode_ret) {
    WEFT_ENTER();
    return create(properties, devices, num_devices, check_devices(num_devices, devices), notify, user_data,
                  errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   weft_message_function notify, void *user_data, cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_device_id devices[WEFT_MAX_DEVICES];
    cl_uint count = 0;
    /* The one call that would change something with no handle, whose check refuses the others. */
    cl_int status = weft_lock_is_reentered() ? WEFT_REFUSAL(CL_DEVICE_NOT_AVAILABLE,
                                                            "a signal handler has interrupted another call")
                                             : weft_check_device_type(type);
    if (!status)
        status = weft_find_devices(type, devices, &count);
    return create(properties, devices, count, status, notify, user_data, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    WEFT_ENTER();
    return weft_retain_handle(context, WEFT_CONTEXT, "context");
}

cl_int clReleaseContext(cl_context context) {
    WEFT_ENTER();
    return weft_release_handle(context, WEFT_CONTEXT, "context");
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
                        size_t *size_ret) {
    WEFT_ENTER();
    WEFT_REQUIRE(context, WEFT_CONTEXT, "context");
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, weft_reference_count(context)),
        WEFT_VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, context->device_count),
        {CL_CONTEXT_DEVICES, context->devices, context->device_count * sizeof(cl_device_id)},
        {CL_CONTEXT_PROPERTIES, context->properties, context->property_bytes},
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

cl_int clSetContextDestructorCallback(cl_context context, weft_context_function notify, void *user_data) {
    WEFT_ENTER();
    WEFT_REQUIRE(context, WEFT_CONTEXT, "context");
    WEFT_TRY(weft_prepare_callback(notify));
    return weft_add_destructor(
        &(struct weft_callback){.on_context = notify, .subject = context, .user_data = user_data});
}

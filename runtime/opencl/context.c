/* Contexts. */
#include "runtime/opencl/api.h"

#include "runtime/core/schedule/background.h"
#include "runtime/start.h"

/* Stores the list's size, with its terminator. */
static cl_int check_properties(const cl_context_properties *properties, size_t *bytes) {
    *bytes = 0;
    if (!properties)
        return CL_SUCCESS;
    bool has_platform = false, has_sync = false;
    const cl_context_properties *pair = properties;
    for (; pair[0]; pair += 2) {
        if (pair[0] == CL_CONTEXT_PLATFORM && !has_platform) {
            has_platform = true;
            if (pair[1] != (cl_context_properties)&weft_platform)
                return CL_INVALID_PLATFORM;
        } else if (pair[0] == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (pair[1] == CL_TRUE || pair[1] == CL_FALSE)) {
            has_sync = true;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    *bytes = (size_t)(pair + 1 - properties) * sizeof *pair;
    return CL_SUCCESS;
}

/* `device_status` is the verdict on the devices, which counts only if the other arguments are valid. */
static cl_context create(const cl_context_properties *properties, const cl_device_id *devices, cl_uint count,
                         cl_int device_status, weft_message_function notify, void *user_data,
                         cl_int *errcode_ret) {
    size_t property_bytes = 0;
    cl_int status = check_properties(properties, &property_bytes);
    if (!status)
        status = !notify && user_data ? CL_INVALID_VALUE : device_status;
    if (status)
        return weft_refuse(status, errcode_ret);
    cl_context context = weft_context_create(devices, count, properties, property_bytes);
    if (context) {
        context->notify = notify;
        context->user_data = user_data;
    }
    return weft_return_new(context, errcode_ret);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, weft_message_function notify, void *user_data,
                           cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_int status = devices && num_devices ? CL_SUCCESS : CL_INVALID_VALUE;
    for (cl_uint i = 0; !status && i < num_devices; i++)
        if (!weft_is(devices[i], WEFT_DEVICE))
            status = CL_INVALID_DEVICE;
    return create(properties, devices, num_devices, status, notify, user_data, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   weft_message_function notify, void *user_data, cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_device_id devices[WEFT_MAX_DEVICES];
    cl_uint count = weft_platform_select(type, devices);
    cl_int status = count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
    if (!weft_is_device_type(type))
        status = CL_INVALID_DEVICE_TYPE;
    return create(properties, devices, count, status, notify, user_data, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    WEFT_ENTER();
    return weft_retain(context, WEFT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clReleaseContext(cl_context context) {
    WEFT_ENTER();
    return weft_release(context, WEFT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
                        size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(context, WEFT_CONTEXT))
        return CL_INVALID_CONTEXT;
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
    if (!weft_is(context, WEFT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!notify)
        return CL_INVALID_VALUE;
    if (!weft_background_start())
        return CL_OUT_OF_HOST_MEMORY;
    return weft_add_destructor(
        &(struct weft_callback){.on_context = notify, .subject = context, .user_data = user_data});
}

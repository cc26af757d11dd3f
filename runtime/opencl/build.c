/* Building, compiling and linking. Each ends before it returns, and calls its callback on the same thread. */
#include "runtime/opencl/api.h"

#include "runtime/core/objects/lock.h"
#include "runtime/core/programs/build.h"

typedef void(CL_CALLBACK *notify_function)(cl_program, void *);

/* Replaces an absent device list by `all`. */
static cl_int check_devices(struct weft_build_order *order, const cl_device_id *all, cl_uint count) {
    if (!order->devices != !order->device_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < order->device_count; i++)
        if (!weft_is(order->devices[i], WEFT_DEVICE) || weft_device_find(order->devices[i], all, count) < 0)
            return CL_INVALID_DEVICE;
    if (!order->devices) {
        order->devices = all;
        order->device_count = count;
    }
    return CL_SUCCESS;
}

static cl_int check_rebuild(struct weft_build_order *order, notify_function notify, const void *user_data) {
    cl_program program = order->program;
    if (!weft_is(program, WEFT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!notify && user_data)
        return CL_INVALID_VALUE;
    cl_int status = check_devices(order, program->devices, program->device_count);
    if (status)
        return status;
    bool busy =
        program->kernel_count || weft_program_is_building(program, order->devices, order->device_count);
    return busy || program->origin == WEFT_FROM_LINK ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static void announce(cl_program program, notify_function notify, void *user_data) {
    if (!notify)
        return;
    weft_unlock();
    notify(program, user_data);
    weft_lock();
}

static cl_int rebuild(cl_int (*step)(const struct weft_build_order *), const struct weft_build_order *order,
                      notify_function notify, void *user_data) {
    weft_hold(order->program);
    cl_int status = step(order);
    announce(order->program, notify, user_data);
    weft_drop(order->program);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, notify_function notify, void *user_data) {
    WEFT_ENTER();
    struct weft_build_order order = {program, devices, num_devices, .options = options};
    cl_int status = check_rebuild(&order, notify, user_data);
    return status ? status : rebuild(weft_program_build, &order, notify, user_data);
}

static cl_int check_headers(const struct weft_build_order *order) {
    if (!order->inputs != !order->input_count || !order->input_names != !order->input_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < order->input_count; i++) {
        if (!weft_is(order->inputs[i], WEFT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!order->input_names[i])
            return CL_INVALID_VALUE;
        if (!order->inputs[i]->source)
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                        const char *options, cl_uint num_headers, const cl_program *headers,
                        const char **header_names, notify_function notify, void *user_data) {
    WEFT_ENTER();
    struct weft_build_order order = {program, devices,      num_devices, options,
                                     headers, header_names, num_headers};
    cl_int status = check_rebuild(&order, notify, user_data);
    if (!status)
        status = program->source ? check_headers(&order) : CL_INVALID_OPERATION;
    return status ? status : rebuild(weft_program_compile, &order, notify, user_data);
}

/* For each device, either all the inputs have something to link, or none has. */
static cl_int check_link_inputs(const struct weft_build_order *order) {
    if (!order->inputs || !order->input_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < order->input_count; i++)
        if (!weft_is(order->inputs[i], WEFT_PROGRAM))
            return CL_INVALID_PROGRAM;
    bool links_any = false;
    for (cl_uint device = 0; device < order->device_count; device++) {
        bool links = weft_program_linkable(order->inputs[0], order->devices[device]);
        for (cl_uint i = 0; i < order->input_count; i++)
            if (weft_program_is_building(order->inputs[i], &order->devices[device], 1) ||
                links != (weft_program_linkable(order->inputs[i], order->devices[device]) != NULL))
                return CL_INVALID_OPERATION;
        links_any |= links;
    }
    return links_any ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *devices,
                         const char *options, cl_uint num_inputs, const cl_program *inputs,
                         notify_function notify, void *user_data, cl_int *errcode_ret) {
    WEFT_ENTER();
    if (!weft_is(context, WEFT_CONTEXT))
        return weft_refuse(CL_INVALID_CONTEXT, errcode_ret);
    struct weft_build_order order = {NULL, devices, num_devices, options, inputs, NULL, num_inputs};
    cl_int status = check_devices(&order, context->devices, context->device_count);
    if (!status)
        status = !notify && user_data ? CL_INVALID_VALUE : check_link_inputs(&order);
    if (status)
        return weft_refuse(status, errcode_ret);
    order.program = weft_program_create(context, WEFT_FROM_LINK, order.devices, order.device_count);
    if (!order.program)
        return weft_refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    status = weft_program_link(&order);
    if (status && status != CL_LINK_PROGRAM_FAILURE)
        return weft_return(weft_discard(order.program), status, errcode_ret);
    /* A failed link still gives a program, which holds the log. */
    if (errcode_ret)
        *errcode_ret = status;
    announce(order.program, notify, user_data);
    return order.program;
}

/* Building, compiling and linking. Each ends before it returns, and calls its callback on the same thread. */
#include "runtime/opencl/api.h"

#include "runtime/core/objects/lock.h"
#include "runtime/core/programs/build.h"

typedef void(CL_CALLBACK *notify_function)(cl_program, void *);

/* Replaces an absent device list by `all`. */
static cl_int check_devices(struct weft_build_args *args, const cl_device_id *all, cl_uint count) {
    if (!args->devices != !args->device_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < args->device_count; i++)
        if (!weft_is(args->devices[i], WEFT_DEVICE) || weft_device_find(args->devices[i], all, count) < 0)
            return CL_INVALID_DEVICE;
    if (!args->devices) {
        args->devices = all;
        args->device_count = count;
    }
    return CL_SUCCESS;
}

static cl_int check_rebuild(struct weft_build_args *args, notify_function notify, const void *user_data) {
    cl_program program = args->program;
    if (!weft_is(program, WEFT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!notify && user_data)
        return CL_INVALID_VALUE;
    cl_int status = check_devices(args, program->devices, program->device_count);
    if (status)
        return status;
    bool busy = program->kernel_count || weft_program_is_building(program, args->devices, args->device_count);
    return busy || program->origin == WEFT_FROM_LINK ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static void announce(cl_program program, notify_function notify, void *user_data) {
    if (!notify)
        return;
    weft_unlock();
    notify(program, user_data);
    weft_lock();
}

static cl_int rebuild(cl_int (*step)(const struct weft_build_args *), const struct weft_build_args *args,
                      notify_function notify, void *user_data) {
    weft_hold(args->program);
    cl_int status = step(args);
    announce(args->program, notify, user_data);
    weft_drop(args->program);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, notify_function notify, void *user_data) {
    WEFT_ENTER();
    struct weft_build_args args = {program, devices, num_devices, .options = options};
    cl_int status = check_rebuild(&args, notify, user_data);
    return status ? status : rebuild(weft_program_build, &args, notify, user_data);
}

static cl_int check_headers(const struct weft_build_args *args) {
    if (!args->inputs != !args->input_count || !args->input_names != !args->input_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < args->input_count; i++) {
        if (!weft_is(args->inputs[i], WEFT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!args->input_names[i])
            return CL_INVALID_VALUE;
        if (!args->inputs[i]->source)
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                        const char *options, cl_uint num_headers, const cl_program *headers,
                        const char **header_names, notify_function notify, void *user_data) {
    WEFT_ENTER();
    struct weft_build_args args = {program, devices,      num_devices, options,
                                   headers, header_names, num_headers};
    cl_int status = check_rebuild(&args, notify, user_data);
    if (!status)
        status = program->source ? check_headers(&args) : CL_INVALID_OPERATION;
    return status ? status : rebuild(weft_program_compile, &args, notify, user_data);
}

/* For each device, either all the inputs have something to link, or none has. */
static cl_int check_link_inputs(const struct weft_build_args *args) {
    if (!args->inputs || !args->input_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < args->input_count; i++)
        if (!weft_is(args->inputs[i], WEFT_PROGRAM))
            return CL_INVALID_PROGRAM;
    bool links_any = false;
    for (cl_uint device = 0; device < args->device_count; device++) {
        bool links = weft_program_linkable(args->inputs[0], args->devices[device]);
        for (cl_uint i = 0; i < args->input_count; i++)
            if (weft_program_is_building(args->inputs[i], &args->devices[device], 1) ||
                links != (weft_program_linkable(args->inputs[i], args->devices[device]) != NULL))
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
    struct weft_build_args args = {NULL, devices, num_devices, options, inputs, NULL, num_inputs};
    cl_int status = check_devices(&args, context->devices, context->device_count);
    if (!status)
        status = !notify && user_data ? CL_INVALID_VALUE : check_link_inputs(&args);
    if (status)
        return weft_refuse(status, errcode_ret);
    args.program = weft_program_create(context, WEFT_FROM_LINK, args.devices, args.device_count);
    if (!args.program)
        return weft_refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    status = weft_program_link(&args);
    if (status && status != CL_LINK_PROGRAM_FAILURE)
        return weft_return(weft_discard(args.program), status, errcode_ret);
    /* A failed link still gives a program, which holds the log. */
    if (errcode_ret)
        *errcode_ret = status;
    announce(args.program, notify, user_data);
    return args.program;
}

/* Kernels and their arguments. */
#include "runtime/opencl/api.h"

#include "runtime/core/programs/kernel.h"
#include "runtime/core/programs/slot_code.h"

static cl_int check_program(cl_program program) {
    if (!weft_is(program, WEFT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (weft_program_is_building(program, program->devices, program->device_count) ||
        !weft_program_executable(program, NULL))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_kernel kernel = NULL;
    cl_int status = check_program(program);
    if (!status)
        status = name ? weft_kernel_create(program, name, &kernel) : CL_INVALID_VALUE;
    return weft_return(kernel, status, errcode_ret);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
    WEFT_ENTER();
    cl_int status = check_program(program);
    if (status)
        return status;
    const struct weft_binary *binary = weft_program_executable(program, NULL)->binary;
    cl_uint count = 0;
    for (uint32_t i = 0; i < binary->kernel_count && !status; i++) {
        cl_kernel kernel = NULL;
        status = weft_kernel_create(program, binary->kernels[i].name, &kernel);
        if (status == CL_INVALID_KERNEL_DEFINITION) {
            status = CL_SUCCESS; /* a kernel that differs between devices is left out */
        } else if (!status && kernels && count < num_kernels) {
            kernels[count++] = kernel;
        } else if (!status) {
            weft_discard(kernel);
            status = kernels ? CL_INVALID_VALUE : CL_SUCCESS;
            count += !kernels;
        }
    }
    while (status && kernels && count--)
        kernels[count] = weft_discard(kernels[count]);
    if (!status && num_kernels_ret)
        *num_kernels_ret = count;
    return status;
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int *errcode_ret) {
    WEFT_ENTER();
    if (!weft_is(kernel, WEFT_KERNEL))
        return weft_refuse(CL_INVALID_KERNEL, errcode_ret);
    return weft_return_new(weft_kernel_clone(kernel), errcode_ret);
}

cl_int clRetainKernel(cl_kernel kernel) {
    WEFT_ENTER();
    return weft_retain(kernel, WEFT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    WEFT_ENTER();
    return weft_release(kernel, WEFT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

static cl_int check_argument(const struct weft_argument *argument, size_t size, const void *value) {
    switch (argument->kind) {
    case WEFT_ARGUMENT_VALUE:
        if (!value)
            return CL_INVALID_ARG_VALUE;
        return size == argument->bytes ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    case WEFT_ARGUMENT_LOCAL:
        if (value)
            return CL_INVALID_ARG_VALUE;
        return size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    case WEFT_ARGUMENT_BUFFER:
        return size == sizeof(cl_mem) ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    default:
        if (size != sizeof(cl_mem))
            return CL_INVALID_ARG_SIZE;
        if (!value)
            return CL_INVALID_ARG_VALUE;
        return argument->kind == WEFT_ARGUMENT_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
    }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    WEFT_ENTER();
    if (!weft_is(kernel, WEFT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->argument_count)
        return CL_INVALID_ARG_INDEX;
    const struct weft_argument *argument = &kernel->info->arguments[index];
    if (argument->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE)
        return CL_SUCCESS;
    cl_int status = check_argument(argument, size, value);
    if (status)
        return status;
    if (argument->kind == WEFT_ARGUMENT_BUFFER && value) {
        cl_mem buffer = NULL;
        memcpy(&buffer, value, sizeof(cl_mem));
        if (buffer && (!weft_is(buffer, WEFT_BUFFER) || buffer->context != kernel->program->context))
            return CL_INVALID_MEM_OBJECT;
        value = buffer;
    }
    weft_kernel_set_argument(kernel, index, size, value);
    return CL_SUCCESS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value, size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(kernel, WEFT_KERNEL))
        return CL_INVALID_KERNEL;
    const struct weft_answer answers[] = {
        WEFT_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->info->name),
        WEFT_VALUE(CL_KERNEL_NUM_ARGS, cl_uint, kernel->info->argument_count),
        WEFT_VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, weft_reference_count(kernel)),
        WEFT_VALUE(CL_KERNEL_CONTEXT, cl_context, kernel->program->context),
        WEFT_VALUE(CL_KERNEL_PROGRAM, cl_program, kernel->program),
        WEFT_TEXT(CL_KERNEL_ATTRIBUTES, kernel->info->attributes),
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size, void *value,
                          size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(kernel, WEFT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->argument_count)
        return CL_INVALID_ARG_INDEX;
    if (!kernel->code->binary->has_argument_info)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const struct weft_argument *argument = &kernel->info->arguments[index];
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier,
                   argument->address_qualifier),
        WEFT_VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier,
                   argument->access_qualifier),
        WEFT_VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier, argument->type_qualifier),
        WEFT_TEXT(CL_KERNEL_ARG_TYPE_NAME, argument->type_name),
        WEFT_TEXT(CL_KERNEL_ARG_NAME, argument->name),
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                size_t size, void *value, size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(kernel, WEFT_KERNEL))
        return CL_INVALID_KERNEL;
    if (!device && kernel->program->device_count == 1)
        device = kernel->program->devices[0];
    const struct weft_kernel_info *info =
        device && weft_is(device, WEFT_DEVICE) ? weft_kernel_info_for(kernel, device) : NULL;
    if (!info)
        return CL_INVALID_DEVICE;
    const struct weft_code *code = weft_program_executable(kernel->program, device);
    bool is_task = weft_slot_code_is_task(code, info);
    size_t most = is_task ? 1 : UINT32_MAX;
    if (name == CL_KERNEL_GLOBAL_WORK_SIZE && code->slots)
        return weft_reply((struct weft_query){name, size, value, size_ret}, (size_t[]){most, most, most},
                          3 * sizeof most);
    const uint32_t *required = info->required_group_size;
    const size_t required_size[] = {required[0], required[1], required[2]};
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, is_task ? 1 : weft_device_max_group(device)),
        WEFT_ARRAY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required_size),
        WEFT_VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, weft_kernel_lay_out_local(kernel, info, NULL)),
        WEFT_VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
                   is_task ? 1 : device->hardware->shape->lanes),
        WEFT_VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, info->private_bytes),
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

/* Creating programs, and asking about them. */
#include "runtime/opencl/api.h"

#include "runtime/core/programs/built_in.h"
#include "runtime/core/programs/pipelines.h"
#include "runtime/core/programs/slot_code.h"
#include "runtime/opencl/kernel_names.h"

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    WEFT_ENTER();
    if (!weft_is(context, WEFT_CONTEXT))
        return weft_refuse(CL_INVALID_CONTEXT, errcode_ret);
    if (!count || !strings)
        return weft_refuse(CL_INVALID_VALUE, errcode_ret);
    for (cl_uint i = 0; i < count; i++)
        if (!strings[i])
            return weft_refuse(CL_INVALID_VALUE, errcode_ret);
    return weft_return_new(weft_program_from_source(context, count, strings, lengths), errcode_ret);
}

static cl_int check_devices(cl_context context, cl_uint count, const cl_device_id *devices) {
    if (!weft_is(context, WEFT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!count || !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (!weft_context_has(context, devices[i]))
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

/* An executable runs with no build, so this is the last call that can refuse it. */
static cl_int check_kind(cl_context context, const struct weft_code *code) {
    const char *refusal = weft_pipelines_refusal(code, NULL);
    if (refusal)
        weft_context_report(context, "%s", refusal);
    return refusal ? CL_INVALID_BINARY : CL_SUCCESS;
}

static cl_int load_binaries(cl_program program, const size_t *lengths, const unsigned char **binaries,
                            cl_int *binary_status) {
    cl_int first_error = CL_SUCCESS;
    for (cl_uint i = 0; i < program->device_count; i++) {
        cl_int status = CL_INVALID_VALUE;
        if (lengths[i] && binaries[i])
            status = weft_code_load(program->context, binaries[i], lengths[i], &program->builds[i].code);
        if (!status)
            status = check_kind(program->context, program->builds[i].code);
        if (!status)
            status = weft_slot_code_make_ready(program, i);
        if (binary_status)
            binary_status[i] = status;
        first_error = first_error ? first_error : status;
    }
    return first_error;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *binary_status, cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_int status = check_devices(context, num_devices, devices);
    if (status || !lengths || !binaries)
        return weft_refuse(status ? status : CL_INVALID_VALUE, errcode_ret);
    cl_program program = weft_program_create(context, WEFT_FROM_BINARY, devices, num_devices);
    if (!program)
        return weft_refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    status = load_binaries(program, lengths, binaries, binary_status);
    if (status) {
        weft_discard(program);
        weft_callbacks_settle();
    }
    return weft_return(program, status, errcode_ret);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *devices, const char *kernel_names,
                                             cl_int *errcode_ret) {
    WEFT_ENTER();
    cl_int status = check_devices(context, num_devices, devices);
    if (status || !kernel_names)
        return weft_refuse(status ? status : CL_INVALID_VALUE, errcode_ret);
    cl_program program = weft_program_create(context, WEFT_FROM_BINARY, devices, num_devices);
    status = program ? weft_built_in_choose(program, kernel_names) : CL_OUT_OF_HOST_MEMORY;
    return weft_return(program && status ? weft_discard(program) : program, status, errcode_ret);
}

cl_int clRetainProgram(cl_program program) {
    WEFT_ENTER();
    return weft_retain(program, WEFT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int clReleaseProgram(cl_program program) {
    WEFT_ENTER();
    return weft_release(program, WEFT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

static cl_int reply_binary_sizes(cl_program program, struct weft_query query) {
    cl_int status = weft_reply(query, NULL, program->device_count * sizeof(size_t));
    size_t *sizes = query.value;
    for (cl_uint i = 0; !status && sizes && i < program->device_count; i++)
        sizes[i] = program->builds[i].code ? program->builds[i].code->file_bytes : 0;
    return status;
}

static cl_int reply_binaries(cl_program program, struct weft_query query) {
    cl_int status = weft_reply(query, NULL, program->device_count * sizeof(unsigned char *));
    unsigned char **targets = query.value;
    for (cl_uint i = 0; !status && targets && i < program->device_count; i++) {
        const struct weft_code *code = program->builds[i].code;
        if (code && targets[i])
            memcpy(targets[i], code->file, code->file_bytes);
    }
    return status;
}

static cl_int reply_about_executable(const struct weft_code *code, struct weft_query query) {
    if (!code)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (query.name == CL_PROGRAM_KERNEL_NAMES)
        return weft_reply_kernel_names(code->binary, query);
    return weft_reply(query, &(size_t){code->binary->kernel_count}, sizeof(size_t));
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
                        size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(program, WEFT_PROGRAM))
        return CL_INVALID_PROGRAM;
    struct weft_query query = {name, size, value, size_ret};
    if (name == CL_PROGRAM_BINARY_SIZES)
        return reply_binary_sizes(program, query);
    if (name == CL_PROGRAM_BINARIES)
        return reply_binaries(program, query);
    if (name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES)
        return reply_about_executable(weft_program_executable(program, NULL), query);
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, weft_reference_count(program)),
        WEFT_VALUE(CL_PROGRAM_CONTEXT, cl_context, program->context),
        WEFT_VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, program->device_count),
        {CL_PROGRAM_DEVICES, program->devices, program->device_count * sizeof(cl_device_id)},
        {CL_PROGRAM_SOURCE, program->source ? program->source : "", program->source_bytes + 1},
        WEFT_EMPTY(CL_PROGRAM_IL),
        WEFT_VALUE(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE),
        WEFT_VALUE(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE),
    };
    return WEFT_LOOK_UP(query, answers);
}

static cl_program_binary_type binary_type(const struct weft_code *code) {
    static const cl_program_binary_type types[] = {
        [WEFT_BINARY_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [WEFT_BINARY_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        [WEFT_BINARY_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    };
    return code ? types[code->binary->kind] : CL_PROGRAM_BINARY_TYPE_NONE;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                             void *value, size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(program, WEFT_PROGRAM))
        return CL_INVALID_PROGRAM;
    const struct weft_program_build *build =
        weft_is(device, WEFT_DEVICE) ? weft_program_build_for(program, device) : NULL;
    if (!build)
        return CL_INVALID_DEVICE;
    const char *options = build->options ? build->options : "";
    const char *log = build->log ? build->log : "";
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, build->status),
        WEFT_TEXT(CL_PROGRAM_BUILD_OPTIONS, options),
        WEFT_TEXT(CL_PROGRAM_BUILD_LOG, log),
        WEFT_VALUE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, binary_type(build->code)),
        WEFT_VALUE(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t, 0),
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

/* Queries: the size-only form, the limits that OpenCL requires, and what each object says of itself. */
#include "tests/runtime/rig.h"

#include <CL/cl_ext_weft.h>
#include <string.h>

/* `...` is the object, and whatever else comes before the name. */
#define assert_number(expected, name, function, ...)                                                         \
    do {                                                                                                     \
        uint64_t number = 0;                                                                                 \
        assert_cl(function(__VA_ARGS__, name, sizeof number, &number, NULL));                                \
        assert_int_equal(number, expected);                                                                  \
    } while (0)
#define assert_text(expected, name, function, ...)                                                           \
    do {                                                                                                     \
        char text[256];                                                                                      \
        size_t bytes = 0;                                                                                    \
        assert_cl(function(__VA_ARGS__, name, sizeof text, text, &bytes));                                   \
        assert_string_equal(text, expected);                                                                 \
        assert_int_equal(bytes, strlen(expected) + 1);                                                       \
    } while (0)

static void every_core_device_query_answers(void **state) {
    const struct fixture *cl = *state;
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; name++) {
        bool unassigned = name == 0x105F || (name > CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT && name < 0x106F);
        char value[2048];
        size_t bytes = SIZE_MAX;
        assert_int_equal(clGetDeviceInfo(cl->device, name, 0, NULL, &bytes),
                         unassigned ? CL_INVALID_VALUE : CL_SUCCESS);
        if (unassigned || !bytes)
            continue;
        assert_in_range(bytes, 1, sizeof value);
        assert_cl(clGetDeviceInfo(cl->device, name, bytes, value, NULL));
        assert_int_equal(clGetDeviceInfo(cl->device, name, bytes - 1, value, NULL), CL_INVALID_VALUE);
    }
}

static void the_device_meets_the_full_profile(void **state) {
    const struct fixture *cl = *state;
    const uint64_t least[][2] = {
        {CL_DEVICE_LOCAL_MEM_SIZE, 32 << 10},      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 << 10},
        {CL_DEVICE_MAX_CONSTANT_ARGS, 8},          {CL_DEVICE_MAX_PARAMETER_SIZE, 1024},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 128 << 20}, {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * sizeof(cl_long16)},
        {CL_DEVICE_PRINTF_BUFFER_SIZE, 1 << 20},
    };
    for (size_t i = 0; i < WEFT_COUNT(least); i++)
        assert_in_range(device_number(cl, least[i][0]), least[i][1], UINT64_MAX);
    assert_int_equal(device_number(cl, CL_DEVICE_TYPE), CL_DEVICE_TYPE_ACCELERATOR);
    assert_int_equal(device_number(cl, CL_DEVICE_PROFILING_TIMER_RESOLUTION) *
                         device_number(cl, CL_DEVICE_MAX_CLOCK_FREQUENCY),
                     1000);
    assert_true(device_number(cl, CL_DEVICE_DOUBLE_FP_CONFIG) & CL_FP_SOFT_FLOAT);
    assert_text("Weft", CL_PLATFORM_NAME, clGetPlatformInfo, NULL);
    assert_text("sim", CL_DEVICE_SPEC_WEFT, clGetDeviceInfo, cl->device);
}

static void no_version_text_looks_like_that_of_an_old_opencl(void **state) {
    const struct fixture *cl = *state;
    const cl_device_info names[] = {CL_DEVICE_VERSION, CL_DEVICE_OPENCL_C_VERSION, CL_DRIVER_VERSION};
    char texts[WEFT_COUNT(names) + 1][64];
    assert_cl(
        clGetPlatformInfo(cl->platform, CL_PLATFORM_VERSION, sizeof *texts, texts[WEFT_COUNT(names)], NULL));
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        assert_cl(clGetDeviceInfo(cl->device, names[i], sizeof *texts, texts[i], NULL));
    for (size_t i = 0; i < WEFT_COUNT(texts); i++) {
        assert_lacks(texts[i], "1.0");
        assert_lacks(texts[i], "1.1");
    }
}

static void the_platform_lists_what_all_devices_have(void **state) {
    const struct fixture *cl = *state;
    const cl_uint names[][2] = {{CL_PLATFORM_EXTENSIONS, CL_DEVICE_EXTENSIONS},
                                {CL_PLATFORM_EXTENSIONS_WITH_VERSION, CL_DEVICE_EXTENSIONS_WITH_VERSION}};
    for (size_t i = 0; i < WEFT_COUNT(names); i++) {
        char of_platform[2048] = "", of_device[sizeof of_platform] = "";
        assert_cl(clGetPlatformInfo(cl->platform, names[i][0], sizeof of_platform, of_platform, NULL));
        assert_cl(clGetDeviceInfo(cl->device, names[i][1], sizeof of_device, of_device, NULL));
        assert_memory_equal(of_platform, of_device, sizeof of_device);
        assert_non_null(memmem(of_device, sizeof of_device, "cl_khr_icd", strlen("cl_khr_icd")));
    }
}

static void contexts_and_queues_keep_their_properties(void **state) {
    const struct fixture *cl = *state;
    const cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)cl->platform, 0};
    cl_context context =
        clCreateContext(given, 2, (cl_device_id[]){cl->device, cl->device}, NULL, NULL, NULL);
    cl_ulong list[4];
    size_t bytes = 0;
    assert_cl(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof list, list, &bytes));
    assert_int_equal(bytes, sizeof given);
    assert_memory_equal(list, given, bytes);
    assert_number(1, CL_CONTEXT_NUM_DEVICES, clGetContextInfo, context);

    const cl_queue_properties order[] = {CL_QUEUE_PROPERTIES, OUT_OF_ORDER, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, cl->device, order, NULL);
    assert_cl(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &bytes));
    assert_int_equal(bytes, sizeof order);
    assert_memory_equal(list, order, bytes);
    assert_cl(clRetainContext(context));
    assert_number(2, CL_CONTEXT_REFERENCE_COUNT, clGetContextInfo, context);
    RELEASE(clReleaseContext, context, context);
    assert_number((uintptr_t)context, CL_QUEUE_CONTEXT, clGetCommandQueueInfo, queue);
    assert_number(1, CL_CONTEXT_NUM_DEVICES, clGetContextInfo, context);
    assert_cl(clReleaseCommandQueue(queue));
}

static void a_sub_buffer_inherits(void **state) {
    const struct fixture *cl = *state;
    static char array[512];
    const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY;
    cl_mem parent = clCreateBuffer(cl->context, flags, sizeof array, array, NULL);
    cl_mem part = sub_buffer(parent, 256, 100);
    assert_number(flags, CL_MEM_FLAGS, clGetMemObjectInfo, part);
    assert_number(100, CL_MEM_SIZE, clGetMemObjectInfo, part);
    assert_number(256, CL_MEM_OFFSET, clGetMemObjectInfo, part);
    assert_number((uintptr_t)&array[256], CL_MEM_HOST_PTR, clGetMemObjectInfo, part);
    assert_number((uintptr_t)parent, CL_MEM_ASSOCIATED_MEMOBJECT, clGetMemObjectInfo, part);
    RELEASE(clReleaseMemObject, parent, part);
}

static void kernels_describe_themselves(void **state) {
    const struct fixture *cl = *state;
    const char *source = SOURCE(kernel __attribute__((reqd_work_group_size(2, 3, 1))) void first(
        global const float *restrict input, local int *scratch) {
        volatile local int own[100];
        own[get_local_id(0)] = input[0];
        scratch[0] = own[1];
    } kernel void second(void){});
    cl_program program = build_program(cl, source, "-cl-kernel-arg-info");
    assert_text("first;second", CL_PROGRAM_KERNEL_NAMES, clGetProgramInfo, program);
    assert_text("-cl-kernel-arg-info", CL_PROGRAM_BUILD_OPTIONS, clGetProgramBuildInfo, program, cl->device);
    cl_kernel kernels[2];
    assert_int_equal(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    assert_cl(clCreateKernelsInProgram(program, 2, kernels, NULL));
    cl_kernel first = kernels[0];
    assert_text("first", CL_KERNEL_FUNCTION_NAME, clGetKernelInfo, first);
    assert_text("input", CL_KERNEL_ARG_NAME, clGetKernelArgInfo, first, 0);
    assert_text("float*", CL_KERNEL_ARG_TYPE_NAME, clGetKernelArgInfo, first, 0);
    assert_number(CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT, CL_KERNEL_ARG_TYPE_QUALIFIER,
                  clGetKernelArgInfo, first, 0);
    assert_number(CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ADDRESS_QUALIFIER, clGetKernelArgInfo, first, 1);
    size_t group[3];
    assert_cl(
        clGetKernelWorkGroupInfo(first, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL));
    assert_memory_equal(group, ((size_t[]){2, 3, 1}), sizeof group);
    cl_ulong local_bytes;
    assert_cl(clSetKernelArg(first, 1, 1000, NULL));
    assert_cl(clGetKernelWorkGroupInfo(first, NULL, CL_KERNEL_LOCAL_MEM_SIZE, 8, &local_bytes, NULL));
    assert_in_range(local_bytes, 1400, 1400 + 128);
    RELEASE(clReleaseKernel, kernels[0], kernels[1]);
    assert_cl(clReleaseProgram(program));
}

static void counters_grow_with_the_work(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, 64);
    cl_event event = rig_churn(rig, rig->cl.queue, buffer, 64, 50, NULL);
    assert_cl(clWaitForEvents(1, &event));
    uint64_t by_lane = event_counter(event, CL_PROFILING_LANE_INSTRUCTIONS_WEFT);
    uint64_t by_warp = event_counter(event, CL_PROFILING_WARP_INSTRUCTIONS_WEFT);
    uint64_t lines = event_counter(event, CL_PROFILING_LINES_WRITTEN_WEFT);
    assert_true(by_lane > 64 * 50);
    assert_int_equal(by_lane, by_warp * device_number(&rig->cl, CL_DEVICE_LANES_WEFT));
    assert_in_range(lines, 64 * 4 / device_number(&rig->cl, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), 64);
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseMemObject(buffer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_core_device_query_answers),
        cmocka_unit_test(the_device_meets_the_full_profile),
        cmocka_unit_test(no_version_text_looks_like_that_of_an_old_opencl),
        cmocka_unit_test(the_platform_lists_what_all_devices_have),
        cmocka_unit_test(contexts_and_queues_keep_their_properties),
        cmocka_unit_test(a_sub_buffer_inherits),
        cmocka_unit_test(kernels_describe_themselves),
        cmocka_unit_test(counters_grow_with_the_work),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

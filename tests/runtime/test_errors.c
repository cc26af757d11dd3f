/* Wrong arguments get the specification's error codes. */
#include "tests/runtime/rig.h"

#define assert_error(call, code) assert_int_equal(call, code)
/* For a call that creates an object, and is given &error. */
#define assert_refused(call, code)                                                                           \
    do {                                                                                                     \
        cl_int error = CL_SUCCESS;                                                                           \
        assert_null(call);                                                                                   \
        assert_int_equal(error, code);                                                                       \
    } while (0)

static char host[1024];

static void finding_devices(void **state) {
    cl_platform_id platform = ((struct rig *)*state)->cl.platform;
    cl_device_id device;
    cl_uint count = 9;
    assert_error(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
    assert_int_equal(count, 0);
    assert_error(clGetDeviceIDs(platform, 0, 1, &device, NULL), CL_INVALID_DEVICE_TYPE);
    assert_error(clGetDeviceIDs(platform, 1 << 9, 1, &device, NULL), CL_INVALID_DEVICE_TYPE);
    assert_error(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &device, NULL), CL_INVALID_VALUE);
    assert_error(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    assert_cl(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL));
}

static void contexts_and_queues(void **state) {
    const struct fixture *cl = *state;
    cl_context_properties platform = (cl_context_properties)cl->platform;
    const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0};
    const cl_context_properties unknown[] = {CL_CONTEXT_PLATFORM, platform, 1, 1, 0};
    assert_refused(clCreateContext(twice, 1, &cl->device, NULL, NULL, &error), CL_INVALID_PROPERTY);
    assert_refused(clCreateContext(unknown, 1, &cl->device, NULL, NULL, &error), CL_INVALID_PROPERTY);
    assert_refused(clCreateContext(NULL, 1, &cl->device, NULL, host, &error), CL_INVALID_VALUE);
    assert_refused(clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, &error),
                   CL_DEVICE_NOT_FOUND);

    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | OUT_OF_ORDER, 0};
    const cl_queue_properties sized[] = {CL_QUEUE_SIZE, 16, 0};
    assert_refused(clCreateCommandQueue(cl->context, cl->device, 1 << 9, &error), CL_INVALID_VALUE);
    assert_refused(clCreateCommandQueue(cl->context, NULL, 0, &error), CL_INVALID_DEVICE);
    assert_refused(clCreateCommandQueueWithProperties(cl->context, cl->device, on_device, &error),
                   CL_INVALID_QUEUE_PROPERTIES);
    assert_refused(clCreateCommandQueueWithProperties(cl->context, cl->device, sized, &error),
                   CL_INVALID_VALUE);
}

static void handles_of_another_kind_or_released(void **state) {
    const struct fixture *cl = *state;
    assert_error(clFinish((cl_command_queue)cl->context), CL_INVALID_COMMAND_QUEUE);
    assert_error(clRetainContext((cl_context)cl->queue), CL_INVALID_CONTEXT);
    assert_error(clReleaseEvent((cl_event)cl->device), CL_INVALID_EVENT);
    cl_mem buffer = make_buffer(cl, 16, NULL);
    assert_cl(clReleaseMemObject(buffer));
    assert_error(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    assert_error(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, 4, host, NO_EVENTS),
                 CL_INVALID_MEM_OBJECT);
}

static void creating_buffers(void **state) {
    const struct fixture *cl = *state;
    const struct {
        cl_mem_flags flags;
        size_t size;
        void *host;
        cl_int error;
    } cases[] = {
        {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, CL_INVALID_VALUE},
        {CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 4, NULL, CL_INVALID_VALUE},
        {CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host, CL_INVALID_VALUE},
        {1 << 20, 4, NULL, CL_INVALID_VALUE},
        {0, 0, NULL, CL_INVALID_BUFFER_SIZE},
        {0, device_number(cl, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, NULL, CL_INVALID_BUFFER_SIZE},
        {0, 4, host, CL_INVALID_HOST_PTR},
        {CL_MEM_COPY_HOST_PTR, 4, NULL, CL_INVALID_HOST_PTR},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_refused(clCreateBuffer(cl->context, cases[i].flags, cases[i].size, cases[i].host, &error),
                       cases[i].error);
}

static void creating_sub_buffers(void **state) {
    const struct fixture *cl = *state;
    cl_mem parent = clCreateBuffer(cl->context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 512, NULL, NULL);
    cl_mem part = sub_buffer(parent, 128, 256);
    const struct {
        cl_mem parent;
        cl_mem_flags flags;
        cl_buffer_region region;
        cl_int error;
    } cases[] = {
        {part, 0, {0, 4}, CL_INVALID_MEM_OBJECT},
        {parent, CL_MEM_READ_WRITE, {0, 4}, CL_INVALID_VALUE},
        {parent, CL_MEM_HOST_READ_ONLY, {0, 4}, CL_INVALID_VALUE},
        {parent, CL_MEM_ALLOC_HOST_PTR, {0, 4}, CL_INVALID_VALUE},
        {parent, 0, {0, 0}, CL_INVALID_BUFFER_SIZE},
        {parent, 0, {384, 129}, CL_INVALID_VALUE},
        {parent, 0, {128, SIZE_MAX}, CL_INVALID_VALUE},
        {parent, 0, {64, 4}, CL_MISALIGNED_SUB_BUFFER_OFFSET},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_refused(clCreateSubBuffer(cases[i].parent, cases[i].flags, CL_BUFFER_CREATE_TYPE_REGION,
                                         &cases[i].region, &error),
                       cases[i].error);
    assert_error(clEnqueueReadBuffer(cl->queue, part, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_OPERATION);
    assert_refused(clEnqueueMapBuffer(cl->queue, part, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS, &error),
                   CL_INVALID_OPERATION);
    RELEASE(clReleaseMemObject, part, parent);
}

static void transfers(void **state) {
    const struct fixture *cl = *state;
    cl_command_queue queue = cl->queue;
    cl_mem buffer = make_buffer(cl, 512, NULL), part = sub_buffer(buffer, 128, 128);
    assert_error(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 509, 4, host, NO_EVENTS), CL_INVALID_VALUE);
    assert_error(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 4, host, NO_EVENTS), CL_INVALID_VALUE);
    assert_error(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, NULL, NO_EVENTS), CL_INVALID_VALUE);
    assert_error(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 7, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_error(clEnqueueCopyBuffer(queue, buffer, part, 120, 0, 9, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_error(clEnqueueFillBuffer(queue, buffer, host, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    assert_error(clEnqueueFillBuffer(queue, buffer, host, 4, 2, 8, NO_EVENTS), CL_INVALID_VALUE);
    assert_error(clEnqueueFillBuffer(queue, buffer, host, 256, 0, 256, NO_EVENTS), CL_INVALID_VALUE);
    assert_refused(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                      4, NO_EVENTS, &error),
                   CL_INVALID_VALUE);
    assert_error(clEnqueueUnmapMemObject(queue, buffer, host, NO_EVENTS), CL_INVALID_VALUE);
    assert_error(clEnqueueMigrateMemObjects(queue, 1, &buffer, 1 << 5, NO_EVENTS), CL_INVALID_VALUE);

    const size_t zero[3] = {0}, beside[3] = {8, 0, 0}, into[3] = {7, 1, 0}, far[3] = {0, SIZE_MAX / 8, 0};
    const size_t region[3] = {8, 4, 2};
    assert_cl(
        clEnqueueCopyBufferRect(queue, buffer, buffer, zero, beside, region, 16, 64, 16, 64, NO_EVENTS));
    assert_error(
        clEnqueueCopyBufferRect(queue, buffer, buffer, zero, into, region, 16, 64, 16, 64, NO_EVENTS),
        CL_MEM_COPY_OVERLAP);
    const struct {
        const size_t *origin, *region, row_pitch, slice_pitch;
    } boxes[] = {{zero, zero, 0, 0},     {zero, region, 7, 0},   {zero, region, 16, 48},
                 {zero, region, 16, 72}, {zero, region, 128, 0}, {far, region, 16, 0}};
    for (size_t i = 0; i < WEFT_COUNT(boxes); i++)
        assert_error(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, boxes[i].origin, zero, boxes[i].region,
                                             boxes[i].row_pitch, boxes[i].slice_pitch, 0, 0, host, NO_EVENTS),
                     CL_INVALID_VALUE);
    RELEASE(clReleaseMemObject, part, buffer);
}

static void objects_of_another_context(void **state) {
    const struct rig *rig = *state;
    struct rig other;
    rig_open(&other, NULL, 0);
    cl_mem buffer = make_buffer(&other.cl, 4, NULL);
    cl_event events[] = {rig_user_event(rig), rig_user_event(&other)};
    assert_error(clEnqueueReadBuffer(rig->cl.queue, buffer, CL_TRUE, 0, 4, host, NO_EVENTS),
                 CL_INVALID_CONTEXT);
    assert_error(clEnqueueTask(rig->cl.queue, other.churn, NO_EVENTS), CL_INVALID_CONTEXT);
    assert_error(clEnqueueMarkerWithWaitList(rig->cl.queue, 1, &events[1], NULL), CL_INVALID_CONTEXT);
    assert_error(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
    RELEASE(clReleaseEvent, events[0], events[1]);
    assert_cl(clReleaseMemObject(buffer));
    rig_close(&other);
}

static void events(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_event user = rig_user_event(rig), none = NULL, marker;
    cl_ulong stamp;
    assert_error(clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_error(clEnqueueMarkerWithWaitList(queue, 0, &user, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_error(clEnqueueBarrierWithWaitList(queue, 1, &none, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_error(clEnqueueWaitForEvents(queue, 1, &none), CL_INVALID_EVENT);
    assert_error(clEnqueueMarker(queue, NULL), CL_INVALID_VALUE);
    assert_error(clSetEventCallback(user, CL_COMPLETE, NULL, NULL), CL_INVALID_VALUE);
    assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &user, &marker));
    assert_error(clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL),
                 CL_PROFILING_INFO_NOT_AVAILABLE);
    assert_error(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
    assert_error(clSetUserEventStatus(user, CL_RUNNING), CL_INVALID_VALUE);
    assert_cl(clSetUserEventStatus(user, CL_COMPLETE));
    assert_error(clSetUserEventStatus(user, CL_COMPLETE), CL_INVALID_OPERATION);
    assert_error(clGetEventProfilingInfo(user, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL),
                 CL_PROFILING_INFO_NOT_AVAILABLE);
    RELEASE(clReleaseEvent, user, marker);
}

static void kernel_arguments(void **state) {
    const struct rig *rig = *state;
    cl_kernel kernel = build_kernel(
        &rig->cl, "kernel void test(global int *a, local int *b, int3 c) { b[0] = c.x; *a = b[c.y]; }",
        "test");
    cl_mem buffer = make_buffer(&rig->cl, 4, NULL);
    assert_refused(clCreateKernel(rig->program, "absent", &error), CL_INVALID_KERNEL_NAME);
    assert_error(clSetKernelArg(kernel, 3, 4, host), CL_INVALID_ARG_INDEX);
    assert_error(clSetKernelArg(kernel, 0, 4, &buffer), CL_INVALID_ARG_SIZE);
    assert_error(clSetKernelArg(kernel, 0, sizeof buffer, &rig->cl.queue), CL_INVALID_MEM_OBJECT);
    assert_error(clSetKernelArg(kernel, 0, sizeof(cl_ulong), &(cl_ulong){1024}), CL_INVALID_MEM_OBJECT);
    assert_error(clSetKernelArg(kernel, 1, 4, host), CL_INVALID_ARG_VALUE);
    assert_error(clSetKernelArg(kernel, 1, 0, NULL), CL_INVALID_ARG_SIZE);
    assert_error(clSetKernelArg(kernel, 2, 12, host), CL_INVALID_ARG_SIZE);
    assert_error(clSetKernelArg(kernel, 2, 16, NULL), CL_INVALID_ARG_VALUE);
    assert_cl(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    assert_cl(clSetKernelArg(kernel, 1, 4, NULL));
    assert_error(clEnqueueTask(rig->cl.queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
    assert_cl(clSetKernelArg(kernel, 2, sizeof(cl_int3), &(cl_int3){{0}}));
    assert_cl(clEnqueueTask(rig->cl.queue, kernel, NO_EVENTS));
    assert_cl(clFinish(rig->cl.queue));
    assert_cl(clReleaseMemObject(buffer));
    assert_error(clEnqueueTask(rig->cl.queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
    assert_cl(clReleaseKernel(kernel));
}

static void ranges(void **state) {
    const struct fixture *cl = *state;
    cl_program program = build_program(cl,
                                       "kernel void loose(void) {} kernel "
                                       "__attribute__((reqd_work_group_size(4, 2, 1))) void fixed(void) {}",
                                       NULL);
    cl_kernel loose = program_kernel(program, "loose"), fixed = program_kernel(program, "fixed");
    size_t most = device_number(cl, CL_DEVICE_MAX_WORK_GROUP_SIZE), huge = (size_t)1 << 32;
    const struct {
        cl_kernel kernel;
        struct range range;
        cl_uint dimensions;
        cl_int error;
    } cases[] = {
        {loose, {{1}, {1}, {0}}, 0, CL_INVALID_WORK_DIMENSION},
        {loose, {{1}, {1}, {0}}, 4, CL_INVALID_WORK_DIMENSION},
        {loose, {{huge}, {1}, {0}}, 1, CL_INVALID_GLOBAL_WORK_SIZE},
        {loose, {{8}, {1}, {huge - 4}}, 1, CL_INVALID_GLOBAL_OFFSET},
        {loose, {{8}, {1}, {SIZE_MAX}}, 1, CL_INVALID_GLOBAL_OFFSET},
        {loose, {{8}, {3}, {0}}, 1, CL_INVALID_WORK_GROUP_SIZE},
        {loose, {{8}, {0}, {0}}, 1, CL_INVALID_WORK_GROUP_SIZE},
        {loose, {{most, 2}, {most, 2}, {0}}, 2, CL_INVALID_WORK_GROUP_SIZE},
        {fixed, {{8, 8}, {2, 4}, {0}}, 2, CL_INVALID_WORK_GROUP_SIZE},
        {fixed, {{8}, {4}, {0}}, 1, CL_INVALID_WORK_GROUP_SIZE},
        {fixed, {{8, 8}, {4, 2}, {0}}, 2, CL_SUCCESS},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_error(clEnqueueNDRangeKernel(cl->queue, cases[i].kernel, cases[i].dimensions,
                                            cases[i].range.offset, cases[i].range.global,
                                            cases[i].range.local, NO_EVENTS),
                     cases[i].error);
    RELEASE(clReleaseKernel, loose, fixed);
    assert_cl(clReleaseProgram(program));
}

static void absent_features(void **state) {
    const struct rig *rig = *state;
    cl_context context = rig->cl.context;
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = 4};
    cl_uint formats = 9;
    assert_refused(clCreateImage(context, 0, &format, &shape, NULL, &error), CL_INVALID_OPERATION);
    assert_refused(clCreateSamplerWithProperties(context, NULL, &error), CL_INVALID_OPERATION);
    assert_refused(clCreatePipe(context, 0, 4, 4, NULL, &error), CL_INVALID_OPERATION);
    assert_refused(clCreateProgramWithIL(context, host, 4, &error), CL_INVALID_OPERATION);
    assert_refused(clCreateProgramWithBuiltInKernels(context, 1, rig->devices, "none", &error),
                   CL_INVALID_VALUE);
    assert_null(clSVMAlloc(context, 0, 4, 0));
    assert_error(clSetKernelArgSVMPointer(rig->churn, 0, host), CL_INVALID_OPERATION);
    assert_error(clGetHostTimer(rig->cl.device, &(cl_ulong){0}), CL_INVALID_OPERATION);
    assert_cl(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &formats));
    assert_int_equal(formats, 0);
    assert_error(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_BUFFER, 0, NULL, &formats),
                 CL_INVALID_VALUE);
    cl_mem buffer = make_buffer(&rig->cl, 4, NULL);
    assert_error(clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, sizeof host, host, NULL), CL_INVALID_MEM_OBJECT);
    assert_error(clGetImageInfo(buffer, CL_IMAGE_WIDTH, sizeof host, host, NULL), CL_INVALID_MEM_OBJECT);
    assert_error(clRetainSampler((cl_sampler)buffer), CL_INVALID_SAMPLER);
    assert_cl(clReleaseMemObject(buffer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finding_devices),
        cmocka_unit_test(contexts_and_queues),
        cmocka_unit_test(handles_of_another_kind_or_released),
        cmocka_unit_test(creating_buffers),
        cmocka_unit_test(creating_sub_buffers),
        cmocka_unit_test(transfers),
        cmocka_unit_test(objects_of_another_context),
        cmocka_unit_test(events),
        cmocka_unit_test(kernel_arguments),
        cmocka_unit_test(ranges),
        cmocka_unit_test(absent_features),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

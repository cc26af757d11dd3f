/* The table through which the ICD loader calls, and the entry points that have nothing to do. */
#include "runtime/opencl/api.h"

#ifdef __clang__
#pragma clang diagnostic ignored "-Wc2x-extensions" /* parameters without names */
#endif

#define REJECTS(error, name, ...)                                                                            \
    static cl_int absent_##name(__VA_ARGS__) {                                                               \
        return error;                                                                                        \
    }
#define FAILS(name, ...) REJECTS(CL_INVALID_OPERATION, name, __VA_ARGS__)
#define CREATES(type, name, ...)                                                                             \
    static type absent_##name(__VA_ARGS__, cl_int *errcode_ret) {                                            \
        return weft_refuse(CL_INVALID_OPERATION, errcode_ret);                                               \
    }
#include "runtime/opencl/absent.def"
#undef CREATES
#undef REJECTS

static cl_int no_image_formats(cl_context context, cl_mem_flags, cl_mem_object_type type, cl_uint num_entries,
                               cl_image_format *formats, cl_uint *num_formats) {
    WEFT_ENTER();
    if (!weft_is(context, WEFT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER || (formats && !num_entries))
        return CL_INVALID_VALUE;
    if (num_formats)
        *num_formats = 0;
    return CL_SUCCESS;
}

static cl_int no_host_timer(cl_device_id device, cl_ulong *) {
    WEFT_ENTER();
    return weft_is(device, WEFT_DEVICE) ? CL_INVALID_OPERATION : CL_INVALID_DEVICE;
}

static cl_int no_timers(cl_device_id device, cl_ulong *, cl_ulong *host_time) {
    return no_host_timer(device, host_time);
}

static void *no_svm_alloc(cl_context, cl_svm_mem_flags, size_t, cl_uint) {
    return NULL;
}

static void no_svm_free(cl_context, void *) {}

#define ENTRY(name) .name = name
#define REJECTS(error, name, ...) .name = absent_##name,
#define CREATES(type, name, ...) .name = absent_##name,

static const struct _cl_icd_dispatch table = {
    ENTRY(clGetPlatformIDs),
    ENTRY(clGetPlatformInfo),
    ENTRY(clGetDeviceIDs),
    ENTRY(clGetDeviceInfo),
    ENTRY(clCreateContext),
    ENTRY(clCreateContextFromType),
    ENTRY(clRetainContext),
    ENTRY(clReleaseContext),
    ENTRY(clGetContextInfo),
    ENTRY(clCreateCommandQueue),
    ENTRY(clRetainCommandQueue),
    ENTRY(clReleaseCommandQueue),
    ENTRY(clGetCommandQueueInfo),
    ENTRY(clSetCommandQueueProperty),
    ENTRY(clCreateBuffer),
    ENTRY(clRetainMemObject),
    ENTRY(clReleaseMemObject),
    ENTRY(clGetMemObjectInfo),
    ENTRY(clCreateProgramWithSource),
    ENTRY(clCreateProgramWithBinary),
    ENTRY(clRetainProgram),
    ENTRY(clReleaseProgram),
    ENTRY(clBuildProgram),
    ENTRY(clUnloadCompiler),
    ENTRY(clGetProgramInfo),
    ENTRY(clGetProgramBuildInfo),
    ENTRY(clCreateKernel),
    ENTRY(clCreateKernelsInProgram),
    ENTRY(clRetainKernel),
    ENTRY(clReleaseKernel),
    ENTRY(clSetKernelArg),
    ENTRY(clGetKernelInfo),
    ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clWaitForEvents),
    ENTRY(clGetEventInfo),
    ENTRY(clRetainEvent),
    ENTRY(clReleaseEvent),
    ENTRY(clGetEventProfilingInfo),
    ENTRY(clFlush),
    ENTRY(clFinish),
    ENTRY(clEnqueueReadBuffer),
    ENTRY(clEnqueueWriteBuffer),
    ENTRY(clEnqueueCopyBuffer),
    ENTRY(clEnqueueMapBuffer),
    ENTRY(clEnqueueUnmapMemObject),
    ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueTask),
    ENTRY(clEnqueueMarker),
    ENTRY(clEnqueueWaitForEvents),
    ENTRY(clEnqueueBarrier),
    ENTRY(clGetExtensionFunctionAddress),
    ENTRY(clSetEventCallback),
    ENTRY(clCreateSubBuffer),
    ENTRY(clSetMemObjectDestructorCallback),
    ENTRY(clCreateUserEvent),
    ENTRY(clSetUserEventStatus),
    ENTRY(clEnqueueReadBufferRect),
    ENTRY(clEnqueueWriteBufferRect),
    ENTRY(clEnqueueCopyBufferRect),
    ENTRY(clCreateSubDevices),
    ENTRY(clRetainDevice),
    ENTRY(clReleaseDevice),
    ENTRY(clCreateProgramWithBuiltInKernels),
    ENTRY(clCompileProgram),
    ENTRY(clLinkProgram),
    ENTRY(clUnloadPlatformCompiler),
    ENTRY(clGetKernelArgInfo),
    ENTRY(clEnqueueFillBuffer),
    ENTRY(clEnqueueMigrateMemObjects),
    ENTRY(clEnqueueMarkerWithWaitList),
    ENTRY(clEnqueueBarrierWithWaitList),
    ENTRY(clGetExtensionFunctionAddressForPlatform),
    ENTRY(clCreateCommandQueueWithProperties),
    ENTRY(clCloneKernel),
    ENTRY(clCreateBufferWithProperties),
    ENTRY(clSetContextDestructorCallback),
    .clGetSupportedImageFormats = no_image_formats,
    .clGetHostTimer = no_host_timer,
    .clGetDeviceAndHostTimer = no_timers,
    .clSVMAlloc = no_svm_alloc,
    .clSVMFree = no_svm_free,
#include "runtime/opencl/absent.def"
};

__attribute__((constructor)) static void give_table_to_core(void) {
    weft_platform.object.dispatch = weft_dispatch = &table;
}

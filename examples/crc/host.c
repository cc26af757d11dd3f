/* Has the core find the CRC-32 of frames of noise, and compares each with the same in C.
   usage: host BYTES...     one call for each length */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void require(cl_int status, const char *step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "host: %s gave OpenCL error %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

static cl_uint crc_in_c(const cl_uchar *frame, cl_uint bytes) {
    cl_uint remainder = ~0U;
    for (size_t bit = 0; bit < 8 * (size_t)bytes; bit++)
        remainder = (remainder >> 1) ^ ((remainder ^ frame[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    return ~remainder;
}

/* Each of the core's streams is a buffer and a count of beats. */
static cl_uint crc_by_core(cl_context context, cl_command_queue queue, cl_kernel core, cl_uchar *frame,
                           cl_uint bytes) {
    cl_uint crc = 0, results = 1;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, frame, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof crc, NULL, NULL);
    require(clSetKernelArg(core, 0, sizeof(cl_mem), &in), "s_axis");
    require(clSetKernelArg(core, 1, sizeof bytes, &bytes), "s_axis_beats");
    require(clSetKernelArg(core, 2, sizeof(cl_mem), &out), "m_axis");
    require(clSetKernelArg(core, 3, sizeof results, &results), "m_axis_beats");
    const size_t one = 1;
    cl_event call;
    require(clEnqueueNDRangeKernel(queue, core, 1, NULL, &one, &one, 0, NULL, &call), "the call");
    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof crc, &crc, 1, &call, NULL), "its result");
    clReleaseEvent(call);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    return crc;
}

int main(int argc, char **argv) {
    cl_int status;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status);
    require(status, "the context");
    cl_device_id device;
    require(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL),
            "its one device");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithBuiltInKernels(context, 1, &device, "crc32", NULL);
    cl_kernel core = clCreateKernel(program, "crc32", &status);
    require(status, "the kernel crc32");

    int wrong = 0;
    for (int i = 1; i < argc; i++) {
        cl_uint bytes = (cl_uint)strtoul(argv[i], NULL, 10);
        cl_uchar *frame = bytes ? malloc(bytes) : NULL;
        require(frame ? CL_SUCCESS : CL_INVALID_VALUE, "a frame's length");
        for (cl_uint at = 0; at < bytes; at++)
            frame[at] = (cl_uchar)((at + bytes) * 2654435761U >> 24);
        cl_uint got = crc_by_core(context, queue, core, frame, bytes), expected = crc_in_c(frame, bytes);
        printf("%u bytes: got %08x, expected %08x\n", bytes, got, expected);
        wrong += got != expected;
        free(frame);
    }
    clReleaseKernel(core);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return wrong || argc < 2 ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Runs the kernel `churn` in a slot of the first device, and prints the CPU seconds and cycles of its second
   call. */
#include "bench/host.h"
#include "bench/rtl/job.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const struct job job = job_of_arguments(argc, argv);
    const size_t bytes = job.words * sizeof(uint32_t), one = 1;
    struct host host = host_open();
    cl_int error;
    cl_program program = clCreateProgramWithBuiltInKernels(host.context, 1, &host.device, "churn", &error);
    host_check(error, "clCreateProgramWithBuiltInKernels");
    cl_kernel kernel = clCreateKernel(program, "churn", &error);
    host_check(error, "clCreateKernel");
    uint32_t *data = host_allocate(bytes);
    cl_mem buffer = host_buffer(&host, bytes, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof job.words, &job.words));
    CHECK(clSetKernelArg(kernel, 2, sizeof job.rounds, &job.rounds));

    double seconds = 0;
    int64_t cycles = 0;
    for (int call = 0; call < 2; call++) {
        cl_event event;
        job_fill(job, data);
        CHECK(clEnqueueWriteBuffer(host.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
        CHECK(clFinish(host.queue));
        double start = host_cpu_seconds();
        CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &one, &one, 0, NULL, &event));
        CHECK(clWaitForEvents(1, &event));
        seconds = host_cpu_seconds() - start;
        cycles = host_cycles(&host, event);
        CHECK(clReleaseEvent(event));
        CHECK(clEnqueueReadBuffer(host.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
        job_check(job, data);
    }
    printf("%.6f %" PRId64 "\n", seconds, cycles);
    free(data);
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return EXIT_SUCCESS;
}

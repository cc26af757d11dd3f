/* Runs the device's model through ordinary work, so that the C++ compiler can learn which of its paths are
 * hot. */
#include "base/random.h"
#include "bench/host.h"

#include <stdlib.h>

enum {
    WORDS = 32768,
    PARTS = 10,
    ITEMS = 2048,
    MOST_GROUP_ITEMS = 64,
};

int main(void) {
    static uint32_t words[WORDS];
    struct random random = {1};
    for (size_t i = 0; i < WORDS; i++)
        words[i] = random_u32(&random);

    struct host host = host_open();
    cl_kernel kernel = host_kernel(&host, "mixture");
    cl_mem out = host_buffer(&host, sizeof words, words), in = host_buffer(&host, sizeof words, words);
    size_t items = ITEMS, group;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL));
    group = group < MOST_GROUP_ITEMS ? group : MOST_GROUP_ITEMS;
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    for (cl_int part = 0; part < PARTS; part++) {
        CHECK(clSetKernelArg(kernel, 2, sizeof part, &part));
        CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    }
    CHECK(clEnqueueCopyBuffer(host.queue, out, in, 0, 0, sizeof words, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(host.queue, in, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    host_close(&host);
    return EXIT_SUCCESS;
}

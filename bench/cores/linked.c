/* Runs a plain core on so many words of noise, checks it, and prints the CPU seconds and cycles of its second
   call. usage: cores_linked crc32|burst_sum WORDS. under_cocotb.py gives the cores the same data. */
#include "bench/host.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    BURST_WORDS = 16
};

static void set_stream(cl_kernel kernel, cl_uint position, cl_mem buffer, cl_uint beats) {
    CHECK(clSetKernelArg(kernel, position, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, position + 1, sizeof beats, &beats));
}

int main(int argc, char **argv) {
    cl_uint words = argc == 3 ? (cl_uint)strtoul(argv[2], NULL, 10) : 0, bursts = words / BURST_WORDS;
    if (!bursts) {
        fputs("usage: cores_linked CORE WORDS, with 16 words or more\n", stderr);
        return EXIT_FAILURE;
    }
    bool has_master = !strcmp(argv[1], "burst_sum");
    const size_t bytes = words * sizeof(cl_uint), one = 1;
    cl_uint *noise = host_allocate(bytes), *addresses = host_allocate(bytes), *results = host_allocate(bytes);
    for (cl_uint i = 0; i < words; i++) {
        noise[i] = i * 2654435761U;
        addresses[i] = i * 7 % bursts * BURST_WORDS * sizeof(cl_uint);
    }
    struct host host = host_open();
    cl_program program = clCreateProgramWithBuiltInKernels(host.context, 1, &host.device, argv[1], NULL);
    cl_kernel kernel = clCreateKernel(program, argv[1], NULL);
    cl_mem data = host_buffer(&host, bytes, noise), list = host_buffer(&host, bytes, addresses),
           out = host_buffer(&host, bytes, NULL);
    set_stream(kernel, 0, has_master ? list : data, has_master ? bursts : bytes);
    set_stream(kernel, 2, out, has_master ? bursts : 1);
    if (has_master)
        CHECK(clSetKernelArg(kernel, 4, sizeof(cl_mem), &data));

    for (int call = 0; call < 2; call++) {
        cl_event event;
        double start = host_cpu_seconds();
        CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &one, &one, 0, NULL, &event));
        CHECK(clWaitForEvents(1, &event));
        if (call)
            printf("%.6f %" PRId64 "\n", host_cpu_seconds() - start, host_cycles(&host, event));
        CHECK(clReleaseEvent(event));
    }
    CHECK(clEnqueueReadBuffer(host.queue, out, CL_TRUE, 0, bytes, results, 0, NULL, NULL));
    bool is_right = has_master || results[0] == crc32(0, (const Bytef *)noise, bytes);
    for (cl_uint i = 0; has_master && i < bursts; i++) {
        for (cl_uint word = 0; word < BURST_WORDS; word++)
            results[i] -= noise[addresses[i] / sizeof(cl_uint) + word];
        is_right &= !results[i];
    }
    free(noise);
    free(addresses);
    free(results);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}

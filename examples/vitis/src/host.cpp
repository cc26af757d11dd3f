// Runs the filter on noise through XRT, and checks each sample against the same sum in doubles.
#include "emphasis.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

static const unsigned count = 10000;
static const double gain = 1.375, steps = 32768;

static double expected(double next, double last) {
    double rounded = std::floor(gain * (next - 0.9375 * last) * steps + 0.5);
    return std::clamp(rounded, -steps, steps - 1) / steps;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s XCLBIN\n", argv[0]);
        return 2;
    }
    xrt::device device(0);
    xrt::kernel emphasis(device, device.load_xclbin(argv[1]), "emphasis");
    xrt::bo in_buffer(device, count * sizeof(sample), emphasis.group_id(0));
    xrt::bo out_buffer(device, count * sizeof(sample), emphasis.group_id(1));
    sample *in = in_buffer.map<sample *>(), *out = out_buffer.map<sample *>();

    for (unsigned n = 0; n < count; n++)
        in[n] = 2.0 * std::rand() / RAND_MAX - 1;
    in_buffer.sync(XCL_BO_SYNC_BO_TO_DEVICE);
    emphasis(in_buffer, out_buffer, factor(gain), count).wait();
    out_buffer.sync(XCL_BO_SYNC_BO_FROM_DEVICE);

    for (unsigned n = 0; n < count; n++) {
        double right = expected(in[n], n ? in[n - 1].to_double() : 0);
        if (out[n] != right) {
            std::printf("Sample %u is %.6f, but should be %.6f.\n", n, out[n].to_double(), right);
            return 1;
        }
    }
    std::printf("All %u samples are right.\n", count);
    return 0;
}

/* Makes many short calls of the kernel `churn`, through OpenCL or through XRT. Each sets every argument, and
   is waited for. Prints the CPU microseconds of one. */
#include <xrt/xrt_kernel.h>

extern "C" {
#include "bench/host.h"
#include "bench/rtl/job.h"
}

#include <cstdio>

namespace {

const job work = {JOB_BURST, 0};
const size_t BYTES = JOB_BURST * sizeof(uint32_t);

template <typename Call> double time_calls(uint32_t count, Call call) {
    call();
    double start = host_cpu_seconds();
    for (uint32_t i = 0; i < count; i++)
        call();
    return (host_cpu_seconds() - start) / count;
}

double through_opencl(const xrt::xclbin &image, uint32_t count, uint32_t *data) {
    host cl = host_open();
    weft_xrt_xclbin_info info{};
    weft_xrt_xclbin_query(image.get_handle().get(), &info);
    const auto *file = static_cast<const unsigned char *>(info.file);
    cl_program program =
        clCreateProgramWithBinary(cl.context, 1, &cl.device, &info.file_bytes, &file, nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "churn", nullptr);
    cl_mem buffer = host_buffer(&cl, BYTES, data);
    double seconds = time_calls(count, [&] {
        const size_t one = 1;
        cl_event event = nullptr;
        CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        CHECK(clSetKernelArg(kernel, 1, sizeof work.words, &work.words));
        CHECK(clSetKernelArg(kernel, 2, sizeof work.rounds, &work.rounds));
        CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, nullptr, &one, &one, 0, nullptr, &event));
        CHECK(clWaitForEvents(1, &event));
        CHECK(clReleaseEvent(event));
    });
    CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, BYTES, data, 0, nullptr, nullptr));
    return seconds;
}

double through_xrt(const xrt::xclbin &image, uint32_t count, uint32_t *data) {
    xrt::device device(0);
    xrt::kernel kernel(device, device.load_xclbin(image), "churn");
    xrt::bo buffer(device, data, BYTES, 0);
    buffer.sync(XCL_BO_SYNC_BO_TO_DEVICE);
    double seconds = time_calls(count, [&] { kernel(buffer, work.words, work.rounds).wait2(); });
    buffer.sync(XCL_BO_SYNC_BO_FROM_DEVICE);
    return seconds;
}

} // namespace

int main(int argc, char **argv) {
    const std::string api = argc == 4 ? argv[1] : "";
    const long count = argc == 4 ? strtol(argv[3], nullptr, 10) : 0;
    if ((api != "opencl" && api != "xrt") || count <= 0 || count > INT32_MAX)
        errx(2, "takes opencl or xrt, the image and a number of calls; prints the CPU microseconds of one");
    uint32_t data[JOB_BURST] = {};
    double seconds = (api == "xrt" ? through_xrt : through_opencl)(xrt::xclbin(argv[2]), count, data);
    /* With no rounds, a call adds 1. */
    for (uint32_t word : data)
        if (word != count + 1)
            errx(EXIT_FAILURE, "churn gave a wrong result");
    std::printf("%.3f\n", seconds * 1e6);
}

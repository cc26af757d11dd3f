/* Xilinx's extensions to OpenCL, and a process that uses both APIs. */
#include "tests/support/files.h"
#include "tests/support/opencl.h"

#include <CL/cl_ext.h>
#include <unistd.h>
#include <xrt/xrt_kernel.h>

enum {
    WORDS = 64,
    BYTES = WORDS * sizeof(cl_uint),
};

static cl_platform_id platform;
static struct fixture sides[2];
static cl_program programs[2];

static int setup(void **state) {
    (void)state;
    cl_device_id devices[2];
    assert_cl(clGetPlatformIDs(1, &platform, NULL));
    assert_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 2, devices, NULL));
    struct weft_writer file = file_contents(getenv("IMAGE"));
    for (int i = 0; i < 2; i++) {
        sides[i].device = devices[i];
        sides[i].context = clCreateContext(NULL, 1, &devices[i], NULL, NULL, NULL);
        sides[i].queue = clCreateCommandQueueWithProperties(sides[i].context, devices[i], NULL, NULL);
        programs[i] = clCreateProgramWithBinary(sides[i].context, 1, &devices[i], &file.bytes,
                                                (const unsigned char *[]){file.data}, NULL, NULL);
    }
    free(file.data);
    return !programs[0] || !programs[1];
}

static cl_mem placed(int side, unsigned flags, cl_kernel kernel) {
    cl_mem_ext_ptr_t place = {.flags = flags, .kernel = kernel};
    cl_mem buffer = clCreateBuffer(sides[side].context, CL_MEM_EXT_PTR_XILINX, BYTES, &place, NULL);
    assert_non_null(buffer);
    return buffer;
}

static cl_uint *mapped(int side, cl_mem buffer) {
    return clEnqueueMapBuffer(sides[side].queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL,
                              NULL);
}

static void add(int side, cl_mem a, cl_mem b, cl_mem c) {
    cl_kernel vadd = program_kernel(programs[side], "vadd");
    cl_uint count = WORDS;
    assert_cl(clReleaseEvent(launch_kernel(sides[side].queue, vadd, RANGE(1, 1),
                                           ARGUMENTS(VALUE(a), VALUE(b), VALUE(c), VALUE(count)))));
    assert_cl(clFinish(sides[side].queue));
    assert_cl(clReleaseKernel(vadd));
}

static void devices_have_addresses(void **state) {
    (void)state;
    char bdf[20];
    assert_cl(clGetDeviceInfo(sides[1].device, CL_DEVICE_PCIE_BDF, sizeof bdf, bdf, NULL));
    assert_string_equal(bdf, "0000:01:00.0");
    assert_ptr_equal(xrtDeviceOpenByBDF(bdf), xclGetXrtDevice(sides[1].device, NULL));
    assert_int_equal(device_number(&sides[1], CL_DEVICE_NODMA), CL_FALSE);
}

static void compute_units_have_names_and_banks(void **state) {
    (void)state;
    __typeof__(&xclGetComputeUnitInfo) ask =
        clGetExtensionFunctionAddressForPlatform(platform, "xclGetComputeUnitInfo");
    cl_kernel broken = program_kernel(programs[0], "broken"), feed = program_kernel(programs[0], "feed");
    cl_uint count = 0;
    char name[32];
    assert_cl(clGetKernelInfo(broken, CL_KERNEL_COMPUTE_UNIT_COUNT, sizeof count, &count, NULL));
    assert_int_equal(count, 2);
    assert_cl(ask(broken, 1, XCL_COMPUTE_UNIT_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "second");
    assert_int_equal(ask(broken, 2, XCL_COMPUTE_UNIT_NAME, sizeof name, name, NULL), CL_INVALID_VALUE);

    cl_ulong banks = 0;
    int bank = 0;
    cl_mem buffer = placed(0, 0, feed);
    assert_cl(ask(feed, 0, XCL_COMPUTE_UNIT_CONNECTIONS, sizeof banks, &banks, NULL));
    assert_cl(clGetMemObjectInfo(buffer, CL_MEM_BANK, sizeof bank, &bank, NULL));
    assert_true(bank > 0 && banks == 1U << bank);
    assert_cl(clReleaseMemObject(buffer) || clReleaseKernel(broken) || clReleaseKernel(feed));
}

/* No side ever migrates or maps again. */
static void a_peer_writes_into_an_exported_buffer(void **state) {
    (void)state;
    cl_mem source = placed(0, XCL_MEM_EXT_HOST_ONLY, NULL), target = placed(1, XCL_MEM_EXT_P2P_BUFFER, NULL);
    cl_uint *from = mapped(0, source), *to = mapped(1, target);
    for (cl_uint i = 0; i < WORDS; i++)
        from[i] = i;
    int descriptor = -1;
    cl_mem imported = NULL;
    assert_cl(xclGetMemObjectFd(target, &descriptor));
    assert_cl(xclGetMemObjectFromFd(sides[0].context, sides[0].device, 0, descriptor, &imported));
    add(0, source, source, imported);
    add(1, target, target, target);
    assert_cl(clReleaseMemObject(target));
    for (cl_uint i = 0; i < WORDS; i++)
        assert_int_equal(to[i], 4 * i);
    assert_cl(clReleaseMemObject(imported) || clReleaseMemObject(source));
    assert_int_equal(xclGetMemObjectFromFd(sides[0].context, sides[0].device, 0, descriptor, &imported),
                     CL_INVALID_VALUE);
    close(descriptor);
}

static void xrt_reaches_the_kernels_that_opencl_loaded(void **state) {
    (void)state;
    cl_mem buffer = placed(0, XCL_MEM_DDR_BANK1, NULL);
    cl_ulong address = 0;
    assert_cl(xclGetMemObjDeviceAddress(buffer, sides[0].device, sizeof address, &address));
    add(0, buffer, buffer, buffer);

    xclDeviceHandle handle = NULL;
    cl_kernel vadd = program_kernel(programs[0], "vadd");
    cl_uint unit = 0, value = 0;
    size_t offset = 0;
    assert_cl(clGetDeviceInfo(sides[0].device, CL_DEVICE_HANDLE, sizeof handle, &handle, NULL));
    assert_cl(xclGetComputeUnitInfo(vadd, 0, XCL_COMPUTE_UNIT_INDEX, sizeof unit, &unit, NULL));
    assert_cl(clGetKernelArgInfo(vadd, 2, CL_KERNEL_ARG_OFFSET, sizeof offset, &offset, NULL));
    assert_int_equal(xclRegRead(handle, unit, (uint32_t)offset, &value), 0);
    assert_int_equal(value, address);
    assert_cl(clReleaseMemObject(buffer) || clReleaseKernel(vadd));
}

static void streams_from_the_host_are_refused(void **state) {
    (void)state;
    __typeof__(&clCreateStream) create = clGetExtensionFunctionAddressForPlatform(platform, "clCreateStream");
    cl_int status = 0;
    assert_null(create(sides[0].device, XCL_STREAM_READ_ONLY, CL_STREAM, NULL, &status));
    assert_int_equal(status, CL_INVALID_OPERATION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_have_addresses),
        cmocka_unit_test(compute_units_have_names_and_banks),
        cmocka_unit_test(a_peer_writes_into_an_exported_buffer),
        cmocka_unit_test(xrt_reaches_the_kernels_that_opencl_loaded),
        cmocka_unit_test(streams_from_the_host_are_refused),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}

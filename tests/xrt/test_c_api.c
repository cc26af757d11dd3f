/* XRT's C API, and the older one of xclhal2.h. */
#include "tests/support/files.h"

#include <errno.h>
#include <experimental/xclbin_util.h>
#include <experimental/xrt_kernel.h>
#include <xclhal2.h>

enum {
    WORDS = 64,
    BYTES = WORDS * sizeof(uint32_t),
    /* Registers of vadd. */
    CONTROL = 0x00,
    A = 0x10,
    B = 0x1c,
    C = 0x28,
    COUNT = 0x34,
    START = 1,
    DONE = 2,
};

static xrtDeviceHandle device;
static xuid_t uuid;

/* As older hosts do, which read the file and its uuid themselves. */
static int setup(void **state) {
    (void)state;
    struct weft_writer file = file_contents(getenv("IMAGE"));
    device = xrtDeviceOpen(0);
    int result = xrtDeviceLoadXclbin(device, (const axlf *)file.data) || xclbin_uuid(file.data, uuid);
    free(file.data);
    return result;
}

static void count_up(uint32_t *words) {
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
}

static void assert_times(const uint32_t *words, uint32_t factor) {
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(words[i], factor * i);
}

static void a_run_takes_its_arguments_by_the_kernels_types(void **state) {
    (void)state;
    uint32_t words[WORDS];
    count_up(words);
    xrtKernelHandle vadd = xrtPLKernelOpen(device, uuid, "vadd");
    xrtBufferHandle a = xrtBOAllocUserPtr(device, words, BYTES, 0, xrtKernelArgGroupId(vadd, 0));
    xrtBufferHandle c = xrtBOAlloc(device, BYTES, 0, xrtKernelArgGroupId(vadd, 2));
    assert_int_equal(xrtBOSync(a, XCL_BO_SYNC_BO_TO_DEVICE, BYTES, 0), 0);
    xrtRunHandle run = xrtKernelRun(vadd, a, a, c, WORDS);
    assert_int_equal(xrtRunWait(run), ERT_CMD_STATE_COMPLETED);
    assert_int_equal(xrtRunSetArg(run, 1, c) || xrtKernelClose(vadd) || xrtRunStart(run), 0);
    assert_int_equal(xrtRunWaitFor(run, 1000), ERT_CMD_STATE_COMPLETED);
    assert_int_equal(xrtBOSync(c, XCL_BO_SYNC_BO_FROM_DEVICE, BYTES, 0), 0);
    assert_times(xrtBOMap(c), 3);
    assert_int_equal(xrtRunClose(run) || xrtBOFree(a) || xrtBOFree(c), 0);
}

static void bad_handles_and_ranges_are_refused(void **state) {
    (void)state;
    xrtBufferHandle bo = xrtBOAlloc(device, BYTES, 0, 0);
    assert_int_equal(xrtBOSync(bo, XCL_BO_SYNC_BO_TO_DEVICE, 2, SIZE_MAX), -EINVAL);
    assert_int_equal(xrtRunStart(bo), -EINVAL);
    assert_int_equal(xrtBOFree(bo), 0);
    assert_int_equal(xrtBOFree(bo), -EINVAL);
    assert_null(xrtBOMap(bo));
    assert_null(xrtBOAlloc(device, 0, 0, 0));
    assert_null(xrtBOAlloc(device, SIZE_MAX, 0, 0));
    assert_int_equal(errno, ENOMEM);
    assert_null(xrtBOAlloc(NULL, BYTES, 0, 0));
    assert_null(xrtBOAlloc(device, BYTES, XRT_BO_FLAGS_SVM, 0));
    assert_null(xrtBOImport(device, 0));
    assert_null(xrtPLKernelOpen(device, uuid, "vadd:{vadd_2}"));
    assert_null(xrtXclbinAllocRawData("WEFTIMAG", 8));
    assert_int_equal(xclExecWait(device, 1), -ENOTSUP);
}

static void add_through_registers(const xclBufferHandle buffers[3]) {
    uint32_t unit = (uint32_t)xclIPName2Index(device, "vadd:vadd_1"), control = 0;
    assert_int_equal(xclOpenContext(device, uuid, unit, false), 0);
    for (int i = 0; i < 3; i++) {
        struct xclBOProperties properties;
        assert_int_equal(xclGetBOProperties(device, buffers[i], &properties), 0);
        assert_int_equal(xclRegWrite(device, unit, (uint32_t[]){A, B, C}[i], (uint32_t)properties.paddr), 0);
    }
    assert_int_equal(xclRegWrite(device, unit, COUNT, WORDS) || xclRegWrite(device, unit, CONTROL, START), 0);
    while (!(control & DONE))
        assert_int_equal(xclRegRead(device, unit, CONTROL, &control), 0);
    assert_int_equal(xclCloseContext(device, uuid, unit), 0);
}

/* The kernel has three windows, and comes to know more buffers than that. */
static void a_host_drives_a_kernel_with_any_of_its_buffers(void **state) {
    (void)state;
    xclBufferHandle buffers[6];
    for (int i = 0; i < 6; i++) {
        buffers[i] = xclAllocBO(device, BYTES, 0, i % 2 ? XCL_BO_FLAGS_HOST_ONLY : 0);
        count_up(xclMapBO(device, buffers[i], true));
        if (i % 2 == 0)
            assert_int_equal(xclSyncBO(device, buffers[i], XCL_BO_SYNC_BO_TO_DEVICE, BYTES, 0), 0);
    }
    for (int i = 0; i < 4; i++)
        add_through_registers(&buffers[i]);
    assert_times(xclMapBO(device, buffers[5], false), 8);
    assert_int_equal(xclSyncBO(device, buffers[4], XCL_BO_SYNC_BO_FROM_DEVICE, BYTES, 0), 0);
    assert_times(xclMapBO(device, buffers[4], false), 5);

    count_up(xclMapBO(device, buffers[3], true));
    add_through_registers(&buffers[3]);
    assert_times(xclMapBO(device, buffers[5], false), 6);
    for (int i = 0; i < 6; i++)
        xclFreeBO(device, buffers[i]);
    assert_null(xclMapBO(device, buffers[0], false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_takes_its_arguments_by_the_kernels_types),
        cmocka_unit_test(bad_handles_and_ranges_are_refused),
        cmocka_unit_test(a_host_drives_a_kernel_with_any_of_its_buffers),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}

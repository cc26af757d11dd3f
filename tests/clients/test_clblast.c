/* CLBlast's routines, with its own kernels and tuning, against the host. */
#include "base/random.h"
#include "tests/support/opencl.h"

#include <clblast_c.h>

enum {
    LENGTH = 1000
};

static cl_mem make_floats(const struct fixture *fixture, float *floats, uint64_t seed) {
    random_fill_floats(&(struct random){seed}, floats, LENGTH);
    return make_buffer(fixture, LENGTH * sizeof *floats, floats);
}

/* Three vectors on the host and on the device. A routine leaves its result in the last. */
struct operands {
    float x[LENGTH], y[LENGTH], z[LENGTH];
    cl_mem buffers[3];
};

static void open_operands(const struct fixture *fixture, struct operands *operands) {
    operands->buffers[0] = make_floats(fixture, operands->x, 1);
    operands->buffers[1] = make_floats(fixture, operands->y, 2);
    operands->buffers[2] = make_floats(fixture, operands->z, 3);
}

static void check_z_and_close(const struct fixture *fixture, const struct operands *operands) {
    float seen[LENGTH];
    read_buffer(fixture, operands->buffers[2], sizeof seen, seen);
    for (size_t i = 0; i < LENGTH; i++)
        if (seen[i] != operands->z[i])
            fail_msg("element %zu is %g, not %g", i, seen[i], operands->z[i]);
    for (size_t i = 0; i < WEFT_COUNT(operands->buffers); i++)
        assert_cl(clReleaseMemObject(operands->buffers[i]));
}

static void saxpy(void **state) {
    struct fixture *fixture = *state;
    struct operands data;
    open_operands(fixture, &data);
    assert_cl(CLBlastSaxpy(LENGTH, 3, data.buffers[0], 0, 1, data.buffers[2], 0, 1, &fixture->queue, NULL));
    for (size_t i = 0; i < LENGTH; i++)
        data.z[i] += 3 * data.x[i];
    check_z_and_close(fixture, &data);
}

static void sdot(void **state) {
    struct fixture *fixture = *state;
    struct operands data;
    open_operands(fixture, &data);
    assert_cl(CLBlastSdot(LENGTH, data.buffers[2], 0, data.buffers[0], 0, 1, data.buffers[1], 0, 1,
                          &fixture->queue, NULL));
    data.z[0] = 0;
    for (size_t i = 0; i < LENGTH; i++)
        data.z[0] += data.x[i] * data.y[i];
    check_z_and_close(fixture, &data);
}

static void sgemm(void **state) {
    const size_t rows = 33, columns = 29, depth = 21;
    struct fixture *fixture = *state;
    struct operands data;
    open_operands(fixture, &data);
    assert_cl(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, rows, columns,
                           depth, 2, data.buffers[0], 0, depth, data.buffers[1], 0, columns, -1,
                           data.buffers[2], 0, columns, &fixture->queue, NULL));
    for (size_t at = 0; at < rows * columns; at++) {
        data.z[at] = -data.z[at];
        for (size_t i = 0; i < depth; i++)
            data.z[at] += 2 * data.x[at / columns * depth + i] * data.y[i * columns + at % columns];
    }
    check_z_and_close(fixture, &data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(saxpy), cmocka_unit_test(sdot),
                                       cmocka_unit_test(sgemm)};
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}

/* A kernel that reads local or private memory before writing it finds nothing of another context's. */
#include "tests/isolation/rig.h"

static const char source[] = SOURCE(
    constant int secret = 0x5ec2e7;

    kernel void in_local(global int *found, int writes, volatile local int *all) {
        for (int i = get_global_id(0); i < 8192; i += get_global_size(0)) {
            if (writes) all[i] = secret;
            if (all[i] == secret) *found = 1;
        }
    }
    kernel void in_private(global int *found, int writes, local int *unused) {
        volatile int own[40];
        for (int i = 0; i < 40; i++) {
            if (writes) own[i] = secret;
            if (own[i] == secret) *found = 1;
        }
    });

static cl_int finds_secret(const struct fixture *fixture, const char *name, cl_int writes,
                           size_t local_bytes) {
    cl_int found = 0;
    cl_kernel kernel = build_kernel(fixture, source, name);
    run_kernel(fixture, kernel, RANGE(256, 16),
               ARGUMENTS(MEMORY(&found, 4), VALUE(writes), LOCAL(local_bytes)));
    assert_cl(clReleaseKernel(kernel));
    return found;
}

static void check(const struct fixture *first, const char *name, size_t local_bytes) {
    struct fixture second;
    open_listening(&second);
    for (int round = 0; round < 2; round++) {
        assert_true(finds_secret(first, name, 1, local_bytes));
        assert_true(finds_secret(first, name, 0, local_bytes));
        assert_false(finds_secret(&second, name, 0, local_bytes));
    }
    fixture_close(&second);
}

static void local_memory_is_erased(void **state) {
    check(*state, "in_local", 32768);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_memory_is_erased),
    };
    return cmocka_run_group_tests(tests, listening_setup, fixture_teardown);
}

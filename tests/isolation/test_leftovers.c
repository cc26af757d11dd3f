/* A kernel that reads local memory before writing it finds nothing of another context's. */
#include "tests/isolation/rig.h"

static const char source[] = SOURCE(
    kernel void search(global int *found, int writes, int words, volatile local int *all) {
        for (int i = get_local_id(0); i < words; i += get_local_size(0)) {
            if (writes) all[i] = 0x5ec2e7;
            if (all[i] == 0x5ec2e7) *found = 1;
        }
    });

static cl_int finds_secret(const struct fixture *fixture, cl_int writes) {
    cl_int found = 0, words = (cl_int)device_number(fixture, CL_DEVICE_LOCAL_MEM_SIZE) / 4;
    cl_kernel kernel = build_kernel(fixture, source, "search");
    run_kernel(fixture, kernel, RANGE(16, 16),
               ARGUMENTS(MEMORY(&found, 4), VALUE(writes), VALUE(words), LOCAL(words * sizeof(cl_int))));
    assert_cl(clReleaseKernel(kernel));
    return found;
}

static void local_memory_is_erased_between_contexts(void **state) {
    struct fixture second;
    open_listening(&second);
    for (int round = 0; round < 2; round++) {
        assert_true(finds_secret(*state, 1));
        assert_true(finds_secret(*state, 0));
        assert_false(finds_secret(&second, 0));
    }
    fixture_close(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(local_memory_is_erased_between_contexts)};
    return cmocka_run_group_tests(tests, listening_setup, fixture_teardown);
}

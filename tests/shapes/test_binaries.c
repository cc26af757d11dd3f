/* Programs and their binaries in a context of two devices, of which only one has double precision. The
   runtime is linked in, so that the linker can put this file's functions under it. */
#include "compiler/client/client.h"
#include "formats/binary.h"
#include "tests/runtime/rig.h"
#include "transport/transport.h"

#include <CL/cl_ext_weft.h>
#include <stdlib.h>
#include <string.h>

enum {
    HARDWARE,
    SOFTWARE,
    DEVICES
};

struct weft_transport *__real_weft_sim_open(struct weft_message *error);

struct weft_transport *__wrap_weft_sim_open(struct weft_message *error) {
    static int opened;
    setenv("WEFT_SHAPE", opened++ == HARDWARE ? "double=1" : "small", 1);
    return __real_weft_sim_open(error);
}

static int builds;

enum weft_build_status __real_weft_build(const struct weft_build_request *request,
                                         struct weft_build_result *result);

enum weft_build_status __wrap_weft_build(const struct weft_build_request *request,
                                         struct weft_build_result *result) {
    builds++;
    return __real_weft_build(request, result);
}

static const char source[] = "kernel void test(global double *x) { *x = sqrt(*x) / 3 + 0x1p-40; }";

/* Returns the instructions that the kernel took. */
static uint64_t run_on(const struct rig *rig, cl_program program, int device) {
    struct fixture cl = {rig->cl.platform, rig->devices[device], rig->cl.context,
                         rig_queue(rig, device, IN_ORDER)};
    double x[] = {2.25};
    cl_kernel kernel = program_kernel(program, "test");
    cl_event event = run_kernel_event(&cl, kernel, RANGE(1, 1), ARGUMENTS(ARRAY(x)));
    assert_true(x[0] == 0.5 + 0x1p-40);
    uint64_t instructions = event_counter(event, CL_PROFILING_LANE_INSTRUCTIONS_WEFT);
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseCommandQueue(cl.queue));
    return instructions;
}

static void assert_each_runs_its_own_build(const struct rig *rig, cl_program program) {
    assert_true(4 * run_on(rig, program, HARDWARE) < run_on(rig, program, SOFTWARE));
    assert_cl(clReleaseProgram(program));
}

struct file {
    unsigned char *data;
    size_t bytes;
};

/* Releases the program. */
static struct file binary_of(cl_program program, int device) {
    size_t sizes[DEVICES];
    unsigned char *files[DEVICES] = {0};
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    files[device] = malloc(sizes[device]);
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof files, files, NULL));
    assert_cl(clReleaseProgram(program));
    return (struct file){files[device], sizes[device]};
}

/* Gives the file to both devices, and frees it. */
static cl_program load(const struct rig *rig, struct file file, cl_int *statuses) {
    cl_program program =
        clCreateProgramWithBinary(rig->cl.context, DEVICES, rig->devices, (size_t[]){file.bytes, file.bytes},
                                  (const unsigned char *[]){file.data, file.data}, statuses, NULL);
    free(file.data);
    return program;
}

/* Frees the file. */
static struct weft_binary *parse(struct file file) {
    const char *problem = NULL;
    struct weft_binary *binary = weft_binary_parse(file.data, file.bytes, &problem);
    assert_non_null(binary);
    free(file.data);
    return binary;
}

static void source_is_built_once_for_each_kind_of_device(void **state) {
    const struct rig *rig = *state;
    builds = 0;
    cl_program program = build_program(&rig->cl, source, "");
    assert_int_equal(builds, DEVICES);
    assert_each_runs_its_own_build(rig, program);
}

static void objects_are_linked_for_each_device(void **state) {
    const struct rig *rig = *state;
    cl_program object = clCreateProgramWithSource(rig->cl.context, 1, (const char *[]){source}, NULL, NULL);
    assert_cl(clCompileProgram(object, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    assert_each_runs_its_own_build(rig,
                                   clLinkProgram(rig->cl.context, 0, NULL, "", 1, &object, NULL, NULL, NULL));
    assert_cl(clReleaseProgram(object));
}

static void the_binary_of_either_device_suits_both_with_no_compiler(void **state) {
    const struct rig *rig = *state;
    for (int device = 0; device < DEVICES; device++) {
        struct file file = binary_of(build_program(&rig->cl, source, ""), device);
        builds = 0;
        cl_program program = load(rig, file, NULL);
        assert_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
        assert_int_equal(builds, 0);
        assert_each_runs_its_own_build(rig, program);
    }
}

static void a_program_without_doubles_has_one_build(void **state) {
    const struct rig *rig = *state;
    for (int device = 0; device < DEVICES; device++) {
        struct weft_binary *binary = parse(binary_of(build_program(&rig->cl, rig_source, ""), device));
        assert_true(!binary->features && !binary->software_build && binary->bitcode_bytes);
        weft_binary_free(binary);
    }
}

static struct file without_software_build(const struct rig *rig, uint32_t most_bitcode_bytes) {
    struct weft_binary *binary = parse(binary_of(build_program(&rig->cl, source, ""), HARDWARE)),
                       cut = *binary;
    assert_int_equal(binary->features, WEFT_FEATURE_DOUBLE);
    cut.software_build = NULL;
    if (cut.bitcode_bytes > most_bitcode_bytes)
        cut.bitcode_bytes = most_bitcode_bytes;
    struct file file = {0};
    file.data = weft_binary_serialize(&cut, &file.bytes);
    weft_binary_free(binary);
    return file;
}

static void a_missing_build_is_made_from_the_bitcode(void **state) {
    const struct rig *rig = *state;
    struct file file = without_software_build(rig, UINT32_MAX);
    builds = 0;
    cl_program program = load(rig, file, NULL);
    assert_int_equal(builds, 1);
    assert_each_runs_its_own_build(rig, program);
}

static void a_binary_that_cannot_be_built_again_is_refused(void **state) {
    const struct rig *rig = *state;
    cl_int statuses[DEVICES];
    assert_null(load(rig, without_software_build(rig, 100), statuses));
    assert_int_equal(statuses[HARDWARE], CL_SUCCESS);
    assert_int_equal(statuses[SOFTWARE], CL_INVALID_BINARY);
    assert_contains(take_messages(), "needs hardware that the device lacks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_is_built_once_for_each_kind_of_device),
        cmocka_unit_test(objects_are_linked_for_each_device),
        cmocka_unit_test(the_binary_of_either_device_suits_both_with_no_compiler),
        cmocka_unit_test(a_program_without_doubles_has_one_build),
        cmocka_unit_test(a_missing_build_is_made_from_the_bitcode),
        cmocka_unit_test(a_binary_that_cannot_be_built_again_is_refused),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

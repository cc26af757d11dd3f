/* The `weft` program, run from a shell as a user would. */
#include "cli/support/files.h"
#include "cli/support/json.h"
#include "cli/support/platform.h"
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

static void write_text(const char *path, const char *text) {
    assert_true(file_write(path, text, strlen(text)));
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_shell_says(2, "weft", "usage: weft COMMAND");
    assert_shell_says(2, "weft lsit", "no command \"lsit\"");
    assert_shell_says(2, "weft list --yaml", "no option --yaml");
    assert_shell_says(2, "weft list -json", "no option -json");
    assert_shell_says(2, "weft list sim", "does not take \"sim\"");
    assert_shell_says(2, "weft choose --memory", "--memory needs a value");
    assert_shell_says(2, "weft choose --memory lots", "\"lots\" is not a size");
    assert_shell_says(2, "weft choose --compute-units 2K", "\"2K\" is not a number");
    assert_shell_says(1, "WEFT_MAX_CYCLES=soon weft exec true", "WEFT_MAX_CYCLES is \"soon\"");
    assert_shell_says(1, "WEFT_DEVICES=abacus weft list", "abacus");
    assert_shell_says(2, "weft help link hls", "one command");
    assert_shell_says(2, "weft link k.v -xy", "no option -xy");
    assert_shell_says(2, "weft link k.v -o k.image --card ''", "--card needs a value");
    assert_shell_says(2, "weft hls k.cl -o ''", "-o needs a value");
    assert_shell_says(1, "weft link k.v -o absent/k.image", "cannot write absent/k.image");
    assert_shell_says(1, "weft link k.v -o .", "Is a directory");
}

static void list_agrees_with_opencl(void **state) {
    (void)state;
    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    json_auto_t *list =
        json_loads(run_shell(0, "OCL_ICD_VENDORS=none WEFT_DEVICES=sim,sim weft list --json"), 0, NULL);
    const json_t *devices = json_object_get(list, "devices"), *device = json_array_get(devices, 1);
    assert_int_equal(description_number(list, "version"), 1);
    assert_int_equal(json_array_size(devices), 2);
    assert_string_equal(description_text(device, "device"), "sim");
    assert_true(description_is_simulated(device));
    assert_int_equal(description_number(device, "global_memory_bytes"),
                     device_number(&fixture, CL_DEVICE_GLOBAL_MEM_SIZE));
    assert_shell_says(0, "weft list", "local memory       32 KB\n");
    fixture_close(&fixture);
}

static void choose_prints_a_value_for_weft_devices(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, "weft choose --simulator --memory 64M --extension cl_khr_fp64"),
                        "sim\n");
    assert_string_equal(
        run_shell(1, "weft choose --card --local-memory 1M"),
        "weft: no device is a card\nweft: no device has 1 MB of local memory; the most is 32 KB\n");
}

static void exec_stands_in_for_the_program(void **state) {
    (void)state;
    assert_shell_says(0, "OCL_ICD_VENDORS=libpocl.so.2 weft exec clinfo --list", "Platform #0: Weft");
    assert_string_equal(run_shell(0, "weft exec printf '[%s]' --help 'a  b' ''"), "[--help][a  b][]");
    run_shell(42, "weft exec -- sh -c 'exit 42'");
    assert_shell_says(127, "weft exec no-such-program", "cannot run no-such-program");
    assert_shell_says(127, "cp /bin/true mine && weft exec mine", "put ./ before it");
    assert_shell_says(126, "weft exec /", "cannot run /");
    assert_shell_says(2, "weft exec", "needs a program");
    assert_shell_says(0, "weft exec sh -c 'kill -USR1 $$'; kill -l $?", "USR1");
    run_shell(9,
              "weft exec sh -c 'trap \"exit 9\" TERM; kill $PPID; for i in $(seq 900); do sleep 0.1; done'");
}

static void exec_sets_only_what_the_user_has_not(void **state) {
    (void)state;
    assert_shell_says(0, "weft exec printenv OPENCV_OPENCL_DEVICE", ":ACCELERATOR:");
    assert_shell_says(0, "WEFT_DEVICE_TYPE=gpu weft exec printenv OPENCV_OPENCL_DEVICE", ":GPU:");
    assert_shell_says(0, "weft exec --device-type cpu printenv OPENCV_OPENCL_DEVICE", ":CPU:");
    assert_shell_says(0, "OPENCV_OPENCL_DEVICE=disabled weft exec printenv OPENCV_OPENCL_DEVICE", "disabled");
    run_shell(1, "weft exec printenv WEFT_PROGRESS");
    assert_shell_says(0, "script -qec 'weft exec printenv WEFT_PROGRESS' /dev/null", "1");
    assert_shell_says(0, "WEFT_PROGRESS=0 script -qec 'weft exec printenv WEFT_PROGRESS' /dev/null", "0");
}

static cl_program load_binary(const struct fixture *fixture, const char *path) {
    cl_int error;
    struct weft_writer binary = {0};
    assert_true(file_read(path, 1, &binary));
    cl_program program = clCreateProgramWithBinary(fixture->context, 1, &fixture->device, &binary.bytes,
                                                   (const unsigned char **)&binary.data, NULL, &error);
    assert_cl(error);
    free(binary.data);
    return program;
}

/* Releases the program too. */
static int run_answer_kernel(const struct fixture *fixture, cl_program program) {
    int answer[1] = {0};
    run_kernel_named(fixture, program, "answer", RANGE(1, 1), ARGUMENTS(ARRAY(answer)));
    assert_cl(clReleaseProgram(program));
    return answer[0];
}

static void compile_makes_binaries_that_run(void **state) {
    (void)state;
    run_shell(0, "mkdir 'my kernels' 'my headers'");
    write_text("my kernels/beside.h", "#define BESIDE 1000\n");
    write_text("my headers/far.h", "#define FAR 200\n");
    write_text("my kernels/k.cl",
               "\xef\xbb\xbf#include \"beside.h\"\r\n#include <far.h> // \xc3\xa9\r\n"
               "kernel void answer(global int *a) { *a = BESIDE + FAR + SUM + sizeof TEXT; }\r\n");
#define OPTIONS " -I 'my headers' -D 'SUM=10 + 20' '-DTEXT=\"a \\\\\"' -cl-mad-enable"
    assert_string_equal(run_shell(0, "weft compile 'my kernels/k.cl' -o k.bin" OPTIONS), "");
    run_shell(0, "weft compile -c -ok.o 'my kernels/k.cl'" OPTIONS);

    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    cl_program executable = load_binary(&fixture, "k.bin"), object = load_binary(&fixture, "k.o");
    assert_cl(clBuildProgram(executable, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(run_answer_kernel(&fixture, executable), 1234);
    cl_program linked = clLinkProgram(fixture.context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL);
    assert_int_equal(run_answer_kernel(&fixture, linked), 1234);
    assert_cl(clReleaseProgram(object));
    fixture_close(&fixture);
}

/* A pipeline cannot have three lanes, so a link that fails for that reason has tried to make one. */
static void a_binary_never_runs_on_the_simt_unit_when_pipelines_are_wanted(void **state) {
    (void)state;
    write_text("say.cl", "__attribute__((num_simd_work_items(3))) kernel void say(int n) {}\n");
    run_shell(0, "weft compile say.cl -o say.bin && weft compile -c say.cl -o say.o");
    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    cl_program executable = load_binary(&fixture, "say.bin"), object = load_binary(&fixture, "say.o");
    assert_int_equal(clBuildProgram(executable, 0, NULL, "-w -weft-hls", NULL, NULL),
                     CL_BUILD_PROGRAM_FAILURE);
    assert_log_contains(&fixture, executable, "weft compile -weft-hls");
    assert_int_equal(clBuildProgram(object, 0, NULL, "-weft-hls", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_contains(&fixture, object, "num_simd_work_items must be");

    char drivers[2][64];
    struct weft_writer binary = {0};
    assert_true(file_read("say.bin", 1, &binary));
    cl_int loaded, linked;
    assert_cl(clGetDeviceInfo(fixture.device, CL_DRIVER_VERSION, sizeof *drivers, drivers[0], NULL));
    setenv("WEFT_HLS", "1", true);
    assert_cl(clGetDeviceInfo(fixture.device, CL_DRIVER_VERSION, sizeof *drivers, drivers[1], NULL));
    clCreateProgramWithBinary(fixture.context, 1, &fixture.device, &binary.bytes,
                              (const unsigned char **)&binary.data, NULL, &loaded);
    cl_program failed = clLinkProgram(fixture.context, 0, NULL, NULL, 1, &object, NULL, NULL, &linked);
    unsetenv("WEFT_HLS");
    assert_string_not_equal(drivers[0], drivers[1]);
    assert_int_equal(loaded, CL_INVALID_BINARY);
    assert_int_equal(linked, CL_LINK_PROGRAM_FAILURE);
    assert_log_contains(&fixture, failed, "num_simd_work_items must be");
    free(binary.data);
    assert_cl(clReleaseProgram(failed) | clReleaseProgram(object) | clReleaseProgram(executable));
    fixture_close(&fixture);
}

static void names_stay_text(void **state) {
    (void)state;
    write_text("-it's \"$(a)\" %s.cl", "kernel void k(global int *a) { *a = 1; }\n");
    run_shell(0, "weft compile -o -k.bin -- -it*.cl && test -s ./-k.bin");
    run_shell(0, "weft hls -o 'a \"$(b)\"; c' -- -it*.cl && test -s 'a \"$(b)\"; c/k.sv'");

    json_auto_t *text = json_from_text("\"\\\n \xc3\xa9 \xe9 \xed\xa0\x80 \xf0\x9f\xa7\xb5 \xc3");
    assert_string_equal(json_string_value(text), "\"\\\n \xc3\xa9 ? ??\? \xf0\x9f\xa7\xb5 ?");
}

static void a_failed_compile_says_why_and_loses_nothing(void **state) {
    (void)state;
    write_text("good.cl", "kernel void k(void) {}\n");
    write_text("bad.cl", "\nkernel void k(void) { mistake; }\n");
    run_shell(0, "weft compile good.cl -o old.bin && cp old.bin kept.bin");
    assert_shell_says(1, "weft compile bad.cl -o old.bin", "bad.cl:2:");
    assert_shell_says(1, "weft compile good.cl -o old.bin --fast", "--fast");
    assert_shell_says(1, "weft compile absent.cl -o old.bin", "cannot read absent.cl");
    assert_shell_says(1, "weft compile . -o old.bin", "Is a directory");
    assert_shell_says(1, "weft compile /dev/zero -o old.bin", "larger than the limit");
    assert_shell_says(1, "weft compile good.cl -o ./good.cl", "would overwrite the source");
    assert_shell_says(1, "weft compile good.cl -o absent/k.bin", "cannot write absent/k.bin");
    assert_shell_says(1, "weft compile good.cl -o /dev/full", "No space left");
    assert_shell_says(2, "weft compile good.cl", "needs -o");
    assert_shell_says(2, "weft compile -c good.cl bad.cl -o old.bin", "one source");
    assert_shell_says(1, "weft compile good.cl bad.cl -o old.bin", "bad.cl: the build failed");
    run_shell(0, "echo 'int f(int); kernel void k(global int *p) { *p = f(N); }' > main.cl && "
                 "echo 'int f(int x) { return x + N; }' > part.cl && weft compile main.cl part.cl -DN=2 -o "
                 "both.bin && "
                 "weft hls main.cl part.cl -DN=2 -o both");
    assert_string_equal(run_shell(0, "cmp old.bin kept.bin && cat good.cl"), "kernel void k(void) {}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(list_agrees_with_opencl),
        cmocka_unit_test(choose_prints_a_value_for_weft_devices),
        cmocka_unit_test(exec_stands_in_for_the_program),
        cmocka_unit_test(exec_sets_only_what_the_user_has_not),
        cmocka_unit_test(compile_makes_binaries_that_run),
        cmocka_unit_test(a_binary_never_runs_on_the_simt_unit_when_pipelines_are_wanted),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_failed_compile_says_why_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

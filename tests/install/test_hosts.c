/* Weft in a host program that brings a libstdc++ of its own, as conda's Python and Julia do. */
#include "tests/support/shell.h"

#define IMAGE "WEFT_DEVICES=\"sim:$BUILD/tests/slots/kernels.img\" "

/* The host's libstdc++ is older than any real one: it has the first version's name, and no function. */
static int build_host(void **state) {
    if (scratch_folder_setup(state) != 0)
        return -1;
    run_shell(0, "echo 'GLIBCXX_3.4 { };' >versions && cc -shared -xc /dev/null -o libstdc++.so.6 "
                 "-Wl,-soname,libstdc++.so.6,--version-script=versions");
    run_shell(0,
              "cc -DCL_TARGET_OPENCL_VERSION=300 -o host \"$SOURCE/tests/install/every_platform.c\" -lOpenCL "
              "-Wl,--no-as-needed,-rpath,'$ORIGIN' libstdc++.so.6");
    assert_shell_says(0, "ldd host", "/libstdc++.so.6");
    assert_lacks(run_shell(0, "ldd host | grep libstdc++"), "-linux-gnu");
    return 0;
}

static void a_kernel_runs(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, "WEFT_DEVICES=sim ./host ''"), "Weft: right\n");
}

static void the_checker_loads(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, "WEFT_DEVICES=sim WEFT_CHECK=1 ./host ''"), "Weft: right\n");
}

static void the_model_of_an_image_loads(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, IMAGE "./host ''"), "Weft: right\n");
}

static void the_model_of_a_shape_loads(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, "WEFT_DEVICES=sim WEFT_SHAPE=small WEFT_PROGRESS=0 ./host ''"),
                        "Weft: right\n");
}

/* Nor may the host's C++ bind to Weft's copy. */
static void the_libraries_export_no_cxx(void **state) {
    (void)state;
    assert_lacks(run_shell(0, "cd \"$BUILD/lib\" && nm -D --defined-only libweft.so libweft_watch.so"),
                 " _Z");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_runs),
        cmocka_unit_test(the_checker_loads),
        cmocka_unit_test(the_model_of_an_image_loads),
        cmocka_unit_test(the_model_of_a_shape_loads),
        cmocka_unit_test(the_libraries_export_no_cxx),
    };
    return cmocka_run_group_tests(tests, build_host, scratch_folder_teardown);
}

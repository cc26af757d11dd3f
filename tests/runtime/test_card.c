/* A card refuses pipelines that its bitstream lacks, and takes them once the commands in the log are run. */
#include "tests/support/shell.h"

/* The kernels' names sort differently by byte and by the rules of a language. */
#define WRITE_SOURCE                                                                                         \
    "printf '%s\\n' 'kernel void step_up(global int *p) { int a[4] = {0, STEP}; *p += a[*p]; }'"             \
    " 'kernel void Zero(global int *p) { *p = 0; }' >steps.cl"
#define RUN_LOGGED_COMMANDS                                                                                  \
    "sed -n 's/SOURCE.cl/steps.cl/; s/BUILD-OPTION.../-DSTEP=3/; s/FOLDER/card/; /^    /p' log | sh -e"

static void a_card_takes_only_the_pipelines_of_its_bitstream(void **state) {
    (void)state;
    run_shell(0, WRITE_SOURCE);
    run_shell(1, "\"$HOST\" steps.cl '-weft-hls -DSTEP=3' >log");
    assert_shell_says(0, "cat log", "build status -11\nerror: cannot load this program's pipelines");
    run_shell(0, RUN_LOGGED_COMMANDS " && test -s card/weft_region.sv");
    assert_string_equal(run_shell(0, "BITSTREAM=hls.image \"$HOST\" steps.cl '-weft-hls -DSTEP=3'"), "4\n");
    assert_string_equal(run_shell(0, "BITSTREAM=hls.image \"$HOST\" steps.cl -DSTEP=4"), "5\n");
    assert_shell_says(1, "BITSTREAM=$OTHER_IMAGE \"$HOST\" steps.cl '-weft-hls -DSTEP=3'",
                      "bitstream was not built with this image");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_card_takes_only_the_pipelines_of_its_bitstream,
                                        scratch_folder_setup, scratch_folder_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* examples/vitis, from an installed Weft, by the command of its CI job. */
#include "tests/support/shell.h"

#define IN_PROJECT "PATH=\"$PWD/my weft/bin:/usr/bin:/bin\" && cd project && "
#define JOB "sh -c \"$(sed -n 's/^ *run: \\(weft .*\\)/\\1/p' .github/workflows/simulate.yml)\""

static void its_job_passes_until_the_kernel_is_over_budget(void **state) {
    (void)state;
    run_shell(0, "cmake --install \"$BUILD\" --prefix 'my weft' && "
                 "cp -r 'my weft/share/doc/weft/examples/vitis' project");
    assert_shell_says(0, IN_PROJECT JOB, "All 10000 samples are right.");
    assert_shell_says(0, "cat project/junit.xml", "failures=\"0\"");
    assert_shell_says(1, IN_PROJECT "sed -i 's/^emphasis,1,[0-9]*/emphasis,1,9000/' budget.csv && " JOB,
                      "over budget");

    run_shell(0, IN_PROJECT "weft vitis v++ -p build/hw_emu/emphasis.xclbin -o new/folder/copy.xclbin && "
                            "cmp build/hw_emu/emphasis.xclbin new/folder/copy.xclbin");
    assert_shell_says(1, IN_PROJECT "weft vitis v++ -p build/hw_emu/emphasis.xclbin -o Makefile", "Makefile");
    assert_shell_says(0, "cat project/Makefile", "An ordinary Vitis build");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(its_job_passes_until_the_kernel_is_over_budget)};
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

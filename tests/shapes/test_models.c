/* How a shape's model is built, shared and cached, from a moved installation and with a cache that starts
   empty. The tests run in order: tiny's model is built once, and its watching model once. */
#include "tests/support/shell.h"

#include <stdlib.h>

#define WEFT "'my weft/bin/weft' "
#define TINY "WEFT_SHAPE=tiny "
#define NO_OTHER_OUTPUT " 2>&1 >/dev/null"
#define AWAIT(text, file) "timeout 300 sh -c 'until grep -qs \"" text "\" " file "; do sleep 0.05; done'; "
#define AWAIT_NO_TEMPORARIES "timeout 300 sh -c 'until [ -z \"$(ls tmp)\" ]; do sleep 0.05; done'; "
#define WITH_MOUNTS(script) "unshare -rm sh -ec \"" script "\""

static int install(void **state) {
    if (scratch_folder_setup(state) != 0)
        return -1;
    run_shell(0, "cmake --install \"$BUILD\" --prefix first && mv first 'my weft' && mkdir tmp");
    char *temporaries = realpath("tmp", NULL);
    int failed = setenv("TMPDIR", temporaries, 1) | setenv("WEFT_CACHE_DIR", "cache", 1);
    free(temporaries);
    return failed;
}

static void a_mistake_is_refused_before_anything_runs(void **state) {
    (void)state;
    assert_string_equal(run_shell(1, "WEFT_SHAPE=lanes=3 " WEFT "exec echo ran"),
                        "weft: WEFT_SHAPE is \"lanes=3\", but lanes must be 2, 4, 8 or 16\n");
    assert_shell_says(2, WEFT "exec --shape warps=5 echo ran", "warps must be 4, 8, 16, 32 or 64");
    assert_shell_says(2, WEFT "model tiny smal", "\"smal\" is neither");
    assert_shell_says(1, "WEFT_SHAPE=units=9 saxpy",
                      "weft: WEFT_SHAPE is \"units=9\", but units must be from 1 to 8");
}

static void a_card_takes_no_shape(void **state) {
    (void)state;
    assert_shell_says(1, "WEFT_DEVICES=sim,pcie " WEFT "exec --shape tiny true", "WEFT_DEVICES names a card");
    assert_shell_says(1, TINY "WEFT_DEVICES=pcie " WEFT "list", "a card's shape is its bitstream's");
}

static void the_default_and_its_memory_need_no_model(void **state) {
    (void)state;
    assert_shell_says(0, "WEFT_SHAPE=memory=3G " WEFT "list", "global memory      3 GB");
    assert_shell_says(0, "WEFT_SHAPE=default,memory=5M " WEFT "selftest", "each bit of the 5 MB holds");
    run_shell(0, WEFT "model default memory=1G && ! test -e cache/programs/*/lock");
    run_shell(0, "saxpy >plain && WEFT_SHAPE=memory=2G saxpy 2>&1 | cmp - plain");
}

static void missing_tools_and_a_full_disk_are_named(void **state) {
    (void)state;
    if (*run_shell(0, WITH_MOUNTS("mount -t tmpfs none tmp") " || echo refused"))
        skip_because("this user may not mount a file system in a namespace");
    run_shell(0, "echo '#!/absent' >absent && chmod +x absent");
    assert_shell_says(1,
                      WITH_MOUNTS("mount --bind absent \\\"\\$VERILATOR\\\"; " WEFT "exec --shape tiny true"),
                      "No such file or directory; install Verilator and a C++ compiler");
    const char *output = run_shell(1, WITH_MOUNTS("mount --bind absent \\\"\\$COMPILER\\\"; " TINY "saxpy"));
    assert_contains(output,
                    "cannot open device \"sim\": cannot build the model of the shape tiny: cannot run ");
    assert_contains(output, "install Verilator and a C++ compiler");
    run_shell(0, "printf '#!/bin/sh\\ncat /dev/zero >filler\\n' >fills && chmod +x fills");
    assert_shell_says(
        1,
        WITH_MOUNTS("mount --bind fills \\\"\\$VERILATOR\\\"; mount -t tmpfs -o size=17m none tmp; " WEFT
                    "model tiny"),
        "is full; set TMPDIR");
}

static void a_build_ends_with_its_host_and_leaves_nothing(void **state) {
    (void)state;
    run_shell(
        0, TINY "saxpy 2>killed & " AWAIT(
               "step 1", "killed") "kill -KILL $!; " AWAIT_NO_TEMPORARIES
                                   "test -z \"$(ls tmp)\" && test -z \"$(find cache -type f -size +100k)\"");
}

static void processes_that_want_one_model_build_it_once(void **state) {
    (void)state;
    assert_string_equal(
        run_shell(0, "for n in 1 2 3; do WEFT_SHAPE=tiny,memory=${n}G " WEFT
                     "list >list$n 2>log$n & done; wait; "
                     "cat list? | grep -c 'of 2 lanes and 4 warps'; cat log? | grep -c 'step 2 of 2'"),
        "3\n1\n");
    assert_shell_says(0, "cat list2", "global memory      2 GB");
    assert_string_equal(run_shell(0, TINY WEFT "list" NO_OTHER_OUTPUT), "");
}

static void several_devices_and_the_self_test_have_the_shape(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, TINY "WEFT_DEVICES=\"sim,sim:$BUILD/tests/slots/kernels.img\" " WEFT
                                          "list | grep -c 'local memory  *1 KB'"),
                        "2\n");
    run_shell(0, "WEFT_SHAPE=tiny,memory=8M " WEFT "selftest");
}

static void a_model_that_was_handed_on_is_used_only_for_its_own_shape(void **state) {
    (void)state;
    assert_lacks(run_shell(0, WEFT "exec --shape tiny env WEFT_CACHE_MB=0 saxpy"), "weft:");
    assert_shell_says(0,
                      "WEFT_CACHE_DIR=\"$BUILD/test-cache\" " WEFT
                      "exec --shape small env WEFT_CACHE_DIR=cache " TINY WEFT "list",
                      "of 2 lanes and 4 warps");
}

/* One run of `weft exec` builds the model once, although the cache cannot keep it. */
static void checks_profiles_and_waves_work_with_a_cache_that_is_too_small(void **state) {
    (void)state;
    run_shell(0, TINY "saxpy >plain");
    const char *output = run_shell(
        0, "WEFT_CACHE_MB=1 " WEFT "exec --shape tiny --profile sh -ec 'WEFT_CHECK=1 saxpy | cmp - plain; "
           "WEFT_WAVE=run.fst WEFT_WAVE_CYCLES=3000-3100 saxpy | cmp - plain' 2>log; s=$?; cat log; exit $s");
    assert_contains(
        output,
        "the watching model of the shape tiny will have to be built again, since the cache is too small");
    assert_contains(output, "saxpy, by source line");
    assert_string_equal(run_shell(0, "grep -c 'step 1 of 2' log"), "1\n");
    assert_shell_says(0, "fst2vcd run.fst | grep scope", "module u_unit ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_is_refused_before_anything_runs),
        cmocka_unit_test(a_card_takes_no_shape),
        cmocka_unit_test(the_default_and_its_memory_need_no_model),
        cmocka_unit_test(missing_tools_and_a_full_disk_are_named),
        cmocka_unit_test(a_build_ends_with_its_host_and_leaves_nothing),
        cmocka_unit_test(processes_that_want_one_model_build_it_once),
        cmocka_unit_test(several_devices_and_the_self_test_have_the_shape),
        cmocka_unit_test(a_model_that_was_handed_on_is_used_only_for_its_own_shape),
        cmocka_unit_test(checks_profiles_and_waves_work_with_a_cache_that_is_too_small),
    };
    return cmocka_run_group_tests(tests, install, scratch_folder_teardown);
}

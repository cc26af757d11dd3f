/* Each output replaces an earlier one of its kind, and never a file of the user's. */
#include "tests/observe/common.h"

#define KERNEL(name) "kernel void " name "(global int *a) { *a = 1; }"

static void a_source_is_never_an_output(void **state) {
    (void)state;
    static const struct {
        int status;
        const char *command;
    } runs[] = {
        {1, "weft compile k.cl -o mine.h"},        {1, "weft compile k.cl -o link"},
        {1, "weft exec --junit mine.h touch ran"}, {0, "WEFT_TRACE=mine.h scene graph"},
        {1, "WEFT_WAVE=mine.h weft list"},
    };
    run_shell(0, "echo '" KERNEL("k") "' >k.cl; echo '#define N 3' >mine.h; ln -s mine.h link");
    for (size_t i = 0; i < WEFT_COUNT(runs); i++) {
        assert_shell_says(runs[i].status, runs[i].command, "will not overwrite");
        assert_string_equal(run_shell(0, "cat mine.h; test ! -e ran"), "#define N 3\n");
    }
    assert_shell_says(1, "weft exec --record both --junit both scene graph", "will not overwrite both");
    run_shell(0, "grep ^copy, both");
}

static void an_earlier_output_or_an_empty_file_is_replaced(void **state) {
    (void)state;
    run_shell(0, "echo '" KERNEL("k") "' >k.cl; touch k.bin r.xml t.json w.fst");
    for (int round = 0; round < 2; round++) {
        const char *output = run_shell(0, "weft compile k.cl -o k.bin && WEFT_TRACE=t.json WEFT_WAVE=w.fst "
                                          "WEFT_WAVE_CYCLES=-10 weft exec --junit r.xml scene graph");
        assert_null(strstr(output, "overwrite"));
        run_shell(0, "for file in k.bin r.xml t.json w.fst; do test -s $file || exit; done");
    }
    assert_shell_says(0, "weft exec --junit /dev/stdout echo first >log; cat log", "first\n<?xml");
}

static void hls_spares_what_it_did_not_write(void **state) {
    (void)state;
    static const char *const names[] = {"k.sv", "kernel.xml", "0_library.sv", "report.txt"};
    run_shell(0, "echo '" KERNEL("k") "' >k.cl");
    for (size_t i = 0; i < WEFT_COUNT(names); i++) {
        setenv("NAME", names[i], true);
        assert_shell_says(1, "rm -rf out; mkdir out; echo mine >out/$NAME; weft hls k.cl -o out", names[i]);
        assert_string_equal(run_shell(0, "cat out/*"), "mine\n");
    }
    run_shell(0, "rm -r out; weft hls k.cl -o out && weft hls k.cl -o out && xmllint --noout out/kernel.xml");
    assert_shell_says(1, "sed -i s/TokenBits/Bits/ out/k.sv; weft hls k.cl -o out",
                      "will not overwrite out/k.sv");
}

static void hls_removes_only_its_own_stale_modules(void **state) {
    (void)state;
    /* The second round's folder has no checksums, like one from version 0.1. */
    for (int round = 0; round < 2; round++) {
        run_shell(0, "rm -rf out; echo '" KERNEL("a") KERNEL("b") "' >k.cl; weft hls k.cl -o out");
        if (round)
            run_shell(0, "sed -i /Checksum/d out/*");
        run_shell(0, "cp out/a.sv out/copy.sv; echo mine >out/bench.sv");
        assert_string_equal(run_shell(0, "echo '" KERNEL("b") KERNEL(
                                             "c") "' >k.cl; "
                                                  "weft hls k.cl -o out >/dev/null && cd out && echo *.sv"),
                            "0_library.sv b.sv bench.sv c.sv copy.sv\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_is_never_an_output),
        cmocka_unit_test(an_earlier_output_or_an_empty_file_is_replaced),
        cmocka_unit_test(hls_spares_what_it_did_not_write),
        cmocka_unit_test(hls_removes_only_its_own_stale_modules),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

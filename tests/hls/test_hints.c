/* The report says what became of each hint, and none is a warning. */
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <stdio.h>

#define LOOP "for (int i = 0; i < n; i++) "

/* The kernel's attributes are on line 1, and its body starts on line 2. */
static const char *report_for(const char *attributes, const char *body) {
    FILE *file = fopen("k.cl", "w");
    assert_non_null(file);
    fprintf(file, "%s kernel void k(global int *restrict a, global float *restrict f, int n) {\n%s\n}\n",
            attributes, body);
    assert_int_equal(fclose(file), 0);
    run_shell(0, "weft compile k.cl -Werror -o k.bin");
    return run_shell(0, "weft hls k.cl -Werror -o out");
}

static void hints_on_loops(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#pragma ii 3\n" LOOP "a[i] = i;", "k.cl:2: ii is honoured: the interval is 3"},
        {"#pragma II 1\n" LOOP "*f += i;",
         "ii is not honoured: the interval is 8, limited by the value that line 3"},
        {"#pragma ivdep\nname: " LOOP "a[a[i]]++;", "ivdep is honoured: the interval is 1"},
        {"#pragma ivdep safelen(64)\n" LOOP "a[i + n] = a[i];", "ivdep is honoured: the interval is 3"},
        {"#pragma max_concurrency 1\n" LOOP "a[i] = i;", "limited by its hint"},
        {"#pragma loop_coalesce\n" LOOP "for (int j = 0; j < n; j++) a[i * n + j] = j;",
         "loop_coalesce is honoured"},
        {"#pragma loop_coalesce\n" LOOP "{ int s = 0; for (int j = 0; j < n; j++) s += f[j]; a[a[i]] = s; }",
         "loop_coalesce is not honoured: a coalesced loop would have an interval of"},
        {"#pragma loop_coalesce 2\n" LOOP "a[i] = i;",
         "loop_coalesce is not honoured: no loop is left inside it"},
        {"if (n)\n__attribute__((xcl_pipeline_loop(1))) rows: " LOOP
         "for (int j = 0; j < 200; j++) f[200 * i + j] = j;",
         "k.cl:3: xcl_pipeline_loop is"},
        {"__attribute__((xcl_loop_tripcount(1, 8))) " LOOP "a[i] = i;", "xcl_loop_tripcount has no effect: "},
        {"#pragma unroll 0\nname: for (int i = 0; i < 4; i++) a[i] = __fpga_reg(n);", "Memory ports"},
        {"#pragma ii 1\n*a = 1;", "ii has no effect: it stands before no loop"},
        {"#pragma ivdep\n" LOOP "a[get_global_id(0)] += f[i];",
         "ivdep is not honoured: a range's work-items overlap"},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_contains(report_for("", cases[i][0]), cases[i][1]);
}

#define READ_FOUR                                                                                            \
    LOOP "t[i & 63] = i;" LOOP "a[i] = t[i & 15] + t[16 + (i & 15)] + t[32 + (i & 15)] + t[48 + (i & 15)];"

static void hints_on_arrays(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"local int t[64] __attribute__((xcl_array_partition(block, 4, 1)));" READ_FOUR,
         "xcl_array_partition is honoured: `t` has 4 banks, for all"},
        {"int t[64] __attribute__((numbanks(2), bankwidth(64)));" READ_FOUR,
         "numbanks is honoured: `t` has 2 banks\n"},
        {"int t[64] __attribute__((register));" READ_FOUR, "register is honoured"},
        {"local int t[64] __attribute__((register));" READ_FOUR,
         "register is not honoured: only a private array"},
        {"int t[64] __attribute__((memory(\"MLAB\"), doublepump));" READ_FOUR, "doublepump has no effect: "},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_contains(report_for("", cases[i][0]), cases[i][1]);
}

static void hints_on_kernels(void **state) {
    (void)state;
    assert_contains(report_for("__attribute__((num_compute_units(2), num_simd_work_items(2)))",
                               "a[get_global_id(0)] = n;"),
                    "num_compute_units is honoured: as lanes of one pipeline, which has 4");
    assert_contains(report_for("__attribute__((num_compute_units(2)))", "*a = n;"),
                    "num_compute_units is not honoured: ");
    assert_contains(report_for("__attribute__((xcl_dataflow))", "*a = n;"),
                    "xcl_dataflow has no effect: the function calls no other");
}

static void the_simt_unit_says_that_it_takes_none(void **state) {
    (void)state;
    report_for("", "#pragma ivdep\n" LOOP "a[i] = i;");
    assert_shell_says(0, "weft compile k.cl -Werror -o k.bin", "k.cl:2: ivdep, like any hint");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_on_loops),
        cmocka_unit_test(hints_on_arrays),
        cmocka_unit_test(hints_on_kernels),
        cmocka_unit_test(the_simt_unit_says_that_it_takes_none),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

/* Cycle budgets: the file, the rules, and JUnit XML as xmllint reads it. */
#include "cli/exec/verdict.h"
#include "cli/support/files.h"
#include "tests/observe/common.h"

#define SPIN " scene spin 64 64 b256 "
#define BYTES(text) text, sizeof(text) - 1

static void a_recorded_budget_holds_until_the_kernel_slows(void **state) {
    (void)state;
    char row[64];
    snprintf(row, sizeof row, "\nspin,1,%" PRId64 ",\n",
             printed_cycles(run_shell(0, "weft exec --record a.csv" SPIN "100"), "spin"));
    assert_shell_says(0, "cat a.csv", row);
    assert_shell_says(0, "weft exec --budget a.csv --tolerance 0" SPIN "100", "+0.00%  ok");
    assert_shell_says(0, "weft exec --budget a.csv" SPIN "50", "ok, and faster");
    assert_shell_says(1, "weft exec --budget a.csv" SPIN "110", "over budget by more than 1%");
    run_shell(0, "weft exec --budget a.csv --tolerance 15%" SPIN "110");
    assert_shell_says(1, "weft exec --budget a.csv scene poke 1 1 b1 0", "did not run");
    run_shell(5, "weft exec --budget a.csv sh -c '" SPIN "100; exit 5'");
}

static void the_limit_is_exact(void **state) {
    (void)state;
    struct budget_row row = {.kernel = "k", .cycles = 1000, .tolerance = 2.5};
    for (uint64_t cycles = 1025; cycles <= 1026; cycles++) {
        struct kernel_stats kernel = {.name = "k", .figures.cycles = cycles};
        struct verdicts verdicts = verdicts_decide(&(struct budget){.rows = {&row, 1, 1}},
                                                   &(struct run_stats){.kernels = {&kernel, 1, 1}}, 50);
        assert_int_equal(verdicts.failures, cycles == 1026);
        free(verdicts.list.items);
    }
}

static void a_total_is_no_kernel_unless_one_has_its_name(void **state) {
    (void)state;
    static const struct {
        const char *last_row, *second_kernel;
        size_t failures;
    } cases[] = {{"Total,10", "b", 0},    {"GRAND TOTAL:,9", "b", 0}, {"total,10", "b", 0},
                 {"total,9", "b", 1},     {"Sum,9", "b", 1},          {"Sum,10", "b", 0},
                 {"Total,10", "Total", 1}};
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        struct weft_message text = weft_compose("kernel,cycles\na,10\n%s\n", cases[i].last_row);
        struct kernel_stats kernels[] = {{.name = "a", .figures.cycles = 10},
                                         {.name = cases[i].second_kernel, .figures.cycles = 20}};
        struct budget budget = {0};
        assert_true(file_write("t.csv", text.text, strlen(text.text)) && budget_read("t.csv", &budget));
        struct verdicts verdicts =
            verdicts_decide(&budget, &(struct run_stats){.kernels = {kernels, 2, 2}}, 1);
        assert_int_equal(verdicts.failures, cases[i].failures);
        free(verdicts.list.items);
        budget_free(&budget);
    }
}

static void recording_loses_nothing(void **state) {
    (void)state;
    run_shell(
        0, "printf '# why\\r\\nkernel;cycles;tolerance\\r\\nspin;1;2,5 %%\\r\\n' >b.csv; cp b.csv old.csv");
    assert_shell_says(1, "weft exec --record b.csv false", "the program failed");
    assert_shell_says(1, "weft exec --record b.csv true", "ran no kernel");
    assert_shell_says(1, "weft exec --record b.csv sh -c 'scene poke 1 1 b1 1000000000; true'",
                      "a kernel failed");
    run_shell(0, "cmp b.csv old.csv && weft exec --record b.csv" SPIN "1");
    run_shell(0, "grep '^# why' b.csv && grep '^spin;[0-9]*[0-9][0-9];2,5 %' b.csv");
    assert_shell_says(1, "echo 'int x;' >host.c; weft exec --record host.c" SPIN "1",
                      "replaces only a budget");
}

static void recording_changes_only_the_figures(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"\ufeffKernel cycles, release "
         "2\r\nWhy;Cycles;Kernel;Launches\r\n\"a;\nb\";\"1\u00a0000\";fir;\r\n;5;idle;1\r\n\r\n# end",
         "\ufeffKernel cycles, release "
         "2\r\nWhy;Cycles;Kernel;Launches\r\n\"a;\nb\";\"1200\";fir;2\r\n;5;idle;1\r\n;30;new;1\r\n\r\n# "
         "end"},
        {"kernel\tcycles\tnote\rfir\t1,200\tcaf\xe9", "kernel\tcycles\tnote\rfir\t1,200\tcaf\xe9\rnew\t30\t"},
        {"kernel  Tolerance (%)  cycles  why\nfir     2              7       as agreed\n",
         "kernel  Tolerance (%)  cycles  why\nfir     2              1200       as agreed\nnew - 30 -\n"},
        {"| kernel | cycles |\n|---|--:|\n", "| kernel | cycles |\n|---|--:|\n|fir|1200|\n|new|30|\n"},
        {"kernel,cycles,tolerance\nnew,,5%\ncycles,kernel\n1,fir\n",
         "kernel,cycles,tolerance\nnew,30,5%\ncycles,kernel\n1200,fir\n"},
        {"kernel,cycles\nfir,", "kernel,cycles\nfir,1200\nnew,30"},
        {"kernel,launches,cycles\nfir,1,7\nidle,1,5\n\nTotal,2,12\n",
         "kernel,launches,cycles\nfir,2,1200\nidle,1,5\nnew,1,30\n\nTotal,4,1235\n"},
    };
    struct kernel_stats kernels[] = {{.name = "fir", .launches = 2, .figures.cycles = 1200},
                                     {.name = "new", .launches = 1, .figures.cycles = 30}};
    const struct run_stats stats = {.kernels = {.items = kernels, .count = WEFT_COUNT(kernels)}};
    for (size_t i = 0; i < WEFT_COUNT(files); i++) {
        assert_true(file_write("own.csv", files[i][0], strlen(files[i][0])));
        run_shell(0, "iconv -c -f UTF-8 -t UTF-16BE own.csv >wide.csv; true");
        assert_true(budget_record("own.csv", &stats) && budget_record("wide.csv", &stats));
        assert_string_equal(run_shell(0, "cat own.csv"), files[i][1]);
        run_shell(0, "iconv -c -f UTF-8 -t UTF-16BE own.csv | cmp - wide.csv");
    }
}

static void a_tolerance_is_found_under_its_usual_headings(void **state) {
    (void)state;
    static const char *const commands[] = {
        "echo 'Kernel name,Cycles,Tolerance (%)'; echo fir,9,2.5",
        "echo 'kernel;cycles;tol.;tolerance agreed by;old cycles'; echo 'fir;9;2,5%;sales;7'",
        "echo '\"Tolerance'; echo '[%]\",kernel,cycles'; echo 2.5%,fir,9",
        "echo kernel,cycles,$(seq -s, 2000),tolerance_pct; echo fir,9,$(seq -s, 2000),2.5",
        "echo kernel,cycles; echo kernel,cycles,tolerance; echo fir,9,2.5%",
    };
    for (size_t i = 0; i < WEFT_COUNT(commands); i++) {
        const char *text = run_shell(0, commands[i]);
        struct budget budget = {0};
        assert_true(file_write("t.csv", text, strlen(text)) && budget_read("t.csv", &budget));
        assert_true(budget.rows.count == 1 && budget.rows.items->cycles == 9 &&
                    budget.rows.items->tolerance == 2.5);
        budget_free(&budget);
    }
}

static void junit_has_a_case_for_each_kernel(void **state) {
    (void)state;
    run_shell(1, "printf 'kernel,cycles\\ncopy,1\\nspin,999999\\n<a&b>,1\\n' >c.csv; "
                 "weft exec --budget c.csv --junit c.xml scene graph");
    assert_shell_says(0,
                      "xmllint --xpath 'concat(count(//testcase), \" \", //testsuite/@failures, \" \", "
                      "(//testcase[failure])[1]/@name, \" \", (//testcase[failure])[2]/@name)' c.xml",
                      "4 2 copy <a&b>");
    run_shell(1, "weft exec --junit d.xml false");
    assert_shell_says(0, "xmllint --xpath 'string(//failure/@message)' d.xml", "ended with status 1");
}

static void files_are_read_as_people_save_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t bytes;
    } files[] = {
        {BYTES("kernel,cycles\nfir,1234567")},
        {BYTES("\ufeff# Weft cycle budget version 1,,\r\nkernel,launches,cycles\r\n,,\r\nfir,2,1234567\r\n")},
        {BYTES("Our budget\r\rCycles;Kernel;Note\r1.234.567;fir;\"a;b\"\r")},
        {BYTES("\"kernel\", \"cycles\"\n\"fir\", \"1,234,567.00\"\n")},
        {BYTES("kernel\tcycles\nfir \t1\u00a0234\u00a0567\n")},
        {BYTES("kernel;cycles;note\r\nfir;1\xa0"
               "234\xa0"
               "567;\"caf\xe9 \"\"x\"\"\nb;2\"\r\n")},
        {BYTES("  kernel    cycles\n  fir   \t1234567  \n")},
        {BYTES("\xff\xfek\0e\0r\0n\0e\0l\0,\0c\0y\0c\0l\0e\0s\0\n\0f\0i\0r\0,"
               "\0001\0002\0003\0004\0005\0006\0007\0")},
    };
    for (size_t i = 0; i < WEFT_COUNT(files); i++) {
        struct budget budget = {0};
        assert_true(file_write("saved.csv", files[i].text, files[i].bytes));
        assert_true(budget_read("saved.csv", &budget));
        assert_int_equal(budget.rows.count, 1);
        assert_string_equal(budget.rows.items->kernel, "fir");
        assert_int_equal(budget.rows.items->cycles, 1234567);
        budget_free(&budget);
    }
}

static void doubtful_files_are_refused_before_the_run(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"kernel;cycles\nfir;1.234\n", "bad.csv:2: the cycles \"1.234\" must be a whole number"},
        {"kernel,cycles\nfir,1.23E+09\n", "must be a whole number"},
        {"kernel,cycles\nfir,99999999999999999999\n", "must be a whole number"},
        {"kernel,cycles\nfir,12,345\n", "has no column"},
        {"kernel,cycles,tolerance\nfir,12,345\n", "must be a percentage with its sign"},
        {"kernel,cycles,Tolerance (%)\nfir,12,345\n", "must be a percentage with its sign"},
        {"kernel,cycles,Tolerance (cycles)\n",
         "bad.csv:1: the column \"Tolerance (cycles)\" may be meant for \"tolerance\""},
        {"kernel,cycles,tollerence\n", "may be meant for \"tolerance\""},
        {"kernel,cycles,Margin\nfir,1,5%\n", "has numbers, and may be meant for \"tolerance\""},
        {"kernel,cycles,tolerance,new tolerance\nfir,1,,0%\n", "has numbers"},
        {"kernel,cycles,lanuches\n", "may be meant for \"launches\""},
        {"kernel,Cycles (k)\n", "may be meant for \"cycles\""},
        {"kernel,cycles,Cycles\n", "repeats an earlier one"},
        {"kernel,cycles\nfir,1\nfir,2\n", "bad.csv:3: the kernel \"fir\" has two rows"},
        {"kernel,cycles,note\ra,1,\"two\r\nlines\"\rb,2,5\" disk\ra,3,\"x\"\r",
         "bad.csv:5: the kernel \"a\" has two rows"},
        {"kernel,cycles,note\nb,2,\"stray\na,3,\"x\"\n", "bad.csv:2: the row \"b\" has a quote that opens"},
        {"kernel,cycles,note\nb,2,\"stray\na,3,x\n", "bad.csv:2: the row \"b\" has a quote that opens"},
        {"kernel,cycles\n<<<<<<< HEAD\n", "needs both a kernel and its cycles"},
        {"# Weft cycle budget version 2\n", "is not known to this Weft"},
        {"kernel,cycles\n", "lists no kernel"},
        {"", "is not a budget"},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        assert_true(file_write("bad.csv", cases[i][0], strlen(cases[i][0])));
        assert_shell_says(1, "weft exec --budget bad.csv sh -c 'exit 9'", cases[i][1]);
    }
    assert_shell_says(2, "weft exec --budget bad.csv --tolerance=-1 true", "must be a percentage");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recorded_budget_holds_until_the_kernel_slows),
        cmocka_unit_test(the_limit_is_exact),
        cmocka_unit_test(a_total_is_no_kernel_unless_one_has_its_name),
        cmocka_unit_test(recording_loses_nothing),
        cmocka_unit_test(recording_changes_only_the_figures),
        cmocka_unit_test(a_tolerance_is_found_under_its_usual_headings),
        cmocka_unit_test(junit_has_a_case_for_each_kernel),
        cmocka_unit_test(files_are_read_as_people_save_them),
        cmocka_unit_test(doubtful_files_are_refused_before_the_run),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

/* File lists, parameters, plusargs, DPI models, lint and coverage, on the project in team/. */
#include "tests/support/shell.h"

#define COPY "cp -r \"$FILES\"/* . && "
#define CELLS "export CELLS=\"$PWD/cells\"; "
#define LINK CELLS "\"$WEFT\" link "
#define EXEC "WEFT_DEVICES=sim:k.img \"$WEFT\" exec "
#define LIST " \"$WEFT\" list"
/* The counts of the lines that call $display for +rare, and of the cover property. */
#define TWO_LINES(file) "sed -n '/top.sv/,/end_of/p' " file " | grep '^DA:2[59],'"

static void a_project_runs_as_it_is(void **state) {
    (void)state;
    assert_string_equal(
        run_shell(0, COPY LINK "-o k.img --quick --kernel top -F all.f -G Label=some/thing --coverage"),
        "warning: none of the DPI models defines never_defined; a call of it fails the kernel\n");
    assert_shell_says(0, "WEFT_PLUSARGS=+depth=9 " EXEC "+depth=7 --coverage c.info '+name=a b' --" LIST,
                      "says hello there some/thing 42 1002 108 3 7 <a b>\n");
    assert_string_equal(run_shell(0, "grep ^SF c.info | sed 's|.*/||' | sort; " TWO_LINES("c.info")),
                        "found_cell.cell\ntop.sv\nDA:25,0\nDA:29,2\n");
    assert_shell_says(0, EXEC "+missing" LIST "; true",
                      "the RTL calls the DPI function never_defined, which has no model");
    assert_shell_says(1, EXEC "--coverage all.f true", "all.f");
    assert_shell_says(1, EXEC "--coverage none.info true", "link the image with --coverage");

    const char *output =
        run_shell(0, CELLS "\"$CMAKE\" -B build -DWeft_DIR=\"$PREFIX/lib/cmake/Weft\" >/dev/null && "
                           "\"$CMAKE\" --build build >/dev/null && ! \"$CTEST\" --test-dir build -j2 -V");
    assert_contains(output, "1 tests failed out of 4");
    assert_contains(output, "94.4% of the lines are covered (17 of 18), which is below");
    assert_string_equal(run_shell(0, TWO_LINES("build/coverage.info")), "DA:25,1\nDA:29,4\n");

    /* With its own cache, so that the models are compiled from what the image holds. */
    assert_shell_says(
        0,
        "rm -r dpi rtl && WEFT_CACHE_DIR=$PWD/cache "
        "\"$WEFT\" link --quick -o k2.img k.img && mv k2.img k.img && WEFT_SIM_STALL_SEED=5 " EXEC LIST,
        "says hello there some/thing 42 1002 108 3 0 <nobody>\n");
}

static void lint_fails_on_what_is_not_waived(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, COPY LINK "--lint -F all.f"), "note: the top module is top\n");
    const char *output = run_shell(1, "sed -i /waivers/d all.f; sed -i /DECLFILENAME/d rtl/top.sv; " LINK
                                      "--lint -F all.f -o k.img --kernel top");
    assert_contains(output, "%Warning-DECLFILENAME: rtl/top.sv:34:");
    assert_contains(output, "cells/library.v:1:");
    assert_contains(output, "--lint found 2 warnings");
    run_shell(1, "test -e k.img");
}

static void bad_lists_and_parameters_are_named(void **state) {
    (void)state;
    static const struct {
        const char *command, *message;
    } cases[] = {
        {"printf '\\n-strange' > f; " LINK "--lint -f f", "f:2: -strange is not among the options"},
        {"echo '+seed=1' > f; " LINK "--lint -f f", "give a plusarg to `weft exec`"},
        {"echo '$(NOT_SET)/a.v' > f; " LINK "--lint -f f", "f:1: the variable NOT_SET is not set"},
        {"echo '-f f' > f; " LINK "--lint -f f", "does one name itself?"},
        {"echo '\"a.v' > f; " LINK "--lint -f f", "a quote is not closed"},
        {"echo '-y' > f; " LINK "--lint -f f", "-y needs a value"},
        {LINK "--lint -f rtl/rtl.f", "cannot read top.sv"},
        {LINK "--lint -F all.f -G Width", "expected NAME=VALUE"},
        {LINK "--lint -F all.f -G other.Width=1", "there is no kernel other"},
        {LINK "--lint -F all.f -G 'Width=1;'", "that is no number"},
        {"touch model.o; " LINK "--lint -F all.f model.o", "must keep a DPI model's source"},
    };
    run_shell(0, COPY "true");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_shell_says(1, cases[i].command, cases[i].message);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(a_project_runs_as_it_is),
        IN_NEW_FOLDER(lint_fails_on_what_is_not_waived),
        IN_NEW_FOLDER(bad_lists_and_parameters_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Work that is killed, interrupted or endless: it ends with its cause, and leaves no process and no file. */
#include "tests/robustness/common.h"

/* Verilator waits for a header that is a pipe. The shell goes on once it has opened that, as descriptor 3.
   A shell's background job would ignore SIGINT. */
#define START_STUCK_LINK                                                                                     \
    "rm -f pipe.vh; mkfifo pipe.vh; echo '`include \"pipe.vh\"' > stuck.v; echo WEFTIMAG > out; "            \
    "TMPDIR=$OWN_TMPDIR env --default-signal=INT " LINK "stuck.v -o out & link=$!; exec 3> pipe.vh; "

/* Writing to the pipe fails once no tool holds it. */
#define CHECK_TIDY                                                                                           \
    "echo status $?; timeout 60 sh -c 'until rmdir tmp; do sleep 0.05; done; trap \"\" PIPE; "               \
    "while echo >&3; do sleep 0.05; done' 2> /dev/null && mkdir tmp && cat out"

static void a_link_that_is_ended_takes_its_tools_and_files_with_it(void **state) {
    (void)state;
    static const struct trial trials[] = {
        {START_STUCK_LINK "kill -INT $link; wait $link; " CHECK_TIDY, 0, "status 130\nWEFTIMAG\n"},
        {START_STUCK_LINK "kill -TERM $link; wait $link; " CHECK_TIDY, 0, "status 143\nWEFTIMAG\n"},
        {START_STUCK_LINK "kill -KILL $link; wait $link; " CHECK_TIDY, 0, "status 137\nWEFTIMAG\n"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

static void a_verilator_that_is_killed_is_named(void **state) {
    (void)state;
    /* First the script that starts Verilator, which is the link's latest child; then the program itself. */
    static const struct trial trials[] = {
        {START_STUCK_LINK "kill -KILL $(pgrep -n -P $link); wait $link; " CHECK_TIDY, 0,
         "verilator was ended by signal 9 (Killed)\nstatus 1\nWEFTIMAG\n"},
        {START_STUCK_LINK "last=$link; while child=$(pgrep -n -P $last); do last=$child; done; "
                          "kill -KILL $last; wait $link; " CHECK_TIDY,
         0, "verilator was ended by signal 9 (Killed)\nstatus 1\nWEFTIMAG\n"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

static void a_verilator_that_hangs_is_stopped(void **state) {
    (void)state;
    assert_shell_says(0,
                      "mkfifo pipe.vh; echo '`include \"pipe.vh\"' > stuck.v; WEFT_COMPILE_SECONDS=1 "
                      "TMPDIR=$OWN_TMPDIR " LINK "stuck.v -o out; echo status $?; rmdir tmp",
                      "did not end within 1 s; set WEFT_COMPILE_SECONDS to allow more\nstatus 1\n");
}

#define START_STUCK_BUILD                                                                                    \
    "rm -f pipe.h; mkfifo pipe.h; printf '#define NAME \"pipe.h\"\\n#include NAME' > stuck.cl; echo "        \
    "WEFTIMAG > "                                                                                            \
    "out; "                                                                                                  \
    "TMPDIR=$OWN_TMPDIR env --default-signal=INT weft compile stuck.cl -o out & build=$!; exec 3> pipe.h; "

static void a_build_that_is_ended_leaves_nothing(void **state) {
    (void)state;
    static const struct trial trials[] = {
        {START_STUCK_BUILD "kill -INT $build; wait $build; " CHECK_TIDY, 0, "status 130\nWEFTIMAG\n"},
        {START_STUCK_BUILD "kill -KILL $(pgrep -P $build); wait $build; " CHECK_TIDY, 0,
         "the compiler was ended by signal 9 (Killed)\nweft: stuck.cl: the build failed\nstatus "
         "1\nWEFTIMAG\n"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

static void an_endless_loop_in_the_rtl_fails_its_call_and_the_next_works(void **state) {
    (void)state;
    const char *output = run_shell(0, LINK "-o lookup.img && lookup_host lookup.img lookup 1 20000002");
    assert_contains(output, "a loop in a kernel's RTL (while, for, repeat or forever) does not end");
    assert_contains(output, "failed\nresult 70\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(a_link_that_is_ended_takes_its_tools_and_files_with_it),
        WITH_KERNEL(a_verilator_that_is_killed_is_named),
        WITH_KERNEL(a_verilator_that_hangs_is_stopped),
        WITH_KERNEL(a_build_that_is_ended_leaves_nothing),
        WITH_KERNEL(an_endless_loop_in_the_rtl_fails_its_call_and_the_next_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

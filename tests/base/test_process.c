/* Child processes are captured whatever the host has done to its signals and streams, and none is left. */
#include "base/process.h"
#include "tests/support/shell.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHELL(script) ((const char *[]){"/bin/sh", "-c", script, NULL})
/* The sleep is a grandchild that holds a pipe open. Opening the other end waits until it runs. */
#define HOLD_PIPE "sleep 600 > pipe & wait"

static bool stream_is(const struct weft_process *process, enum weft_stream stream, const char *expected) {
    struct weft_writer text = {0};
    bool is_same = weft_process_read(process, stream, &text) && !strcmp((char *)text.data, expected);
    free(text.data);
    return is_same;
}

static struct weft_process_end run(struct weft_process_options options) {
    struct weft_process process;
    assert_true(weft_process_start(&process, &options));
    struct weft_process_end end = weft_process_wait(&process);
    weft_process_close(&process);
    return end;
}

static int exit_status_of(int (*function)(void *)) {
    struct weft_process child;
    assert_true(weft_process_fork(&child, function, NULL));
    struct weft_process_end end = weft_process_wait(&child);
    return end.how == WEFT_PROCESS_EXITED ? end.code : -end.code;
}

static int capture(void *unused) {
    (void)unused;
    struct weft_process process;
    const struct weft_process_options options = {.arguments = SHELL("cat; pwd >&2; echo $WORD >&3"),
                                                 .environment = (const char *[]){"WORD=reply", NULL},
                                                 .folder = "/",
                                                 .input = "input",
                                                 .input_bytes = strlen("input")};
    bool is_right =
        weft_process_start(&process, &options) && weft_process_wait(&process).how == WEFT_PROCESS_EXITED &&
        stream_is(&process, WEFT_STREAM_OUTPUT, "input") && stream_is(&process, WEFT_STREAM_ERRORS, "/\n") &&
        stream_is(&process, WEFT_STREAM_REPLY, "reply\n");
    weft_process_close(&process);
    return !is_right;
}

static int capture_as_a_daemon(void *unused) {
    signal(SIGCHLD, SIG_IGN);
    closefrom(0);
    return capture(unused);
}

static void each_stream_is_captured_even_in_a_daemon(void **state) {
    (void)state;
    assert_int_equal(capture(NULL), 0);
    assert_int_equal(exit_status_of(capture_as_a_daemon), 0);
}

static void the_end_is_told_and_a_blocked_signal_is_not_handed_on(void **state) {
    (void)state;
    struct weft_process_end end = run((struct weft_process_options){.arguments = SHELL("exit 7")});
    assert_true(end.how == WEFT_PROCESS_EXITED && end.code == 7);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    end = run((struct weft_process_options){
        .arguments = (const char *[]){"/bin/grep", "-q", "^SigBlk:.0*$", "/proc/self/status", NULL}});
    sigprocmask(SIG_SETMASK, &before, NULL);
    assert_true(end.how == WEFT_PROCESS_EXITED && end.code == 0);
    end = run((struct weft_process_options){.arguments = SHELL("kill -USR1 $$")});
    assert_true(end.how == WEFT_PROCESS_SIGNALLED && end.code == SIGUSR1);

    struct weft_process process;
    assert_false(weft_process_start(
        &process, &(struct weft_process_options){.arguments = (const char *[]){"/absent", NULL}}));
    assert_int_equal(errno, ENOENT);
    weft_process_close(&process);
}

static void a_flood_of_output_is_stopped(void **state) {
    (void)state;
    struct weft_process_options options = {.arguments =
                                               SHELL("truncate -s 257M /dev/stdout; exec sleep 600")};
    assert_int_equal(run(options).how, WEFT_PROCESS_FLOODED);
}

static void a_deadline_ends_the_descendants_too(void **state) {
    (void)state;
    struct weft_scratch scratch;
    struct weft_message error;
    assert_true(weft_scratch_open(&scratch, "test", "", &error));
    run_shell(0, "mkfifo pipe; (cat pipe; touch ended) > /dev/null 2>&1 &");
    struct weft_process_options options = {.arguments = SHELL(HOLD_PIPE), .seconds = 1, .scratch = &scratch};
    assert_int_equal(run(options).how, WEFT_PROCESS_TIMED_OUT);
    run_shell(0, "timeout 60 sh -c 'until [ -e ended ]; do sleep 0.02; done'");
    weft_scratch_close(&scratch);
    assert_int_not_equal(access(scratch.path, F_OK), 0);
}

static int work_and_be_killed(void *unused) {
    (void)unused;
    struct weft_scratch scratch;
    struct weft_process process;
    struct weft_message error;
    setenv("TMPDIR", realpath("t m'p", NULL), true);
    if (weft_scratch_open(&scratch, "test", "", &error) &&
        weft_process_start(
            &process,
            &(struct weft_process_options){
                .arguments =
                    SHELL("for f in \"$TMPDIR\"/test-*; do touch \"$f/file\" || exit; done; " HOLD_PIPE),
                .scratch = &scratch}) &&
        !system("timeout 60 sh -c 'until [ -e opened ]; do sleep 0.02; done'"))
        raise(SIGKILL);
    return 1;
}

static void a_caller_that_is_killed_leaves_no_process_and_no_folder(void **state) {
    (void)state;
    run_shell(0, "mkdir \"t m'p\"; mkfifo pipe; "
                 "({ touch opened; cat; } < pipe; touch ended) > /dev/null 2>&1 &");
    assert_int_equal(exit_status_of(work_and_be_killed), -SIGKILL);
    run_shell(0, "timeout 60 sh -c 'until [ -e ended ] && rmdir t*p; do sleep 0.02; done'");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, scratch_folder_setup, scratch_folder_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stream_is_captured_even_in_a_daemon),
        cmocka_unit_test(the_end_is_told_and_a_blocked_signal_is_not_handed_on),
        cmocka_unit_test(a_flood_of_output_is_stopped),
        IN_FOLDER(a_deadline_ends_the_descendants_too),
        IN_FOLDER(a_caller_that_is_killed_leaves_no_process_and_no_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The `weft` program and its streams: progress on a terminal, and output that is closed or full. */
#include "cli/support/progress.h"
#include "tests/support/shell.h"

#include <errno.h>
#include <poll.h>
#include <pty.h>
#include <string.h>
#include <unistd.h>

enum {
    DEADLINE_MS = 120000
};

#define ON_TERMINAL(command) "SHELL=/bin/sh script -qec '" command "' /dev/null"
#define HLS "weft hls k.cl -o k"

static int make_sources(void **state) {
    if (scratch_folder_setup(state) != 0)
        return -1;
    run_shell(0, "echo 'kernel void k(global int *a) { *a = 1; }' >k.cl; echo mistake >bad.cl");
    return 0;
}

/* What a terminal is left showing: a carriage return lets later text overwrite earlier. */
static const char *on_screen(const char *output) {
    static char screen[1 << 14];
    size_t line = 0, cursor = 0, end = 0;
    for (; *output; output++) {
        assert_true(end + 2 < sizeof screen);
        if (*output == '\r') {
            cursor = line;
        } else if (*output == '\n') {
            while (end > line && screen[end - 1] == ' ')
                end--;
            screen[end++] = '\n';
            line = cursor = end;
        } else {
            screen[cursor++] = *output;
            end = cursor > end ? cursor : end;
        }
    }
    screen[end] = '\0';
    return screen;
}

/* The progress line says that, and leaves no trace. */
static void assert_shows_progress(int status, const char *command, const char *activity, const char *result) {
    const char *output = run_shell(status, command), *screen = on_screen(output);
    assert_contains(output, activity);
    assert_contains(screen, result);
    assert_lacks(screen, activity);
    assert_lacks(screen, " s)");
}

static void long_work_shows_progress(void **state) {
    (void)state;
    assert_shows_progress(0, ON_TERMINAL(HLS), "weft: making the pipelines (", "Kernel k");
    assert_shows_progress(1, ON_TERMINAL("weft compile bad.cl -o k.bin"), "weft: compiling (",
                          "build failed");
    assert_shows_progress(1, ON_TERMINAL("weft link -o k.image absent.v"), "weft: linking (", "absent.v");
}

/* This process is the work, and is blocked in a read until the line changes by itself. */
static void the_seconds_run_while_the_work_is_blocked(void **state) {
    (void)state;
    int screen, terminal, errors = dup(STDERR_FILENO);
    assert_return_code(openpty(&screen, &terminal, NULL, NULL, NULL), errno);
    dup2(terminal, STDERR_FILENO);
    progress_show("waiting");
    char seen[256] = "";
    size_t bytes = 0;
    while (strchr(seen, ')') == strrchr(seen, ')') && bytes + 1 < sizeof seen &&
           poll(&(struct pollfd){screen, POLLIN, 0}, 1, DEADLINE_MS) > 0 && read(screen, seen + bytes, 1) > 0)
        bytes++;
    progress_end();
    dup2(errors, STDERR_FILENO);
    assert_contains(seen, " s)\rweft: waiting (");
}

static void progress_fits_the_terminal(void **state) {
    (void)state;
    assert_shell_says(0, ON_TERMINAL("stty cols 13; " HLS), "\rweft: making\r");
}

static void progress_stays_off_elsewhere(void **state) {
    (void)state;
    assert_lacks(run_shell(0, "WEFT_PROGRESS=1 " HLS), "\r");
    assert_lacks(run_shell(0, ON_TERMINAL(HLS " 2>log; cat log")), "making");
    assert_lacks(run_shell(0, ON_TERMINAL("WEFT_PROGRESS=0 " HLS)), "making");
    assert_lacks(run_shell(0, ON_TERMINAL("set -m; " HLS " & wait")), "making");
}

static void lost_output_is_a_failure(void **state) {
    (void)state;
    assert_shell_says(1, "weft list >/dev/full", "No space left");
    assert_shell_says(1, "weft list --json >&-", "cannot write the output");
    assert_shell_says(1, "weft link --help >/dev/full", "cannot write the output");
    assert_shell_says(1, "weft examine sim >/dev/full", "cannot write");
    assert_shell_says(1, HLS " >/dev/full", "cannot write");
}

static void closed_streams_do_no_harm(void **state) {
    (void)state;
    run_shell(
        0, "weft compile k.cl -o open.bin && WEFT_CACHE_MB=0 weft compile k.cl -o closed.bin <&- >&- 2>&-");
    run_shell(0, "cmp open.bin closed.bin");
    run_shell(0, "weft exec test ! -e /proc/self/fd/0 <&-");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_work_shows_progress),
        cmocka_unit_test(the_seconds_run_while_the_work_is_blocked),
        cmocka_unit_test(progress_fits_the_terminal),
        cmocka_unit_test(progress_stays_off_elsewhere),
        cmocka_unit_test(lost_output_is_a_failure),
        cmocka_unit_test(closed_streams_do_no_harm),
    };
    return cmocka_run_group_tests(tests, make_sources, scratch_folder_teardown);
}

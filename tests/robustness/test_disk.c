/* A disk that fills: the error says so, a good file stays as it was, and nothing is left behind. */
#include "tests/robustness/common.h"

#include <jansson.h>

/* Runs a script as the owner of small file systems of its own, which end with it. It stops at a command
   that fails, and at one after `fails` that does not; `sh -e` would overlook that after a `!`. */
#define WITH_MOUNTS(script) "unshare -rm sh -ec 'fails() { ! \"$@\"; }; " script "'"
#define SMALL_DISK "mkdir -p disk; mount -t tmpfs -o size=64k none disk; "
#define FILL "fails cat /dev/zero > disk/filler 2>/dev/null; "

#define skip_without_mounts()                                                                                \
    do {                                                                                                     \
        if (*run_shell(0, WITH_MOUNTS(SMALL_DISK) " || echo refused"))                                       \
            skip_because("this user may not mount a file system in a namespace");                            \
    } while (0)

static void a_full_disk_keeps_the_old_outputs(void **state) {
    (void)state;
    skip_without_mounts();
    assert_string_equal(
        run_shell(
            0,
            LINK "-o good.img && " WITH_MOUNTS(
                SMALL_DISK
                "mkdir disk/card; echo WEFTIMAG > disk/out; weft exec --junit report true; cp report disk; "
                " echo weft_region_parts.sv > disk/card/sources.txt; "
                "ln -s disk/out link; echo kernel,cycles > disk/budget; " FILL "fails " LINK
                "-o disk/out; fails " LINK "-o link; fails " LINK "-o out --card disk/card; "
                "fails weft compile lookup.cl -o disk/out; "
                "fails weft exec --record disk/budget --junit disk/report lookup_host good.img lookup 0; "
                "fails weft exec --junit disk/report true; "
                "cd disk; cmp report ../report; rm filler report; grep -r . | sort; find . -type f | wc -l")),
        "weft: cannot write disk/out: No space left on device\n"
        "weft: cannot write link: No space left on device\n"
        "error: cannot write disk/card/weft_region_parts.sv: No space left on device\n"
        "weft: cannot write disk/out: No space left on device\n"
        "result 30\nweft: cannot write disk/budget: No space left on device\n"
        "weft: cannot write disk/report: No space left on device\n"
        "budget:kernel,cycles\ncard/sources.txt:weft_region_parts.sv\nout:WEFTIMAG\n3\n");
}

static void work_goes_on_without_a_full_or_read_only_cache_or_temporary_folder(void **state) {
    (void)state;
    skip_without_mounts();
    assert_string_equal(
        run_shell(0, WITH_MOUNTS(SMALL_DISK FILL
                                 "export TMPDIR=\"$PWD/disk\" WEFT_CACHE_DIR=disk/cache; "
                                 "weft compile lookup.cl -o full.bin; find disk -type f; "
                                 "fails " LINK "-o out --instances none:1; mount -o remount,ro disk; "
                                 "weft compile lookup.cl -o read-only.bin; cmp full.bin read-only.bin")),
        "disk/filler\nerror: nk=none:1: there is no kernel of that name\n");
}

/* Verilator waits for a header that is a pipe, and the disk fills meanwhile. */
static void a_temporary_folder_that_fills_during_a_link_is_named(void **state) {
    (void)state;
    skip_without_mounts();
    assert_shell_says(0,
                      "mkfifo pipe.vh && echo '`include \"pipe.vh\"' >> lookup.v && " WITH_MOUNTS(
                          "mount -t tmpfs -o size=17m none disk; TMPDIR=\"$PWD/disk\" " LINK "-o out & "
                          "exec 3> pipe.vh; rm pipe.vh; touch pipe.vh; " FILL
                          "exec 3>&-; fails wait $!; ls disk"),
                      "is full; set TMPDIR\nfiller\n");
}

/* `ulimit -f`, in blocks of 512 bytes, stands in for a full disk where nothing can be mounted. */
static void the_limit_on_a_files_size_keeps_the_old_outputs(void **state) {
    (void)state;
    run_shell(
        0, LINK
        "-o good.img && mkdir kept && echo WEFTIMAG > kept/out && chmod 640 kept/out && ln -s kept/out link");
    assert_shell_says(1, "ulimit -f 200; " LINK "-o link", "cannot write link: File too large");
    assert_shell_says(1, "weft exec --junit report true; ulimit -f 0; weft exec --junit report true",
                      "cannot write report: File too large");
    assert_string_equal(run_shell(0, "cat link; ls -A kept"), "WEFTIMAG\nout\n");
    assert_shell_says(1, "ulimit -f 0; TMPDIR=$OWN_TMPDIR weft compile lookup.cl -o link", "File too large");
    assert_shell_says(1, "ulimit -f 1; TMPDIR=$OWN_TMPDIR " LINK "-o link", "File too large");
    assert_shell_says(1, LINK "-o /dev/full", "No space left on device");
    assert_string_equal(
        run_shell(0, "rmdir tmp && " LINK "-o link && cmp good.img kept/out && stat -c %a kept/out"),
        "640\n");
}

static void a_trace_that_cannot_go_on_stays_whole_and_spares_the_program(void **state) {
    (void)state;
#define TRACED "lookup_host \"$ROBUSTNESS\"/stored/version1.bin lookup $(seq 100)"
    const char *output = run_shell(0, "ulimit -f 8; WEFT_TRACE=run.json " TRACED);
    assert_contains(output, "File too large; the trace ends here");
    assert_contains(output, "entry 100 of four\nresult 30\n");
    json_t *trace = json_load_file("run.json", 0, NULL);
    assert_true(json_array_size(json_object_get(trace, "traceEvents")) > 1);
    json_decref(trace);

    output = run_shell(0, "mkfifo pipe; head -c 1 pipe > /dev/null & WEFT_TRACE=pipe " TRACED);
    assert_contains(output, "Broken pipe");
    assert_contains(output, "entry 100 of four\nresult 30\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(a_full_disk_keeps_the_old_outputs),
        WITH_KERNEL(work_goes_on_without_a_full_or_read_only_cache_or_temporary_folder),
        WITH_KERNEL(a_temporary_folder_that_fills_during_a_link_is_named),
        WITH_KERNEL(the_limit_on_a_files_size_keeps_the_old_outputs),
        WITH_KERNEL(a_trace_that_cannot_go_on_stays_whole_and_spares_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

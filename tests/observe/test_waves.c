/* WEFT_WAVE, read back by GTKWave's fst2vcd. */
#include "tests/observe/common.h"

#include <signal.h>

/* In cycles: those that the file holds, and the last time that weft_top's `running` showed the SIMT unit. */
struct reading {
    int64_t first, last, count, unit_start, unit_end;
};

static struct reading read_waves(const char *command) {
    FILE *vcd = popen(command, "r"); /* NOLINT(cert-env33-c): the commands are constants */
    assert_non_null(vcd);
    struct reading reading = {0};
    char line[4096], clock[16] = "", running[16] = "", code[16], name[64], value[64];
    int64_t now = 0;
    int depth = 0;
    bool unit_runs = false;
    while (fgets(line, sizeof line, vcd)) {
        depth += (strstr(line, "$scope") != NULL) - (strstr(line, "$upscope") != NULL);
        if (sscanf(line, "$var %*s %*s %15s %63s", code, name) == 2) {
            if (strcmp(name, "clk") == 0)
                snprintf(clock, sizeof clock, "%s", code);
            if (strcmp(name, "running") == 0 && depth == 2)
                snprintf(running, sizeof running, "%s", code);
        } else if (*line == '#') {
            now = strtoll(line + 1, NULL, 10) / 8;
        } else if (sscanf(line, "1%15s", code) == 1 && strcmp(code, clock) == 0) {
            reading.first = reading.count++ ? reading.first : now;
            reading.last = now;
        } else if (sscanf(line, "b%63s %15s", value, code) == 2 && strcmp(code, running) == 0 &&
                   unit_runs != (value[strlen(value) - 2] == '1')) {
            unit_runs = !unit_runs;
            *(unit_runs ? &reading.unit_start : &reading.unit_end) = now;
        }
    }
    assert_int_equal(pclose(vcd), 0);
    return reading;
}

static void waves_agree_with_the_stamps_and_change_none(void **state) {
    (void)state;
    char *plain = strdup(run_shell(0, "scene copy 64 64 b256 b256 0"));
    assert_string_equal(run_shell(0, "WEFT_WAVE=run.fst scene copy 64 64 b256 b256 0"), plain);
    struct reading reading = read_waves("fst2vcd run.fst");
    assert_int_equal(reading.unit_start, printed_start(plain, "copy"));
    assert_int_equal(reading.unit_end - reading.unit_start, printed_cycles(plain, "copy"));
    assert_shell_says(0, "cat run.gtkw", "\ndevice0.weft_top.mem_o.ar.addr[63:0]\n");
    free(plain);
}

static void waves_can_be_limited_to_cycles(void **state) {
    (void)state;
    run_shell(0, "WEFT_WAVE=run.fst WEFT_WAVE_CYCLES=3000-3099 scene graph");
    struct reading reading = read_waves("fst2vcd run.fst");
    assert_int_equal(reading.first, 3000);
    assert_int_equal(reading.last, 3099);
    assert_shell_says(1, "WEFT_WAVE=run.fst WEFT_WAVE_CYCLES=9-1 weft list", "must be a range such as");
}

static void waves_can_be_limited_to_a_kernel(void **state) {
    (void)state;
    const char *output = run_shell(0, "WEFT_WAVE=run.fst WEFT_WAVE_KERNEL=spin scene graph");
    int64_t start = printed_start(output, "spin"), end = start + printed_cycles(output, "spin");
    struct reading reading = read_waves("fst2vcd run.fst");
    assert_in_range(reading.first, start - 64, start);
    assert_in_range(reading.last, end, end + 8);
    assert_shell_says(0, "WEFT_WAVE=run.fst WEFT_WAVE_KERNEL=spun scene graph", "holds no waves");
}

static void a_failure_tells_how_to_get_its_waves(void **state) {
    (void)state;
    int64_t cycle = number_after(run_shell(0, "scene poke 1 1 b16 1000000000 2>&1 | tee message"), "cycle ");
    run_shell(EVENT_FAILED, "env $(sed -n 's/.*run again with //p' message) scene poke 1 1 b16 1000000000");
    assert_int_equal(read_waves("fst2vcd run.fst").unit_end, cycle);
}

static void waves_survive_a_crash(void **state) {
    (void)state;
    const char *output =
        run_shell(0, "WEFT_WAVE=crash.fst WEFT_WAVE_KERNEL=copy scene graph crash; test $? = 137");
    int64_t start = printed_start(output, "copy");
    assert_int_equal(read_waves("fst2vcd crash.fst").unit_start, start);
}

/* The layout appears with the first recorded cycle. From then on nearly all the time goes to recording. */
static void a_signal_handler_can_exit_amid_the_waves(void **state) {
    (void)state;
    run_shell(SIGUSR1,
              "WEFT_WAVE=ended.fst timeout --foreground -s KILL 60 scene spin 256 64 b1024 100000000 & "
              "while kill -0 $! && ! test -e ended.gtkw; do sleep 0.01; done; "
              "kill -USR1 $(ps -o pid= --ppid $!); wait $!");
}

static void the_users_layout_is_kept(void **state) {
    (void)state;
    run_shell(0,
              "echo mine >kept.gtkw; WEFT_WAVE=kept.fst WEFT_WAVE_CYCLES=-10 weft list && test -s kept.fst");
    assert_string_equal(run_shell(0, "cat kept.gtkw"), "mine\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_agree_with_the_stamps_and_change_none),
        cmocka_unit_test(waves_can_be_limited_to_cycles),
        cmocka_unit_test(waves_can_be_limited_to_a_kernel),
        cmocka_unit_test(a_failure_tells_how_to_get_its_waves),
        cmocka_unit_test(waves_survive_a_crash),
        cmocka_unit_test(a_signal_handler_can_exit_amid_the_waves),
        cmocka_unit_test(the_users_layout_is_kept),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

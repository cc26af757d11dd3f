/* The profile and the trace show what passed each port, and move no cycle. */
#include "tests/stalls/subject.h"

#include <jansson.h>

static void read_row(const char *profile, const char *title, double *columns, size_t count) {
    assert_contains(profile, title);
    char *next = strstr(profile, title) + strlen(title);
    for (size_t i = 0; i < count; i++)
        columns[i] = strtod(next + strcspn(next, "0123456789"), &next);
}

/* The sink takes a beat in every fourth cycle, so its stream fills, and holds the kernel's reads up. */
static void the_profile_has_a_row_for_each_port_and_stream(void **state) {
    (void)state;
    const char *profile = run_subject(0, "weft exec --profile", WORKS);
    double cycles = (double)(number_after(profile, " to ") - number_after(profile, "ran from "));
    double reads[6], writes[6], stream[6];
    read_row(profile, "subject_1.m_axi reads", reads, 6);
    read_row(profile, "subject_1.m_axi writes", writes, 6);
    read_row(profile, "subject_1.out to sink_1.in", stream, 6);
    assert_memory_equal(reads, ((double[]){4, 32, 128}), 3 * sizeof(double));
    assert_memory_equal(writes, ((double[]){4, 32, 128}), 3 * sizeof(double));
    assert_float_equal(reads[3], 128 / cycles, 0.02);
    /* Memory answers after 40 cycles, and the beats that find the queue full wait 3 cycles each. */
    assert_in_range(reads[4] * cycles / 100, 40, 70);
    assert_in_range(reads[5] * cycles / 100, 30, 3 * (32 - 14));
    assert_in_range(writes[4] * cycles / 100, 40, 70);
    assert_in_range(writes[5] * cycles / 100, 0, 1);
    assert_int_equal(stream[0], 32);
    assert_float_equal(stream[2], reads[5], 0.01);
    assert_in_range(stream[5], 14, 16);
}

static bool has_text(const json_t *event, const char *key, const char *text) {
    return !strcmp(json_string_value(json_object_get(event, key)), text);
}

static double argument(const json_t *event, const char *key) {
    return json_number_value(json_object_get(json_object_get(event, "args"), key));
}

/* The wait is long enough for the samples to be merged several times. */
static void the_trace_has_bursts_and_counters(void **state) {
    (void)state;
    run_subject(0, "WEFT_TRACE=run.json", COUNTS);
    json_auto_t *trace = json_load_file("run.json", JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(trace);
    double bytes = 0, rate = 0, since = 0, most_fill = 0;
    size_t bursts = 0, samples = 0, index = 0;
    json_t *event = NULL;
    json_array_foreach(json_object_get(trace, "traceEvents"), index, event) {
        double cycle = json_number_value(json_object_get(event, "ts")) * 125;
        if (has_text(event, "name", "burst")) {
            bursts++;
            assert_int_equal(argument(event, "bytes"), 32);
            assert_true(argument(event, "cycles") >= 8 &&
                        argument(event, "start_cycle") > argument(event, "request_cycle"));
        } else if (has_text(event, "name", "subject_1.m_axi writes: bandwidth")) {
            samples++;
            bytes += rate * (cycle - since);
            rate = argument(event, "bytes_a_cycle"), since = cycle;
        } else if (has_text(event, "name", "subject_1.out to sink_1.in: fill") &&
                   argument(event, "most") > most_fill) {
            most_fill = argument(event, "most");
        }
    }
    assert_int_equal(bursts, 8);
    assert_in_range(samples, 128, 257);
    assert_float_equal(bytes, 128, 1);
    assert_in_range(most_fill, 14, 16);
}

static void observing_moves_no_cycle(void **state) {
    (void)state;
    static const char *const runs[][2] = {
        {"", "WEFT_TRACE=run.json weft exec --profile"},
        {"WEFT_SIM_STALL_SEED=7", "WEFT_SIM_STALL_SEED=7 WEFT_TRACE=run.json weft exec --profile"}};
    for (size_t i = 0; i < 2; i++) {
        unsigned long long end = number_after(run_subject(0, runs[i][0], WORKS), " to ");
        assert_int_equal(number_after(strstr(run_subject(0, runs[i][1], WORKS), "ran from"), " to "), end);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_profile_has_a_row_for_each_port_and_stream),
        cmocka_unit_test(the_trace_has_bursts_and_counters),
        cmocka_unit_test(observing_moves_no_cycle),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

/* WEFT_TRACE, read back by Jansson and held to the rules of the Trace Event Format. */
#include "tests/observe/common.h"

#include <jansson.h>
#include <math.h>

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int64_t number_of(const json_t *object, const char *key) {
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

static int64_t nanoseconds_of(const json_t *event, const char *key) {
    assert_true(json_is_number(json_object_get(event, key)));
    return llround(1000 * json_number_value(json_object_get(event, key)));
}

static bool is(const json_t *event, const char *phase) {
    return strcmp(text_of(event, "ph"), phase) == 0;
}

static bool share_a_row(const json_t *a, const json_t *b) {
    return number_of(a, "pid") == number_of(b, "pid") && number_of(a, "tid") == number_of(b, "tid");
}

static const char *row_name(const json_t *events, const json_t *slice) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (is(event, "M") && strcmp(text_of(event, "name"), "thread_name") == 0 && share_a_row(event, slice))
            return text_of(json_object_get(event, "args"), "name");
    }
    fail_msg("the row of %s has no name", text_of(slice, "name"));
    return "";
}

/* Slices on a row must not overlap. */
static json_t *load(const char *path) {
    json_error_t error;
    json_auto_t *trace = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!trace)
        fail_msg("%s:%d: %s", path, error.line, error.text);
    json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        for (size_t j = 0; j < i; j++) {
            const json_t *a = json_array_get(events, j), *b = json_array_get(events, i);
            if (is(a, "X") && is(b, "X") && share_a_row(a, b))
                assert_true(nanoseconds_of(a, "ts") + nanoseconds_of(a, "dur") <= nanoseconds_of(b, "ts"));
        }
    }
    return json_incref(events);
}

static const json_t *find_slice(const json_t *events, const char *row, const char *name) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (is(event, "X") && strcmp(text_of(event, "name"), name) == 0 &&
            strcmp(row_name(events, event), row) == 0)
            return event;
    }
    fail_msg("%s has no slice %s", row, name);
    return NULL;
}

static bool starts(const json_t *point, const json_t *slice) {
    return share_a_row(point, slice) && nanoseconds_of(point, "ts") == nanoseconds_of(slice, "ts");
}

static bool has_arrow(const json_t *events, const json_t *from, const json_t *to) {
    for (size_t i = 1; i < json_array_size(events); i++) {
        const json_t *tail = json_array_get(events, i - 1), *head = json_array_get(events, i);
        if (is(tail, "s") && is(head, "f") && number_of(tail, "id") == number_of(head, "id") &&
            starts(tail, from) && starts(head, to))
            return true;
    }
    return false;
}

static void slices_and_arrows_are_those_of_the_events(void **state) {
    (void)state;
    char *plain = strdup(run_shell(0, "scene graph"));
    assert_string_equal(run_shell(0, "WEFT_TRACE=run.json scene graph"), plain);
    json_auto_t *events = load("run.json");
    const char *const expected[][2] = {
        {"queue 1", "copy"}, {"SIMT unit 0", "copy"}, {"queue 1", "spin"}, {"queue 0", "read buffer"}};
    for (size_t i = 0; i < WEFT_COUNT(expected); i++) {
        const json_t *slice = find_slice(events, expected[i][0], expected[i][1]);
        assert_int_equal(nanoseconds_of(slice, "ts"), 8 * printed_start(plain, expected[i][1]));
        assert_int_equal(nanoseconds_of(slice, "dur"), 8 * printed_cycles(plain, expected[i][1]));
    }
    assert_int_equal(number_of(json_object_get(find_slice(events, "DMA", "fill"), "args"), "bytes"), 1 << 17);

    const json_t *copy = find_slice(events, "queue 1", "copy");
    assert_true(has_arrow(events, find_slice(events, "queue 0", "write buffer"), copy));
    assert_true(has_arrow(events, copy, find_slice(events, "queue 0", "read buffer")));
    assert_false(has_arrow(events, copy, find_slice(events, "queue 1", "spin")));
    free(plain);
}

static void a_kernel_has_the_counters_of_its_event(void **state) {
    (void)state;
    const char *output = run_shell(0, "WEFT_TRACE=run.json scene copy 1024 64 b4096 b4096 0");
    json_auto_t *events = load("run.json");
    const json_t *arguments = json_object_get(find_slice(events, "queue 0", "copy"), "args");
#define COUNTER(field, NAME) assert_int_equal(number_of(arguments, #field), number_after(output, #field));
#include "protocol/counters.def"
    assert_int_equal(number_of(arguments, "bytes_read"), 4096);
    assert_int_equal(number_of(arguments, "bytes_written"), 4096);
    assert_int_equal(nanoseconds_of(arguments, "lane_use"), 1000);
}

static void failures_and_crashes_leave_a_whole_trace(void **state) {
    (void)state;
    run_shell(EVENT_FAILED, "WEFT_TRACE=run.json scene poke 1 1 b16 1000000000");
    json_auto_t *failed = load("run.json");
    assert_true(number_of(json_object_get(find_slice(failed, "queue 0", "poke"), "args"), "status") < 0);
    run_shell(0, "WEFT_TRACE=run.json scene graph crash; test $? = 137");
    json_auto_t *crashed = load("run.json");
    find_slice(crashed, "queue 0", "read buffer");
}

static void the_file_may_be_anywhere(void **state) {
    (void)state;
    run_shell(0, "WEFT_TRACE=/dev/fd/3 scene graph 3>&1 >/dev/null | cat >piped.json");
    json_decref(load("piped.json"));
    run_shell(
        0,
        "echo mine >held.json; WEFT_TRACE=held.json flock held.json scene graph && grep -x mine held.json && "
        "mv held.*.json second.json");
    json_decref(load("second.json"));
    run_shell(0, "WEFT_TRACE=own-%p.json scene graph && ls own-[0-9]*.json");
    assert_shell_says(0, "WEFT_TRACE=no/run.json scene graph",
                      "WEFT_TRACE: cannot write no/run.json: No such file");
    assert_shell_says(0, "WEFT_TRACE=/dev/full scene graph", "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_and_arrows_are_those_of_the_events),
        cmocka_unit_test(a_kernel_has_the_counters_of_its_event),
        cmocka_unit_test(failures_and_crashes_leave_a_whole_trace),
        cmocka_unit_test(the_file_may_be_anywhere),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

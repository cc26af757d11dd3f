/* `weft explore` and `weft shapes`. Only the shape `small` needs a model, which other tests share. */
#include "base/message.h"
#include "tests/support/shell.h"

#include <jansson.h>

#define EXPLORE "WEFT_PROGRESS=0 weft explore "
#define SQUEEZED " >table; status=$?; tr -s ' ' <table; exit $status"

static json_t *shape_at(const json_t *document, size_t index) {
    return json_array_get(json_object_get(document, "shapes"), index);
}

static json_int_t number(const json_t *object, const char *key) {
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

static void the_cycles_are_those_of_single_runs(void **state) {
    (void)state;
    json_auto_t *document =
        json_loads(run_shell(0, EXPLORE "--json -s small -s default sh -c 'saxpy; saxpy'"), 0, NULL);
    for (size_t i = 0; i < 2; i++) {
        const json_t *shape = shape_at(document, i),
                     *kernel = json_array_get(json_object_get(shape, "kernels"), 0);
        const char *name = json_string_value(json_object_get(shape, "shape"));
        assert_string_equal(name, i ? "default" : "small");
        assert_true(json_is_true(json_object_get(shape, "ok")));
        assert_int_equal(number(kernel, "launches"), 2);
        assert_int_equal(number(kernel, "cycles"), number(shape, "cycles"));
        assert_shell_says(
            0,
            weft_compose("weft exec --shape %s --record %s.csv saxpy && cat %s.csv", name, name, name).text,
            weft_compose("saxpy,1,%lld,", number(shape, "cycles") / 2).text);
    }
    assert_int_equal(number(shape_at(document, 0), "lanes"), 2);
    assert_shell_says(
        0, EXPLORE "-s small -s default saxpy" SQUEEZED,
        weft_compose("\n\ncycles small default\nsaxpy %1$lld %2$lld\nall kernels %1$lld %2$lld\n",
                     number(shape_at(document, 0), "cycles") / 2, number(shape_at(document, 1), "cycles") / 2)
            .text);
}

static void areas_come_from_the_table_and_only_for_its_shapes(void **state) {
    (void)state;
    struct weft_message expected = weft_compose(
        "%s",
        run_shell(
            0,
            "awk '$1 == \"small\" { printf \"LUTs %s -\\nflip-flops %s -\\nDSPs %s -\\nblock RAMs %s -\\n\", "
            "$9, $10, $11, $12 }' \"$SOURCE/rtl/shapes.tsv\""));
    assert_contains(expected.text, "LUTs");
    assert_shell_says(0, "weft shapes small small,units=7" SQUEEZED, expected.text);
    assert_shell_says(0, "weft shapes" SQUEEZED, "shape tiny small default dual quad\nunits 1 1 ");
    assert_shell_says(0, "weft shapes small small,double=1" SQUEEZED, "\ndouble 0 1\n");
    json_auto_t *document = json_loads(run_shell(0, "weft shapes --json small units=7"), 0, NULL);
    assert_true(json_is_false(json_object_get(shape_at(document, 0), "hardware_double")));
    assert_contains(
        expected.text,
        weft_compose("LUTs %lld ", number(json_object_get(shape_at(document, 0), "area"), "luts")).text);
    assert_true(json_is_null(json_object_get(shape_at(document, 1), "area")));
}

static void a_failure_on_one_shape_is_explained(void **state) {
    (void)state;
    run_shell(0, "printf '%s\\n' 'test $WEFT_SHAPE = memory=2G || exec saxpy' 'seq 20; echo too much >&2; "
                 "exit 3' >picky");
    const char *output = run_shell(1, EXPLORE "-s memory=1G -s memory=2G sh picky" SQUEEZED);
    assert_contains(output, " failed\n");
    assert_contains(output,
                    "on the shape memory=2G, the run ended with status 3; its last lines were:\n    13\n");
    assert_contains(output, "    20\n    too much\n");
    assert_lacks(output, "shape memory=1G,");
    json_auto_t *document =
        json_loads(run_shell(1, EXPLORE "--json -s memory=2G sh picky 2>/dev/null"), 0, NULL);
    assert_true(json_is_false(json_object_get(shape_at(document, 0), "ok")));
    assert_true(json_is_null(json_object_get(shape_at(document, 0), "cycles")));
    assert_contains(json_string_value(json_object_get(shape_at(document, 0), "output")), "too much");

    assert_shell_says(1, "WEFT_MAX_CYCLES=100 " EXPLORE "-s default sh -c 'saxpy; true'",
                      "a kernel or a device failed");
    assert_shell_says(1, EXPLORE "-s default true", "the program ran no kernel");
    assert_shell_says(1, EXPLORE "-s default sh -c 'kill -TERM $$'", "ended by a signal: Terminated");
    assert_shell_says(1, EXPLORE "-s default absent", "cannot run absent");
}

static void a_refused_call_and_other_launches_are_pointed_out(void **state) {
    (void)state;
    assert_shell_says(1, EXPLORE "-s small \"$BUILD/bench/measure\" workload tiled_sgemm 1",
                      "CL_INVALID_WORK_GROUP_SIZE");
    assert_shell_says(0, EXPLORE "-s default -s memory=1G sh -c 'saxpy; test $WEFT_SHAPE = default || saxpy'",
                      "other launches on the shape memory=1G than on default");
    assert_lacks(run_shell(0, EXPLORE "-s default -s memory=1G saxpy"), "weft:");
}

static void as_many_run_at_once_as_are_asked_for(void **state) {
    (void)state;
    run_shell(0, EXPLORE
              "-j 3 -s memory=1G -s memory=2G -s memory=3G timeout 300 sh -c "
              "'touch $WEFT_SHAPE.here; until [ $(ls *.here | wc -l) = 3 ]; do sleep 0.05; done; saxpy'");
    run_shell(0,
              EXPLORE "-j 1 -s memory=1G -s memory=2G -s memory=3G sh -ec 'mkdir alone; saxpy; rmdir alone'");
}

static void each_run_gets_the_input_file_and_the_options(void **state) {
    (void)state;
    run_shell(0, "echo gpu >input; " EXPLORE
                 "--device-type gpu -s memory=1G -s memory=2G sh -ec 'test $(cat) = $WEFT_DEVICE_TYPE; "
                 "WEFT_DEVICE_TYPE= saxpy' <input");
}

static void its_programs_end_with_it(void **state) {
    (void)state;
    run_shell(0,
              "mkfifo alive; " EXPLORE
              "-s default sh -c 'exec sleep 1000 >alive' & exec 3<alive; kill -KILL $!; timeout 300 cat <&3");
}

static void mistakes_are_refused_at_once(void **state) {
    (void)state;
    assert_shell_says(2, EXPLORE "-s default -s lanes=5 saxpy", "lanes must be 2, 4, 8 or 16");
    assert_shell_says(2, EXPLORE "-j 0 saxpy", "--jobs is \"0\"");
    assert_shell_says(2, EXPLORE "-s small", "needs a program");
    assert_shell_says(1, "WEFT_WAVE=run.fst " EXPLORE "saxpy", "the one file of WEFT_WAVE");
    assert_shell_says(1, "WEFT_DEVICES=pcie " EXPLORE "saxpy", "names a card");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cycles_are_those_of_single_runs),
        cmocka_unit_test(areas_come_from_the_table_and_only_for_its_shapes),
        cmocka_unit_test(a_failure_on_one_shape_is_explained),
        cmocka_unit_test(a_refused_call_and_other_launches_are_pointed_out),
        cmocka_unit_test(as_many_run_at_once_as_are_asked_for),
        cmocka_unit_test(each_run_gets_the_input_file_and_the_options),
        cmocka_unit_test(its_programs_end_with_it),
        cmocka_unit_test(mistakes_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

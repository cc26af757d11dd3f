/* Shapes as people write them, and the ranges of their parts against the RTL's own checks. */
#include "base/array.h"
#include "base/shape.h"
#include "tests/support/shell.h"

#include <stdio.h>

static struct weft_shape parse(const char *text) {
    struct weft_shape shape;
    struct weft_message error;
    if (!weft_shape_parse(text, &shape, &error))
        fail_msg("%s", error.text);
    return shape;
}

static void assert_shape(const char *text, struct weft_shape expected) {
    assert_memory_equal(parse(text).parts, expected.parts, sizeof expected.parts);
}

static void changes_apply_to_the_default_or_to_a_name(void **state) {
    (void)state;
    struct weft_shape shape = weft_default_shape;
    assert_shape(NULL, shape);
    assert_shape("default", shape);
    shape.parts[WEFT_SHAPE_LANES] = 4;
    shape.parts[WEFT_SHAPE_UNITS] = 3;
    assert_shape("lanes=4,units=3", shape);
    assert_shape(" Default , UNITS = 3,lanes=4,\r\n", shape);
    assert_shape("small,warps=16,memory=1.5G",
                 (struct weft_shape){{1, 2, 16, 8192, 8192, 2048, 0, 3U << 29}});
    assert_shape("quad,local=64 KB,cache=1MiB,icache=2048,memory=3g",
                 (struct weft_shape){{4, 8, 32, 65536, 1 << 20, 2048, 1, 3U << 30}});
    assert_int_equal(parse("small,double=1").parts[WEFT_SHAPE_DOUBLE], 1);
    assert_int_equal(parse("quad,double=0").parts[WEFT_SHAPE_DOUBLE], 0);
}

static void mistakes_are_named_with_what_is_legal(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"smal", "\"smal\" is neither a named shape (tiny, small, default"},
        {"lane=4", "nor a change (units=, lanes=, warps=, local=, cache=, icache=, double=, memory=)"},
        {"small=1", "\"small\" is neither"},
        {"lanes=3", "lanes must be 2, 4, 8 or 16"},
        {"lanes", "lanes must be"},
        {"lanes=4.0", "lanes must be"},
        {"lanes=4 units=2", "lanes must be"},
        {"units=0", "units must be from 1 to 8"},
        {"units=-1", "units must be"},
        {"units=4294967297", "units must be"},
        {"local=32", "local must be a power of two from 1K to 1M"},
        {"cache=48K", "cache must be"},
        {"double=2", "double must be 1 for double precision in hardware, or 0"},
        {"double", "double must be"},
        {"memory=512", "memory must be a multiple of 4K from 1M to 3G"},
        {"memory=4100M", "memory must be"},
        {"memory=1,5G", "memory must be"},
        {"lanes=2,lanes=4", "lanes is given twice"},
        {"warps=4,small", "small is out of place"},
        {"small,dual", "dual is out of place"},
    };
    struct weft_shape shape;
    struct weft_message error;
    for (size_t i = 0; i < WEFT_COUNT(mistakes); i++) {
        assert_false(weft_shape_parse(mistakes[i][0], &shape, &error));
        assert_contains(error.text, mistakes[i][1]);
    }
    assert_false(weft_shape_parse(weft_compose("lanes=4%300s", "0").text, &shape, &error));
    assert_contains(error.text, "at most 200 characters");
}

static void an_area_belongs_to_the_rtl_and_not_to_the_name(void **state) {
    (void)state;
    struct weft_shape named = parse("small,memory=1G"),
                      spelt = parse("tiny,warps=32,local=8K,cache=8K,icache=2K");
    struct weft_shape changed = parse("small,icache=8K");
    assert_non_null(weft_shape_area(&named));
    assert_ptr_equal(weft_shape_area(&named), weft_shape_area(&spelt));
    assert_null(weft_shape_area(&changed));
}

static const char *elaborate(int status, const char *options) {
    return run_shell(
        status,
        weft_compose("ln -sfn \"$KIT\" device && \"$VERILATOR\" --lint-only -Wno-lint --top-module weft_top "
                     "$(grep '^device/' device/weft_model.f) %s",
                     options)
            .text);
}

/* Each further unit takes as long again to read, and is the same as the first. */
static void the_rtl_takes_the_ends_of_a_units_ranges_and_nothing_beyond(void **state) {
    (void)state;
    struct weft_message least = {""}, most = {""}, beyond = {""};
    for (const struct weft_shape_part_info *part = &weft_shape_parts[WEFT_SHAPE_LANES]; part->parameter;
         part++) {
        least = weft_compose("%s -G%s=%u", least.text, part->parameter, part->least);
        most = weft_compose("%s -G%s=%u", most.text, part->parameter, part->most);
        beyond = weft_compose("%s -G%s=%u", beyond.text, part->parameter, 2 * part->most);
    }
    elaborate(0, least.text);
    elaborate(0, most.text);
    const char *errors = elaborate(1, beyond.text);
    assert_contains(errors, "Lanes must be");
    assert_contains(errors, "Warps must be");
    assert_contains(errors, "Double must be");
    assert_contains(errors, "Local memory and caches must be");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_apply_to_the_default_or_to_a_name),
        cmocka_unit_test(mistakes_are_named_with_what_is_legal),
        cmocka_unit_test(an_area_belongs_to_the_rtl_and_not_to_the_name),
        cmocka_unit_test(the_rtl_takes_the_ends_of_a_units_ranges_and_nothing_beyond),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

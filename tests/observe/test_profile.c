/* The tables of `weft exec --profile`, against the events' own counters and the kernels' source. */
#include "tests/observe/common.h"

#define SPIN "scene spin 256 64 b1024 200"

static void the_tables_agree_with_the_event(void **state) {
    (void)state;
    const char *output = run_shell(0, SPIN);
    int64_t cycles = printed_cycles(output, "spin"), instructions = number_after(output, "warp_instructions");
    run_shell(0, "weft exec --profile " SPIN " 2>profile");
    char expected[64];
    snprintf(expected, sizeof expected, "1 %" PRId64 " %" PRId64 "\n", cycles, instructions);
    assert_string_equal(run_shell(0, "awk '$1 == \"spin\" {print $2, $3, $4; exit}' profile"), expected);

    output =
        run_shell(0, "awk '$2 ~ /%$/ && $1 + 0 {c += $1; i += $3} END {print \"c\", c, \"i\", i}' profile");
    assert_int_equal(number_after(output, "i "), instructions);
    /* Only the cycles after the last instruction, in which the held stores leave, belong to no line. */
    assert_in_range(number_after(output, "c "), cycles - 200, cycles);
}

static void lines_come_with_their_text_and_lane_use(void **state) {
    (void)state;
    run_shell(0, "weft exec --profile " SPIN " 2>profile");
    assert_shell_says(0, "grep -A2 'by source line' profile", "100.0%  line 59 ");
    assert_shell_says(0, "grep 'line 59' profile", "  x = (x ^ x >> 7) * 2654435761u + (x << 3 ^ 99);\n");
    assert_shell_says(0, "grep 'line 61' profile", " 50.0%  line 61");
}

static void a_library_routine_is_charged_to_the_line_that_called_it(void **state) {
    (void)state;
    run_shell(0, "weft exec --profile scene soften 64 64 b256 2>profile");
    assert_in_range(atoi(run_shell(0, "awk '/x.me. = / {print $2}' profile")), 85, 100);
    assert_lacks(run_shell(0, "cat profile"), "(no line)");
}

static void the_launches_of_all_processes_add_up(void **state) {
    (void)state;
    run_shell(7, "weft exec --profile sh -c 'scene graph & scene graph; wait; exit 7' 2>profile");
    assert_string_equal(run_shell(0, "awk '$1 == \"copy\" {print $2, $7; exit}' profile"), "2 8192\n");
    assert_shell_says(0, "weft exec --profile true", "ran no kernel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_agree_with_the_event),
        cmocka_unit_test(lines_come_with_their_text_and_lane_use),
        cmocka_unit_test(a_library_routine_is_charged_to_the_line_that_called_it),
        cmocka_unit_test(the_launches_of_all_processes_add_up),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

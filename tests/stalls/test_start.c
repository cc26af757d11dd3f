/* How a kernel's registers start, with and without a seed, and what it sees of time and chance. */
#include "tests/stalls/subject.h"

/* The caller frees it. */
static char *line_of(const char *text, const char *start) {
    assert_contains(text, start);
    text = strstr(text, start);
    return strndup(text, strcspn(text, "\n"));
}

static void assert_lines(const char *first_run, const char *second_run, const char *start, bool are_equal) {
    char *first = line_of(run_subject(0, first_run, TELLS_TIME), start);
    char *second = line_of(run_subject(0, second_run, TELLS_TIME), start);
    if (are_equal)
        assert_string_equal(first, second);
    else
        assert_string_not_equal(first, second);
    free(first);
    free(second);
}

static void resets_act_and_initial_values_stay(void **state) {
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        char command[64];
        snprintf(command, sizeof command, "WEFT_SIM_STALL_SEED=%d weft exec", seed);
        const char *said = run_subject(0, command, WORKS);
        assert_contains(said, "reset 11 22 33 34 44\nkept 1 2 3 4 55 0\n");
        assert_contains(said, "generated 0\n");
        assert_contains(said, "initial at 0\n");
        assert_null(strstr(strstr(said, "initial at") + 1, "initial at"));
        assert_int_equal(strstr(said, "loose 0 0 0 0\n") != NULL, seed == 0);
    }
}

static void first_values_and_chance_follow_the_seed(void **state) {
    (void)state;
    static const char *const starts[] = {"loose ", " random "};
    for (size_t i = 0; i < 2; i++) {
        assert_lines("WEFT_SIM_STALL_SEED=1", "WEFT_SIM_STALL_SEED=1", starts[i], true);
        assert_lines("WEFT_SIM_STALL_SEED=1", "WEFT_SIM_STALL_SEED=2", starts[i], false);
        assert_lines("WEFT_SIM_STALL_SEED=1", "WEFT_SIM_STALL_SEED=1 WEFT_WAVE=run.fst WEFT_WAVE_CYCLES=1-2",
                     starts[i], true);
    }
}

/* The kernel prints at the edge that ends the cycle of its first write request. */
static void time_is_that_of_the_device(void **state) {
    (void)state;
    char *said = line_of(run_subject(0, "WEFT_TRACE=run.json", TELLS_TIME), "time "), expected[100];
    unsigned long long cycle =
        number_after(run_shell(0, "grep -A1 'thread_name.*m_axi writes' run.json"), "\"request_cycle\":");
    snprintf(expected, sizeof expected, "time %1$llu %1$llu.0 %1$llu random", 8 * (cycle + 1));
    assert_contains(said, expected);
    free(said);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resets_act_and_initial_values_stay),
        cmocka_unit_test(first_values_and_chance_follow_the_seed),
        cmocka_unit_test(time_is_that_of_the_device),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

/* A region that is a model of its own, and whose blocks sleep, keeps the time of one that is compiled into
   the device and has one clock, as on a card. */
#include "tests/slots/rig.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

static void flat_and_separate_stamps_agree(void **state) {
    (void)state;
    char *separate = strdup(run_shell(0, "\"$TIMELINE\""));
    assert_contains(separate, "broken -5\nmended ");
    assert_string_equal(run_shell(0, "OCL_ICD_VENDORS=$FLAT \"$TIMELINE\""), separate);
    assert_string_equal(run_shell(0, "WEFT_DEVICES=sim \"$TIMELINE\""), separate);
    assert_string_equal(run_shell(0, "OCL_ICD_VENDORS=$FLAT WEFT_DEVICES=sim \"$TIMELINE\""), separate);
    free(separate);
}

static void they_agree_when_memory_stalls_too(void **state) {
    (void)state;
    char *separate = strdup(run_shell(0, "WEFT_SIM_STALL_SEED=3 \"$TIMELINE\""));
    assert_string_not_equal(run_shell(0, "\"$TIMELINE\""), separate);
    assert_string_equal(run_shell(0, "WEFT_SIM_STALL_SEED=3 OCL_ICD_VENDORS=$FLAT \"$TIMELINE\""), separate);
    free(separate);
}

static void a_stream_holds_nothing_for_another_context(void **state) {
    (void)state;
    static const char expected[] = "own 0\nanother's -5\n";
    assert_string_equal(run_shell(0, "\"$TIMELINE\" streams"), expected);
    assert_string_equal(run_shell(0, "OCL_ICD_VENDORS=$FLAT \"$TIMELINE\" streams"), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(flat_and_separate_stamps_agree),
                                       cmocka_unit_test(they_agree_when_memory_stalls_too),
                                       cmocka_unit_test(a_stream_holds_nothing_for_another_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

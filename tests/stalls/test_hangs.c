/* A stall explains itself, and a long computation is no stall. */
#include "tests/stalls/subject.h"

/* The lowest limit, so that each long wait is examined many times. */
#define IMPATIENT "WEFT_SLOT_DEADLOCK_CYCLES=10000 "

static void a_stall_gives_its_ports_and_the_moment(void **state) {
    (void)state;
    static const struct {
        enum mode mode;
        const char *cause, *port, *detail;
    } stalls[] = {
        {STARVES_WRITE, "it hangs",
         "\n  m_axi: awvalid=0 awready=1, wvalid=0 wready=1, bvalid=0 bready=1; 3 bursts open; the kernel "
         "has sent 3 of the 8 beats",
         "byte 32 of data"},
        {REFUSES_RESPONSE, "it hangs",
         "\n  m_axi: awvalid=0 awready=1, wvalid=0 wready=1, bvalid=1 bready=0; 4 bursts open",
         "does not take its response"},
        {REFUSES_DATA, "it hangs",
         "\n  m_axi: arvalid=0 arready=1, rvalid=1 rready=0; 3 bursts open; the kernel has taken 3 of the 8 "
         "beats",
         "0 bursts open; no transfer in this call"},
        {JAMS_STREAM, "stream deadlock: nothing takes the data that it offers (port out",
         "\n  out: tvalid=1 tready=0; ", "beats in the queue to sink_1.in"},
    };
    for (size_t i = 0; i < sizeof stalls / sizeof *stalls; i++) {
        const char *said = run_subject(1, "weft exec", stalls[i].mode);
        assert_contains(said, stalls[i].cause);
        assert_contains(said, stalls[i].port);
        assert_contains(said, stalls[i].detail);
        unsigned long long start = number_after(said, "cycle ") - number_after(strstr(said, "cycle "), ", ");
        unsigned long long last = number_after(said, "last transfer in cycle ");
        assert_in_range(last, start + 40, start + 400);
        assert_in_range(last, number_after(said, "WEFT_WAVE_CYCLES=") + 1,
                        number_after(strstr(said, "WEFT_WAVE_CYCLES="), "-") - 1);
    }
}

static void a_hang_is_found_soon_whatever_else_changes(void **state) {
    (void)state;
    for (enum mode mode = STUCK; mode < COUNTS; mode++) {
        assert_contains(run_subject(1, "WEFT_MAX_CYCLES=100000 weft exec", mode), "it will never go on");
        assert_contains(run_subject(1, IMPATIENT "WEFT_SIM_STALL_SEED=5 weft exec", mode),
                        "it will never go on");
    }
}

static void a_long_wait_is_no_hang(void **state) {
    (void)state;
    for (enum mode mode = COUNTS; mode <= LAST_WAIT; mode++) {
        const char *said = run_subject(0, IMPATIENT "weft exec", mode);
        assert_true(number_after(said, " to ") - number_after(said, "ran from ") > 10000);
    }
    run_subject(0, IMPATIENT "WEFT_SIM_STALL_SEED=5 weft exec", COUNTS);
}

static void the_idle_limit_needs_no_proof(void **state) {
    (void)state;
    assert_contains(run_subject(1, "WEFT_SLOT_IDLE_CYCLES=20000 weft exec", COUNTS),
                    "raise WEFT_SLOT_IDLE_CYCLES");
}

static void done_before_the_last_write_is_named(void **state) {
    (void)state;
    assert_contains(run_subject(1, "weft exec", DONE_BEFORE_ADDRESS),
                    "kernel subject raised ap_done before its last write: its call has ended");
    assert_contains(run_subject(0, "weft exec", DONE_BEFORE_DATA),
                    "raised ap_done before its last write (port m_axi");
    assert_contains(run_subject(0, "weft exec", DONE_BEFORE_RESPONSE), "before its last write was answered");
    assert_null(strstr(run_subject(0, "weft exec", WORKS), "weft:"));
    assert_null(strstr(run_subject(0, "WEFT_SIM_STALL_SEED=2 weft exec", WORKS), "weft:"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_gives_its_ports_and_the_moment),
        cmocka_unit_test(a_hang_is_found_soon_whatever_else_changes),
        cmocka_unit_test(a_long_wait_is_no_hang),
        cmocka_unit_test(the_idle_limit_needs_no_proof),
        cmocka_unit_test(done_before_the_last_write_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Verilog that Vivado takes, and Verilator does not, links and means the same. */
#include "tests/support/shell.h"

#define COPY "cp \"$SOURCES\"/habits/* . && "
#define LINK "\"$WEFT\" link --quick -o k.img --kernel top "
#define LOAD "WEFT_DEVICES=sim:k.img \"$WEFT\" list"
/* The instance of a kernel that does not exist ends a link once its RTL has been read. */
#define AND_STOP " --instances none:1"

static void each_part_behaves_as_the_standard_says(void **state) {
    (void)state;
    const char *log = run_shell(0, COPY LINK "*v");
    assert_contains(log, "note: watched.sv:5: this assertion cannot be simulated, and is left out, as are ");
    assert_contains(log, "note: watched.sv:13: this code waits for time to pass");
    assert_contains(log, "note: modelled.sv:");
    assert_contains(log, "bench.sv is left out");
    assert_string_equal(run_shell(0, LOAD " | grep ^says"), "says 0: 000 99 010 50 1 11 24\n"
                                                            "says 1: 110 99 000 0 2 11 24\n"
                                                            "says 2: 110 99 010 1 3 11 24\n"
                                                            "says 3: 010 99 101 2 4 11 24\n"
                                                            "says 4: 010 4 001 3 5 11 24\n"
                                                            "says 5: 010 5 101 4 6 11 24\n"
                                                            "says 6: 011 6 100 5 7 11 24\n"
                                                            "says 7: 111 7 111 6 8 11 24\n"
                                                            "says 8: 111 99 001 7 9 11 24\n");
    /* An image holds the RTL that it simulates. A later Verilator can check `joined`. */
    assert_string_equal(
        run_shell(0, "grep -ao '[a-z_]*: \\(assert\\|cover\\) property' k.img | grep -v joined"),
        "checked: assert property\n");
}

static void a_line_of_any_length_keeps_its_number(void **state) {
    (void)state;
    assert_shell_says(
        1,
        "{ printf 'module top(input ap_clk);\\nwire [29999:0] w = {'; yes \"1'b0,\" | head -29999 | "
        "tr -d '\\n'; printf \"ap_clk};\\nabsent a();\\nendmodule\\n\"; } > k.v && " LINK "k.v",
        "error: k.v:3:1: module absent is missing");
}

static void all_missing_modules_are_named_at_once(void **state) {
    (void)state;
    assert_string_equal(
        run_shell(0, "echo 'module top(input ap_clk); one a(); two b(); one c(); if (0) unused d(); "
                     "ila_0 e(.clk(ap_clk), .probe0(1)); endmodule' > k.v && " LINK
                     "k.v 2>&1 | grep -o 'module [a-z_0]* is missing'"),
        "module one is missing\nmodule two is missing\n");
}

static void a_fault_in_the_circuit_is_never_excused(void **state) {
    (void)state;
    assert_shell_says(1,
                      COPY "sed -i 's/assign simulated = 1/assign simulated = /' modelled.sv && " LINK
                           "top.sv models.v watched.sv modelled.sv" AND_STOP,
                      "%Error: modelled.sv:8:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(each_part_behaves_as_the_standard_says),
        IN_NEW_FOLDER(a_line_of_any_length_keeps_its_number),
        IN_NEW_FOLDER(all_missing_modules_are_named_at_once),
        IN_NEW_FOLDER(a_fault_in_the_circuit_is_never_excused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Hosts are built and run from the folder that XILINX_XRT names, and `weft exec` watches them. */
#include "tests/support/shell.h"

/* Runs in a shell that has sourced setup.sh, and has nothing else of Weft's. */
#define SET_UP(command) "env -u OCL_ICD_VENDORS -u WEFT_DEVICES bash -c '. \"$XRT/setup.sh\" && " command "'"
#define BUILD(host, library)                                                                                 \
    SET_UP("cc \"$HOSTS/" host ".c\" -I\"$XILINX_XRT/include\" -L\"$XILINX_XRT/lib\" -l" library " -"        \
           "o " host)

static void emconfig_names_and_counts_the_devices(void **state) {
    (void)state;
    run_shell(0, BUILD("names", "xilinxopencl"));
    run_shell(
        0, "mkdir other && printf '\\357\\273\\277{\"Comment\": \"Name\", \"Platform\": {\"Name\": \"no\", "
           "\"Boards\": [{\"Devices\"\\r\\n: [{\"Name\": \"u280\"}], \"NumBoards\": \"2\"}]}}' > "
           "emconfig.json && "
           "sed 's/\"2\"/99/' emconfig.json > other/emconfig.json");
    assert_string_equal(run_shell(0, SET_UP("./names")), "Xilinx, Weft simulator");
    assert_string_equal(run_shell(0, SET_UP("cd / && XCL_EMULATION_MODE=hw_emu \"$OLDPWD/names\"")),
                        "Xilinx, u280, u280");
    assert_string_equal(
        run_shell(0, SET_UP("XCL_EMULATION_MODE=hw_emu WEFT_DEVICES=sim WEFT_DEVICE_NAME=mine ./names")),
        "Xilinx, mine");
    assert_shell_says(0, SET_UP("XCL_EMULATION_MODE=hw_emu EMCONFIG_PATH=other ./names"),
                      "NumBoards in other/emconfig.json must be from 1 to 16");
}

static void weft_exec_watches_an_xrt_host(void **state) {
    (void)state;
    run_shell(0, BUILD("careless", "xrt_coreutil"));
    assert_shell_says(0, SET_UP("WEFT_TRACE=trace.json \"$WEFT\" exec --profile ./careless"), "broken");
    assert_string_equal(run_shell(0,
                                  "python3 -c 'import json; events = json.load(open(\"trace.json\")); "
                                  "events = events[\"traceEvents\"] if isinstance(events, dict) else events; "
                                  "print(*(e[\"ph\"] + e[\"name\"] for e in events if e.get(\"cat\") in "
                                  "(\"host\", \"command\")))'"),
                        "bthe \"work\" Xbroken idone ethe \"work\"\n");
    assert_shell_says(1, SET_UP("\"$WEFT\" exec ./careless 3"), "kernel broken");

    /* This writes 96 bytes into a buffer of 64. */
    assert_shell_says(1, SET_UP("\"$WEFT\" exec ./careless 2"), "a buffer of 64 bytes");
    assert_string_equal(run_shell(0, SET_UP("XCL_EMULATION_MODE=hw_emu \"$WEFT\" exec ./careless 2")), "");
    assert_shell_says(1, SET_UP("XCL_EMULATION_MODE=hw_emu WEFT_CHECK=1 \"$WEFT\" exec ./careless 2"),
                      "a buffer of 64 bytes");
}

static void cmake_finds_the_package(void **state) {
    (void)state;
    run_shell(0,
              "printf '%s\\n' 'cmake_minimum_required(VERSION 3.10)' 'project(host C)' 'find_package(XRT "
              "REQUIRED)' "
              "'add_executable(host $ENV{HOSTS}/careless.c)' 'target_link_libraries(host XRT::xrt_coreutil)' "
              "> CMakeLists.txt");
    run_shell(0, SET_UP("cmake -B build && cmake --build build && build/host"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(emconfig_names_and_counts_the_devices),
        cmocka_unit_test(weft_exec_watches_an_xrt_host),
        cmocka_unit_test(cmake_finds_the_package),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

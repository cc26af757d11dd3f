/* `weft vitis`, and what its stand-ins make of their options. They are copied beside a `weft` that only
   prints its arguments, and the configuration that it is given. */
#include "tests/support/shell.h"

#define VPP "mock/tools/v++ "
#define LINK VPP "-l -t hw_emu k.xo "

static int setup(void **state) {
    if (scratch_folder_setup(state) != 0)
        return -1;
    run_shell(0, "mkdir -p mock/bin mock/tools && for tool in v++ vivado; do\n"
                 "  cp \"$BUILD/libexec/weft-stand-in\" mock/tools/$tool; done\n"
                 "cat >mock/bin/weft <<'END' && chmod +x mock/bin/weft\n"
                 "#!/bin/sh\n"
                 "if [ \"$2\" = --config ]; then cat \"$3\"; shift 3; fi\n"
                 "printf '%s|' \"$@\"\n"
                 "END");
    return 0;
}

static void only_the_command_finds_the_tools(void **state) {
    (void)state;
    assert_shell_says(0, "weft vitis -- v++ --version", "not AMD's tool");
    assert_shell_says(0, "weft vitis sh -c '\"$XILINX_VIVADO/bin/vivado\" -version'",
                      "a stand-in for vivado");
    run_shell(
        0, "weft vitis sh -c 'ls \"$XILINX_HLS/include/ap_int.h\" \"$XILINX_XRT/lib/libxrt_coreutil.so\"'");
    run_shell(1, "test -e \"$BUILD/bin/v++\"");
    assert_shell_says(0, "weft vitis clinfo --list", "Xilinx");
    assert_shell_says(0, "weft vitis --log calls printenv WEFT_LOG", "calls");
    assert_shell_says(0, "LD_LIBRARY_PATH= weft vitis printenv LD_LIBRARY_PATH", "/xrt/lib\n");
    run_shell(7, "weft vitis sh -c 'exit 7'");
    assert_shell_says(2, "weft vitis --", "needs a command");
}

static void compiling_passes_on_what_matters(void **state) {
    (void)state;
    assert_string_equal(
        run_shell(0, VPP "-c -t hw_emu -f any -kadd -I'my src' --define=A=1 -D B -o'out/a b.xo' a.cpp b.cpp"),
        "hls|-I|my src|-D|A=1|-D|B|--kernel|add|-o|out/a b.xo|--|a.cpp|b.cpp|");
    run_shell(0, "test -d out");
    assert_string_equal(run_shell(0, VPP
                                  "--compile -k add a.cpp --advanced.prop 'kernel.other.kernel_flags=-DNO' "
                                  "--xp 'prop:kernel.add.kernel_flags=-std=c++17 -DT=\"a b\"'"),
                        "hls|-std=c++17|-DT=a b|--kernel|add|-o|a.xo|--|a.cpp|");
    assert_string_equal(
        run_shell(0, "mkdir part && touch part/k.cpp && "
                     "printf '[hls]\\nsyn.file=k.cpp\\nsyn.top=k\\nsyn.cflags=-DN=2\\n' >part/hls.cfg && " VPP
                     "-c --mode hls --config part/hls.cfg --work_dir work"),
        "hls|-DN=2|--kernel|k|-o|work/k.xo|--|part/k.cpp|");
}

static void interface_settings_become_build_options(void **state) {
    (void)state;
    run_shell(0, "echo 'config_interface -m_axi_auto_max_ports -s_axilite_mailbox in "
                 "-s_axilite_auto_restart_counter=0' >ports.tcl");
    assert_string_equal(run_shell(0, VPP "-c k.cpp --hls.pre_tcl ports.tcl"),
                        "hls|-weft-max-memory-ports|-weft-mailbox=input|-o|a.xo|--|k.cpp|");
    assert_shell_says(0, VPP "-c k.cpp --hls.syn.interface.s_axilite_auto_restart_counter 1",
                      "|-weft-restart-counter|");
    assert_shell_says(0, VPP "-c k.cl -k k --max_memory_ports all", "|-weft-max-memory-ports|");
    assert_shell_says(0, VPP "-c k.cl -k k --max_memory_ports other", "hls|--kernel|");
}

static void linking_gathers_the_connections(void **state) {
    (void)state;
    run_shell(
        0, "printf '\\357\\273\\277kernel_frequency = 0:200\\r\\n debug=0\\r\\n[ connectivity ] # wires\\r\\n"
           "nk=k:2:a.b\\r\\n\\r\\nstream_connect=a.out:b.in # on\\r\\n' >saved.cfg");
    assert_string_equal(
        run_shell(0, LINK "-DSHARED --config saved.cfg --connectivity.sp a.x:HBM[0:3] -o k.xclbin"),
        "kernel_frequency=0:200\nnk=k:2:a.b\nstream_connect=a.out:b.in\nsp=a.x:HBM[0:3]\n"
        "-o|k.xclbin|--|k.xo|");
    assert_string_equal(run_shell(0, LINK "-O quick"), "--quick|-o|a.xclbin|--|k.xo|");
}

static void needless_options_get_one_note(void **state) {
    (void)state;
    run_shell(0, "printf '[vivado]\\nimpl.jobs=4\\n[connectivity]\\nslr=a:SLR0\\nslr=b:SLR1\\n' >tuning.cfg");
    assert_string_equal(
        run_shell(0, LINK "-g -O3 --save-temps --temp_dir t --config tuning.cfg -g"),
        "weft's v++: note: ignored, as they mean nothing to Weft: -g, -O, --save-temps, --temp_dir, "
        "vivado.impl.jobs, connectivity.slr\n-o|a.xclbin|--|k.xo|");
    run_shell(0, "printf '# no; exec\\nconfig_rtl -module_prefix {a\\nb}; config_interface \\\\\\n "
                 "-m_axi_latency=9' >a.tcl");
    assert_shell_says(0, VPP "-c k.cpp --hls.pre_tcl a.tcl", "the tuning in a.tcl\nhls|");
}

static void what_would_change_the_result_is_refused(void **state) {
    (void)state;
    assert_shell_says(1, LINK "--connectivity.connect a/irq:b/irq",
                      "--connectivity.connect is not supported");
    assert_shell_says(1, LINK "--frobnicate", "--frobnicate is no option that Weft knows");
    assert_shell_says(1, LINK "--vivado.prop fileset.sources_1.verilog_define=A", "it changes the RTL");
    assert_shell_says(1,
                      "echo 'puts a; create_bd_cell x' >b.tcl && " LINK
                      "--advanced.param compiler.userPostSysLinkOverlayTcl=b.tcl",
                      "b.tcl has \"create_bd_cell\"");
    assert_shell_says(
        1, "echo 'config_interface -m_axi_offset off' >c.tcl && " VPP "-c k.cpp --hls.pre_tcl c.tcl",
        "c.tcl has \"-m_axi_offset\"");
    assert_shell_says(1, VPP "-l -t hw k.xo", "weft link --card");
    assert_shell_says(1, VPP "-l k.xo", "which is the default");
    assert_shell_says(1, VPP "-p a.xclbin libadf.a", "no place for libadf.a");
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_shell_says(1, VPP "k.cpp", "give one of -c, -l and -p");
    assert_shell_says(1, VPP "-c -l k.cpp", "only one of");
    assert_shell_says(1, VPP "-c k.cpp -k", "-k needs a value");
    assert_shell_says(1, VPP "-c k.cpp -t hw-emu", "the target is \"hw-emu\"");
    assert_shell_says(1, LINK "--config absent.cfg", "absent.cfg");
    assert_shell_says(1, "printf '\\n[connectivity]\\nnk k:2\\n' >bad.cfg && " LINK "--config bad.cfg",
                      "bad.cfg:3:");
    assert_shell_says(1, "echo config=loop.cfg >loop.cfg && " LINK "--config loop.cfg", "includes itself");
    assert_shell_says(1, "echo xclbin2 >other.xclbin && " VPP "-p other.xclbin",
                      "not an image that Weft linked");
}

static void vivado_only_packages(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, "mock/tools/vivado -nolog -source p.tcl -mode batch -tclargs -k 'a b'"),
                        "package|--|p.tcl|-k|a b|");
    assert_shell_says(1, "mock/tools/vivado -source p.tcl", "give -mode batch");
    assert_shell_says(1, "mock/tools/vivado project.xpr", "only runs scripts that package a kernel");
}

static void any_platform_is_the_simulator(void **state) {
    (void)state;
    run_shell(0, "weft vitis emconfigutil --platform /opt/boards/my_card.xpfm --nd 2 --od emu/lation");
    assert_shell_says(
        0, "WEFT_DEVICES= EMCONFIG_PATH=emu/lation XCL_EMULATION_MODE=hw_emu weft vitis clinfo --list",
        "Device #1: my_card\n");
    assert_shell_says(1, "weft vitis emconfigutil -f card --nd many", "--nd is \"many\"");
    assert_shell_says(0, "weft vitis platforminfo -j -d 'a\"b'", "\"uniqueName\": \"a\\\"b\"");
    assert_string_equal(run_shell(0, "weft vitis platforminfo card -jhardwarePlatform.name"), "card\n");
    assert_shell_says(1, "weft vitis platforminfo card --json=a.b", "has no a.b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_command_finds_the_tools),
        cmocka_unit_test(compiling_passes_on_what_matters),
        cmocka_unit_test(interface_settings_become_build_options),
        cmocka_unit_test(linking_gathers_the_connections),
        cmocka_unit_test(needless_options_get_one_note),
        cmocka_unit_test(what_would_change_the_result_is_refused),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(vivado_only_packages),
        cmocka_unit_test(any_platform_is_the_simulator),
    };
    return cmocka_run_group_tests(tests, setup, scratch_folder_teardown);
}

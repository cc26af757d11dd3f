/* `weft link` names what is wrong with its input. Each case spoils a copy of the test kernels in one way. */
#include "tests/slots/rig.h"
#include "tests/support/shell.h"

#include <stdio.h>

#define SOURCES " -DFACTOR=3 working.sv broken.sv parts.sv "
#define BROKEN "--kernel broken --arg data:buffer broken.sv parts.sv "
/* Keeps one kernel in kernel.xml, as each costs a run of Verilator. */
#define ONLY(name) "sed -i -n '/<.\\?root/p; /<kernel name=\"" name "\"/,/<.kernel>/p' kernel.xml && "
#define STREAMS "--kernel feed --kernel drain" SOURCES

struct refusal {
    const char *spoil, *arguments, *message;
};

static void check(const struct refusal *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char command[1024];
        snprintf(command, sizeof command,
                 "rm -rf ./* && cp '" KERNELS
                 "'/* . && echo WEFTIMAG > out && %s && \"$WEFT\" link -o out %s",
                 cases[i].spoil, cases[i].arguments);
        assert_shell_says(1, command, cases[i].message);
        assert_string_equal(run_shell(0, "cat out"), "WEFTIMAG\n");
    }
}

static void bad_sources(void **state) {
    (void)state;
    static const struct refusal cases[] = {
        {"sed -i '5s/,/,,;/' broken.sv", BROKEN, "broken.sv:5:"},
        {"rm ports.svh", BROKEN, "ports.svh"},
        {"echo > parts.sv", BROKEN, "module test_control is missing"},
        {"mv parts.sv test_control.sv && touch parts.sv", BROKEN, "module test_control is missing"},
        {":", "--kernel absent parts.sv", "none of the sources defines its module, absent"},
        {"touch fifo.dcp", BROKEN "fifo.dcp", "fifo.dcp is vendor IP"},
        {"echo '`pragma protect begin_protected' > ip.v", BROKEN "ip.v", "ip.v is encrypted"},
        {":", BROKEN "absent.v", "cannot read absent.v"},
        {":", BROKEN "absent.mem", "cannot read absent.mem"},
        {":", "--traced " BROKEN, "--traced takes an image, and broken.sv is none"},
        {":", "parts.sv", "no kernel is described"},
        {"echo text > k.xo", "k.xo", "k.xo is not a zip archive"},
        {"touch k.xo", "k.xo", "k.xo is not a zip archive"},
        {"zip -q k.xo parts.sv", "k.xo", "k.xo holds no kernel.xml"},
        {ONLY("vadd") "echo '`protect begin_protected' > vadd.vhd && zip -q k.xo kernel.xml vadd.vhd", "k.xo",
         "vadd.vhd is encrypted VHDL"},
    };
    check(cases, WEFT_COUNT(cases));
}

static void descriptions_that_disagree(void **state) {
    (void)state;
#define EDIT(script) ONLY("vadd") "sed -i '" script "' kernel.xml", "kernel.xml" SOURCES
    static const struct refusal cases[] = {
        {EDIT("s,</args>,,"), "not well-formed XML"},
        {EDIT("/m_axi_other.*dataWidth/s/32/512/"),
         "m_axi_other has 32 data bits in the RTL, but dataWidth is 512"},
        {EDIT("s/m_axi_other/m_axi_third/"),
         "declares the AXI master m_axi_third, which module vadd does not have"},
        {EDIT("s/port=\"m_axi_other/port=\"m_axi_b/"), "puts argument b on port m_axi_b"},
        {EDIT("s/0x1c/0x14/"), "argument b overlaps another at offset 0x14"},
        {EDIT("s/0x34/0x100/"), "port s_axi_control has only 8 address bits"},
        {EDIT("s/0x34/3four/"), "offset is \"3four\""},
        {EDIT("s/id=\"3\"/id=\"1\"/"), "argument count has id 1"},
        {EDIT("s/name=\"vadd\"/& hwControlProtocol=\"ap_ctrl_fast\"/"),
         "the control protocol is \"ap_ctrl_fast\""},
        {"sed -i 's/gmem_arburst/gmem_arlock, m_axi_gmem_rlast/; /assign.*arlock/d' broken.sv", BROKEN,
         "pin m_axi_gmem_rlast must be an input"},
        {EDIT("s/name=\"vadd\"/& weftRange=\"yes\"/"), "weftRange is \"yes\", but must be true or false"},
        {EDIT("s/name=\"vadd\"/& weftGroupSize=\"4 1 1 2\"/"), "weftGroupSize must be up to three numbers"},
        {":", BROKEN "--arg mode:word", "the type must be buffer, stream"},
    };
    check(cases, WEFT_COUNT(cases));
}

static void bad_connections(void **state) {
    (void)state;
    static const struct refusal cases[] = {
        {":", STREAMS, "the output stream feed_1.out is not connected"},
        {":", STREAMS "--connect drain.in:feed.out", "kernel drain has no output stream of that name"},
        {":", STREAMS "--connect feed_2.out:drain.in", "the instances are: feed_1, drain_1"},
        {":", STREAMS "--connect feed.out:drain.in --connect feed.out:drain.in",
         "feed.out is connected more than once"},
        {"echo nk=feed:22 > v++.txt", STREAMS "--config v++.txt", "at most 22 instances"},
        {":", BROKEN "--bank broken_1.data:DDR[3:1]", "must have one index, or a rising range"},
        {":", BROKEN "--bank broken_1.mode:DDR[1]", "has no buffer argument and no AXI master of that name"},
        {":", BROKEN "--frequency 250:broken_1.ap_clk", "is no frequency from 1 MHz to 1 GHz"},
        {":", BROKEN "--frequency 250MHz:broken_1.ap_clk_2", "has no such clock input"},
        {"echo connect=a.b:c.d > v++.txt", BROKEN "--config v++.txt", "only streams can join kernels"},
        {":", STREAMS "--instances feed:22", "at most 22 instances"},
        {"sed -i 's/255:0] in_tdata/63:0] in_tdata/' working.sv", STREAMS "--connect feed.out:drain.in",
         "which has 256 data bits, to drain.in, which has 64"},
    };
    check(cases, WEFT_COUNT(cases));
}

static void the_output_replaces_no_source(void **state) {
    (void)state;
    /* As when the name after -o is forgotten, or is that of a header. */
    assert_shell_says(1, "cp '" KERNELS "'/* . && \"$WEFT\" link -o working.sv " BROKEN, "working.sv");
    assert_shell_says(1, "\"$WEFT\" link -o ports.svh " BROKEN, "ports.svh");
    run_shell(0, "cmp working.sv '" KERNELS "'/working.sv && cmp ports.svh '" KERNELS "'/ports.svh");
}

static void an_image_holds_no_path_of_the_machine(void **state) {
    (void)state;
    run_shell(1, "grep -aE 'weft-link-|/verilator/include/' '" IMAGE "'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_sources),
        cmocka_unit_test(descriptions_that_disagree),
        cmocka_unit_test(bad_connections),
        cmocka_unit_test(the_output_replaces_no_source),
        cmocka_unit_test(an_image_holds_no_path_of_the_machine),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

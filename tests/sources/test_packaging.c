/* A kernel links as it was packaged: by a script, as a component, or as an archive. */
#include "tests/support/shell.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COPY "cp -r \"$SOURCES\"/project/* . && "
#define PACKAGE "\"$WEFT\" package "
#define LINK "\"$WEFT\" link --quick -o k.img "
#define LOAD " 2>&1 && WEFT_DEVICES=sim:k.img \"$WEFT\" list | grep ^says"
#define LOOP(kernel) " --connect " kernel ".loop_out:" kernel ".loop_in"

static void a_script_makes_an_archive(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, COPY PACKAGE "scripts/archive.tcl 'out/a $[k].xo'"), "made 1, left 0\n");
    assert_string_equal(run_shell(0, "cat hdl/inc/offset.vh"), "`define OFFSET 11\n");
    assert_string_equal(run_shell(0, "xmllint --xpath '//@hwControlProtocol | //arg/@*[name() != \"id\" and "
                                     "name() != \"type\"]' scale.xml | xargs"),
                        "hwControlProtocol=ap_ctrl_chain name=gain_1 addressQualifier=0 size=0x4 offset=0x10 "
                        "name=gain_2 addressQualifier=0 size=0x4 offset=0x14 "
                        "name=data addressQualifier=1 port=m_axi size=0x8 offset=0x18 "
                        "name=seed addressQualifier=0 size=0x8 offset=0x24 "
                        "name=loop_in addressQualifier=4 port=loop_in size=0x0 offset=0x0 "
                        "name=loop_out addressQualifier=4 port=loop_out size=0x0 offset=0x0\n");
    assert_shell_says(0, "rm -r hdl packaged project && " LINK "out/*.xo" LOOP("scale") LOAD,
                      "says 3 11 5 42\n");
}

static void a_script_or_its_component_links_and_leaves_nothing(void **state) {
    (void)state;
    assert_shell_says(0, COPY LINK "scripts/component.tcl" LOOP("scale_top") LOAD, "says 3 11 5 42\n");
    assert_string_equal(run_shell(0, "ls | xargs"), "hdl k.img scripts\n");
    assert_shell_says(1,
                      PACKAGE "scripts/component.tcl && " LINK "packaged --connect scale_top.a:scale_top.b",
                      "scale_top.a");
    assert_shell_says(1, LINK "scripts/archive.tcl --tclarg k.xo --connect scale.loop_out:scale.b",
                      "scale.b");
}

static void the_top_module_may_be_named_by_the_vlnv(void **state) {
    (void)state;
    assert_shell_says(
        1,
        "echo '<root><kernel name=\"k\" vlnv=\"a:b:inner:1\"/></root>' > kernel.xml && echo 'module "
        "inner(input ap_clk); absent a(); endmodule' > k.v && " LINK "kernel.xml k.v",
        "module absent is missing");
}

static void a_script_can_harm_nothing(void **state) {
    (void)state;
    static const struct {
        const char *script, *message;
    } cases[] = {
        {"exec touch ../kept.new", "s.tcl:2: a script may start no program, so it cannot run touch"},
        {"open |true", "a script may start no program"},
        {"open ../kept w", "a script may write only in the working folder"},
        {"open link w", "a script may write only in the working folder"},
        {"file delete -force ..; exec rm -rf ..; error gone", "s.tcl:2: gone"},
        {"close [open mine w]; exit 3", "ended with the status 3"},
        {"close [open mine w]", "ended with no package_xo"},
        {"file copy s.tcl mine", "mine exists, and there is no -force"},
        {"file mkdir a; file copy s.tcl a/mine; add_files a/mine; ipx::package_project -root_dir ip",
         "would overwrite ip/src/mine"},
        {"load any.so", "load is not among the commands"},
        {"create_bd_design top", "builds a block design"},
        {"add_files absent.v", "cannot add absent.v"},
        {"package_xo -xo_path ../kept.xo -kernel_name k -ip_directory .", "would overwrite ../kept.xo"},
        {"while 1 {}", "did not end within 1 s"},
    };
    run_shell(0, "mkdir -p work/ip/src && echo kept | tee kept kept.xo work/ip/src/mine > work/mine && ln -s "
                 "../kept work/link");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        setenv("SCRIPT", cases[i].script, true);
        setenv("WEFT_COMPILE_SECONDS", strstr(cases[i].script, "while") ? "1" : "60", true);
        assert_shell_says(
            1,
            "cd work && printf '\\357\\273\\277set a 1\\r\\n%s\\r\\n' \"$SCRIPT\" > s.tcl && " PACKAGE
            "s.tcl",
            cases[i].message);
        assert_string_equal(run_shell(0, "cat kept* work/mine"), "kept\nkept\nkept\n");
    }
    unsetenv("WEFT_COMPILE_SECONDS");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(a_script_makes_an_archive),
        IN_NEW_FOLDER(a_script_or_its_component_links_and_leaves_nothing),
        IN_NEW_FOLDER(the_top_module_may_be_named_by_the_vlnv),
        IN_NEW_FOLDER(a_script_can_harm_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

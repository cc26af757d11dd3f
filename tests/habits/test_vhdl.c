/* VHDL, alone and with Verilog. The kernels have only a clock and a reset, and run as their image loads. */
#include "tests/support/shell.h"

#define COPY "cp -r \"$FILES\"/* . && "
#define LINK "\"$WEFT\" link --quick -o k.img "
#define LOAD "WEFT_DEVICES=sim:k.img \"$WEFT\" exec \"$WEFT\" list"

static void both_languages_compute_alike(void **state) {
    (void)state;
    assert_string_equal(
        run_shell(0, COPY "sed -i -e 's/$/\\r/' -e '1s/^/\\xef\\xbb\\xbf/' storage.vhd && mv operations.vhd "
                          "'my ops.vhd' && " LINK "--card card --kernel checks *.vhd* checks.sv */*.vhd"),
        "");
    const char *output = run_shell(0, LOAD);
    assert_contains(output, "says 0 errors\n");
    assert_contains(output, "says 31 1372 230 330 93\n");
    assert_contains(output, "storage.vhd:30");
    assert_contains(output, "100% of 200");
    assert_string_equal(run_shell(0, "grep -c '^ *module storage_vhdl0 \\|100% of' card/weft_kernels.sv"),
                        "1\n");
}

/* The script names no top, and the Verilog beside the entity is not it. */
static void a_packaged_entity_gets_its_generics(void **state) {
    (void)state;
    run_shell(0, COPY
              "cat > package.tcl <<'END'\n"
              "create_project p p\nread_vhdl -vhdl2008 -library own alone.vhd\n"
              "set_property generic {LIMIT=77} [current_fileset]\n"
              "ipx::package_project -root_dir ip -import_files\n"
              "package_xo -xo_path k.xo -kernel_name counter -ip_directory ip -ctrl_protocol ap_ctrl_none\n"
              "END\n\"$WEFT\" package package.tcl && rm -r *.vhd* ip");
    assert_string_equal(run_shell(0, LINK "k.xo --coverage"), "");
    const char *output =
        run_shell(1, "WEFT_DEVICES=sim:k.img \"$WEFT\" exec --coverage counts.info \"$WEFT\" list");
    assert_contains(output, "alone.vhd:20");
    assert_contains(output, "it reached 77");
    assert_string_equal(run_shell(0, "sed -n 's|^SF.*/||p' counts.info"), "alone.vhd\n");
}

static void errors_name_the_vhdl(void **state) {
    (void)state;
    static const struct {
        const char *command, *message;
    } cases[] = {
        {"sed -i 's/count + 1/cuont + 1/' alone.vhd; " LINK "--kernel alone alone.vhd",
         "alone.vhd:18:18: no declaration for \"cuont\""},
        {LINK "--kernel alone -G Limit=-1 alone.vhd", "alone.vhd:6:"},
        {LINK "--kernel alone -G Limits=1 alone.vhd",
         "-G Limits: the top module of kernel alone has no such parameter"},
        {LINK "--kernel alone -G Limit=5000000000 alone.vhd",
         "the generic Limit cannot take a number that large"},
        {LINK "--kernel settings settings.vhd */*.vhd", "settings.vhd:23:"},
        {"mv red a; mv blue b; " LINK "--kernel settings settings.vhd */*.vhd",
         "a/names.vhd and b/names.vhd both declare shared_names"},
        {"mv red a; mv blue b; echo '-work red a/names.vhd -work blue b/names.vhd' > list; " LINK
         "--kernel settings -f list settings.vhd",
         "module Adder is missing"},
        {"mkdir bin; ln -s $(command -v perl uname) bin; PATH=$PWD/bin " LINK "--kernel alone alone.vhd",
         "alone.vhd is VHDL, which needs GHDL"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_shell(0, "rm -rf ./* && " COPY "true");
        assert_shell_says(1, cases[i].command, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(both_languages_compute_alike),
        IN_NEW_FOLDER(a_packaged_entity_gets_its_generics),
        IN_NEW_FOLDER(errors_name_the_vhdl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The linked circuit is the one that the user's files describe. The kernels here have only a clock, and print
   what they were built with as their image loads. */
#include "base/files.h"
#include "base/folders.h"
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <stdio.h>

#define LINK "\"$WEFT\" link --quick -o k.img "
#define LOAD "WEFT_DEVICES=sim:k.img \"$WEFT\" list | grep ^says | sort"

#define KERNEL(name, body) "module " name "(input ap_clk);\n" body "\nendmodule\n"
#define SAYS(format, values)                                                                                 \
    "reg said = 0;\nalways @(posedge ap_clk) if (!said) begin said <= 1; $display(\"says " format            \
    "\", " values "); end\n"
#define ROM(name, file) "reg [7:0] " name "[0:0]; initial $readmemh(" file ", " name ");\n"
#define GUARDED(text) "`ifndef PARAMS_VH\n`define PARAMS_VH\n" text "\n`endif\n"
#define DESCRIPTION(name, more) "<root><kernel name=\"" name "\" " more "/></root>"

struct file {
    const char *path, *text;
};

static void write_files(const struct file *files) {
    for (; files->path; files++) {
        char path[256];
        snprintf(path, sizeof path, "%s", files->path);
        weft_make_parents(path);
        assert_true(weft_write_file(path, files->text, strlen(files->text), NULL));
    }
}

#define FILES(...) ((const struct file[]){__VA_ARGS__, {0}})

/* Both kernels have this very text, and all that it names differs between their folders. */
#define TWIN_TOP                                                                                             \
    "`include \"params.vh\"\nimport twin_pkg::*;\n"                                                          \
    "`ifndef DEFAULTED\n`define DEFAULTED `GAIN\n`endif\n"                                                   \
    "module top #(parameter STEM = \"built\")(input ap_clk);\nwire [7:0] helped, shared;\n"                  \
    "helper h(helped); shared_rom s(shared);\n" ROM("plain", "\"init.mem\"")                                 \
        ROM("built", "{STEM, \".hex\"}")                                                                     \
            ROM("odd", "\"tables/odd.rom\"") "wire [7:0] vendor;\n"                                          \
                                             "xpm_memory_sprom #(.MEMORY_INIT_FILE(\"init.mem\"), "          \
                                             ".READ_DATA_WIDTH_A(8), .READ_LATENCY_A(0))"                    \
                                             " x(.addra(0), .douta(vendor));\n" SAYS(                        \
                                                 "%m %0d %0d %0d %0d %0d %0d %0d %0d %0d %0d",               \
                                                 "`GAIN, `DEFAULTED, Global, Packaged, helped, plain[0], "   \
                                                 "built[0], odd[0], shared, vendor") "endmodule\n"
#define TWIN(name, n)                                                                                        \
    {name "/src/top.sv", TWIN_TOP}, {name "/kernel.xml", DESCRIPTION(name, "weftModule=\"top\"")},           \
        {name "/include/params.vh", GUARDED("`define GAIN " n "0\nlocalparam Global = " n "1;")},            \
        {name "/src/twin_pkg.sv", "package twin_pkg; localparam Packaged = " n "2; endpackage"},             \
        {name "/lib/helper.v", "module helper(output [7:0] o); leaf l(o); endmodule"},                       \
        {name "/lib/leaf.v", "module leaf(output [7:0] o); assign o = " n "3; endmodule"},                   \
        {name "/src/init.mem", "0" n}, {name "/src/built.hex", "1" n}, {                                     \
        name "/src/tables/odd.rom", "2" n                                                                    \
    }

static void each_kernel_gets_its_own_files(void **state) {
    (void)state;
    write_files(FILES(TWIN("one", "1"), TWIN("two", "2"),
                      {"common/rom.v", "module shared_rom(output [7:0] o);\n" ROM(
                                           "m", "\"init.mem\"") "assign o = m[0];\nendmodule"}));
    assert_string_equal(run_shell(0, LINK "--card card -I one/include -I two/include */kernel.xml */src/*.sv "
                                          "*/lib/*.v common/rom.v && rm -r one two && " LOAD
                                          " | sed 's/TOP[^ ]*slot._//'"),
                        "says one_1 10 10 11 12 13 1 17 33 1 1\nsays two_1 20 20 21 22 23 2 18 34 2 2\n");
    /* A card's folder has all six files, under the names that its sources now use. */
    assert_string_equal(
        run_shell(0, "cd card; for name in $(grep -o '\"[a-z]*_[0-9a-f]*\\.[a-z]*\"' weft_kernels.sv "
                     "| tr -d '\"' | sort -u) built_kernel?.hex; do cat $name; echo; done | sort; "
                     "grep -c '\"_kernel..hex\"' weft_kernels.sv"),
        "01\n02\n11\n12\n21\n22\n2\n");
}

#define VIEW(purpose, top)                                                                                   \
    "<view><name>" purpose "_view</name><envIdentifier>:vivado.xilinx.com:" purpose "</envIdentifier>"       \
    "<modelName>" top "</modelName><fileSetRef><localName>for_" top "</localName></fileSetRef></view>"
#define SET(top, files) "<fileSet><name>for_" top "</name>" files "</fileSet>"
#define LISTED(name) "<file><name>" name "</name></file>"
#define PARAMETER(name, format, value)                                                                       \
    "<modelParameter><name>" name "</name><value resolve=\"generated\" format=\"" format "\">" value         \
    "</value></modelParameter>"
#define COMPONENT(name, views, parameters, sets, more)                                                       \
    "<component><name>" name "</name><model><views>" views "</views><modelParameters>" parameters            \
    "</modelParameters></model><fileSets>" sets "</fileSets>" more "</component>"

#define PACKAGED(name, n)                                                                                    \
    {name "/" name "/kernel.xml", DESCRIPTION(name, "vlnv=\"example.org:kernel:main:1.0\"")},                \
        {name "/ip/a_core/component.xml",                                                                    \
         COMPONENT("core", VIEW("synthesis", "core"), PARAMETER("GAIN", "long", "99"),                       \
                   SET("core", LISTED("core.v")), "")},                                                      \
        {name "/ip/a_core/core.v", "module core(output [7:0] o); assign o = " n "1; endmodule"},             \
        {name "/ip/main/component.xml",                                                                      \
         COMPONENT("main", VIEW("testbench", "bench") VIEW("synthesis", "wrapper"),                          \
                   PARAMETER("GAIN", "long", "0") PARAMETER("MASK", "bitString", "\"01" n "\"")              \
                       PARAMETER("FAST", "bool", "true") PARAMETER("FILE", "string", "table.coe"),           \
                   SET("bench", LISTED("src/gain.vh") LISTED("src/core.v"))                                  \
                       SET("wrapper", LISTED("./src/wrapper.v") LISTED("src\\include\\gain.vh")              \
                                          LISTED("data/table.coe")),                                         \
                   "<parameters><parameter><value format=\"long\" id=\"PARAM_VALUE.GAIN\">" n                \
                   "2</value></parameter></parameters>")},                                                   \
        {name "/ip/main/src/gain.vh", "`define GAIN 99"}, {name "/ip/main/src/core.v", "broken"},            \
        {name "/ip/main/src/include/gain.vh", GUARDED("`define GAIN " n "3")},                               \
        {name "/ip/main/data/table.coe", "1" n}, {                                                           \
        name "/ip/main/src/wrapper.v",                                                                       \
            "`include \"gain.vh\"\nmodule wrapper #(parameter GAIN = (1 + 1), MASK = 3'b111, FAST = 0)"      \
            "(input ap_clk);\nparameter FILE = \"absent.mem\";\nwire [7:0] o; core c(o);\n" ROM("m", "FILE") \
                SAYS(name " %0d %0d %0d %b %0d %0d", "o, GAIN, `GAIN, MASK, FAST, m[0]") "endmodule\n"       \
    }

static void archives_are_built_as_their_components_say(void **state) {
    (void)state;
    write_files(FILES(
        PACKAGED("zero", "0"), PACKAGED("one", "1"), {"loose/config.vh", "`define FIVE\n`define LEVEL 6\n"},
        {"loose/body.vh", GUARDED("`define IN_BODY\nwire [7:0] seven = 7;")},
        {"loose/unused.h", "#pragma once\nint f();"}, {"loose/types.svh", "typedef logic [3:0] nibble_t;"},
        {"loose/first.v", "module first(output o);\n`ifdef IN_BODY\nassign o = 1;\n`endif\nendmodule\n"},
        {"loose/k.sv",
         "`ifndef LEVEL\n`define LEVEL 1\n`endif\n" KERNEL(
             "k", "`include \"body.vh\"\n`ifdef FIVE\nnibble_t five = 5;\n`endif\nwire o; first f(o);\n" SAYS(
                      "k %0d %0d %0d %0d", "five, `LEVEL, seven, o"))},
        {"loose/copy.v", "// The same.\nmodule first(output o); assign o = 1; endmodule\n"}));
    assert_string_equal(
        run_shell(0, "for name in zero one; do (cd $name && zip -qr ../$name.xo .); done && " LINK
                     "zero.xo one.xo loose/types.svh loose/*v loose/*.vh --kernel k && " LOAD),
        "says k 5 6 7 1\nsays one 11 12 13 011 1 17\nsays zero 1 2 3 010 1 16\n");
}

/* `a` uses one parameter before its declaration, and has another only as a local one. */
static void an_archive_gives_all_its_kernels_and_all_their_parameters(void **state) {
    (void)state;
    write_files(FILES(
        {"first_of_the_kernels/kernel.xml", "\n<?xml version='1.0'?>" DESCRIPTION("a", "weftRange=\"0\"")},
        {"b/kernel.xml", DESCRIPTION("b", "")}, {"copy/kernel.xml", DESCRIPTION("b", "")},
        {"ip/c/kernel.xml", DESCRIPTION("sub_core", "")},
        {"ip/a/component.xml", COMPONENT("a", VIEW("synthesis", "a"),
                                         PARAMETER("W", "long", "<!-- wide -->16") PARAMETER("L", "long", "9")
                                             PARAMETER("S", "string", "<![CDATA[a<b]]>"),
                                         SET("a", LISTED("a.sv")), "")},
        {"ip/a/a.sv",
         "module a #(localparam L = 2, parameter M = L, S = \"\")(input ap_clk, output [$clog2(W):0] o);\n"
         "parameter W = 4;\n" SAYS("a %0d %0d %0s", "$bits(o), M, S") "endmodule\n"},
        {"ip/b/component.xml",
         COMPONENT("b", VIEW("synthesis", "b"), PARAMETER("W", "long", "7"), SET("b", LISTED("b.sv")), "")},
        {"ip/b/b.sv", "module b #(int V = 1, W = V)(input ap_clk);\n" SAYS("b %0d", "W") "endmodule\n"}));
    assert_shell_says(0, "zip -qr k.xo . && " LINK "k.xo && " LOAD,
                      "the parameter L, which module a does not have\nsays a 5 2 a<b\nsays b 7\n");
}

/* Each file has something that Verilator, or the search for ports, would stumble over. */
static void ordinary_habits_of_rtl_are_no_obstacle(void **state) {
    (void)state;
    write_files(
        FILES({"old.v", "module old(output [7:0] do); assign do = 3; endmodule"},
              {"new.v", "module young(input logic [7:0] i, output logic [31:0] o);\nlogic [31:0] base = 4; "
                        "always_comb o = base + $countones(i); endmodule"},
              {"older.v", "module older(input [7:0] bit, output [7:0] byte); assign byte = bit; endmodule"},
              {"rom.dat", "\ufeff2a\r\n"},
              {"k.sv", "// Verilator is happy with this.\nmodule k(input ap_clk, output resultvalid);\n"
                       "wire [7:0] a, b; wire [31:0] c; old p(a); older q(a, b); young r(b, c);\n" ROM(
                           "m", "\"rom.dat\"") SAYS("%0d %0d", "c, m[0]") "endmodule\n"}));
    assert_string_equal(run_shell(0, LINK "*.v k.sv --kernel k && " LOAD), "says 6 42\n");
    assert_shell_says(1,
                      "sed -i 's/base = 4;/base = ;/' new.v && " LINK "old.v new.v older.v k.sv --kernel k",
                      "%Error: new.v:2:");
}

struct trial {
    const struct file *files;
    const char *arguments, *message;
};

/* The instance of a kernel that does not exist ends a link once its RTL has been read. */
#define AND_STOP " --instances none:1"

static void check(const struct trial *trials, size_t count) {
    for (const struct trial *trial = trials; trial < trials + count; trial++) {
        char command[512];
        run_shell(0, "rm -rf ./*");
        write_files(trial->files);
        snprintf(command, sizeof command, LINK "%s", trial->arguments);
        assert_shell_says(1, command, trial->message);
    }
}

static void what_cannot_be_told_apart_or_found_is_refused(void **state) {
    (void)state;
    const struct trial trials[] = {
        {FILES({"k.v", KERNEL("k", ROM("m", "\"absent.mem\""))}), "k.v --kernel k",
         "kernel k reads the memory file absent.mem, which was not found"},
        {FILES({"k.v", KERNEL("k", "localparam N = 2;" ROM("m", "$sformatf(\"rom%0d\", N)"))}, {"rom1", "1"}),
         "k.v --kernel k", "the memory file rom2, which"},
        {FILES({"k.v", KERNEL("k", "xpm_memory_sprom #(.MEMORY_INIT_FILE(\"absent.mem\")) x();")}),
         "k.v --kernel k", "the memory file absent.mem, which"},
        {FILES({"a/a.v", KERNEL("a", ROM("m", "\"t.mem\""))}, {"a/t.mem", "1"},
               {"b/b.v", KERNEL("b", ROM("m", "\"t.mem\""))}),
         "a/a.v b/b.v --kernel a --kernel b", "kernel b reads the memory file t.mem, which"},
        {FILES({"k.v", KERNEL("k", ROM("m", "\"t.mem\""))}, {"a/t.mem", "1"}, {"b/t.mem", "2"}),
         "k.v a/t.mem b/t.mem --kernel k", "reads t.mem, which may be a/t.mem or b/t.mem"},
        {FILES({"k.v", KERNEL("k", "part p();")}, {"a.v", "module part; endmodule"},
               {"b.v", "module part; wire w; endmodule"}),
         "k.v a.v b.v --kernel k", "a.v and b.v both define module part, and differ"},
        {FILES({"k.v", "`include \"a.vh\"\n`include \"b.vh\"\n" KERNEL("k", "")},
               {"a.vh", GUARDED("`define N 1")}, {"b.vh", GUARDED("`define N 2")}),
         "k.v --kernel k", "a.vh and b.vh differ, but the macro PARAMS_VH guards both"},
        {FILES({"k.sv", KERNEL("k", "localparam N = 3; if (N % 2) $error(\"N must be even\");")}),
         "k.sv --kernel k", "N must be even"},
        {FILES({"k.v", "`include \"p.vh\"\n" KERNEL("k", "")}, {"p.vh", "`define N 1"},
               {"apart/p.vh", "`define N 2"}),
         "apart/p.vh k.v --kernel k" AND_STOP, "k.v includes p.vh, which lies beside it, and not apart/p.vh"},
        {FILES({"a.vh", "`define N 1"}, {"b.vh", "`define N 2"}, {"a.v", KERNEL("a", "wire [1:0] n = `N;")},
               {"b.v", KERNEL("b", "wire [1:0] n = `N;")}),
         "a.vh b.vh a.v b.v --kernel a --kernel b",
         "error: a.v uses the macro N, which a.vh and b.vh define differently"},
        {FILES({"k.v", KERNEL("k", "")}), "k.v --kernel k --arg in:stream",
         "argument in is a stream, but module k has no stream port with the pins in_tvalid and in_tdata"},
    };
    check(trials, WEFT_COUNT(trials));
}

/* Each checks its own value as it is elaborated. */
static void kernels_in_one_folder_keep_their_defaults(void **state) {
    (void)state;
#define DEFAULT(n) "`ifndef N\n`define N " n "\n`endif\n"
#define EXPECTING(name, n) "`include \"" name ".vh\"\n" KERNEL(name, "if (`N != " n ") $error(\"wrong\");")
    write_files(FILES({"a.vh", DEFAULT("1")}, {"b.vh", DEFAULT("2")}, {"a.sv", EXPECTING("a", "1")},
                      {"b.sv", EXPECTING("b", "2")}));
    assert_string_equal(run_shell(1, LINK "*.vh *.sv --kernel a --kernel b" AND_STOP),
                        "error: nk=none:1: there is no kernel of that name\n");
}

#define STREAM_ENDS(sent, received)                                                                          \
    FILES({"k.v", "module a(input ap_clk, o_tready, output o_tvalid, o_tdata, output " sent "); endmodule\n" \
                  "module b(input ap_clk, i_tvalid, i_tdata, input " received "); endmodule\n"}),            \
        "k.v --kernel a --kernel b --connect a.o:b.i --connect a.o:c.i"

static void side_signals_are_not_cut_in_silence(void **state) {
    (void)state;
    const struct trial trials[] = {
        {STREAM_ENDS("[7:0] o_tdest", "[3:0] i_tdest"),
         "a.o, whose tdest has 8 bits, to b.i, whose tdest has 4"},
        {STREAM_ENDS("o_tkeep, o_tuser", "i_tlast"),
         "a.o has no tlast, so b.i gets 0 there\nwarning: b.i has no pins for the tkeep, tuser of a.o"},
    };
    check(trials, WEFT_COUNT(trials));
}

static void warnings_of_wrong_data_are_shown_each_time(void **state) {
    (void)state;
    write_files(FILES({"k.v", "module k(input ap_clk, input [7:0] n, output [7:0] a, b, c, d, e);\n"
                              "assign sum = n + 1;\nwire [7:0] forgotten;\nwire narrow;\npart p(narrow);\n"
                              "assign {a, b, c} = {8'(sum), forgotten, 8'(narrow)};\nreg [7:0] m[0:2]; "
                              "initial m[0] = 0; assign d = m[3];\n"
                              "assign e = 8'd300;\nwire [3:0] ordinary = n + 1;\nendmodule\n"
                              "module part(output [7:0] o); assign o = 0; gate g(.x(1'b1)); endmodule\n"
                              "module gate(input x, y, output z); assign z = x & y; endmodule\n"}));
    for (int round = 0; round < 2; round++)
        assert_string_equal(run_shell(0, LINK "k.v --kernel k" AND_STOP
                                              " 2>&1 | grep -o '^warning: k.v:[0-9]*' | "
                                              "cut -d: -f3 | sort -u | xargs"),
                            "11 2 3 5 7 8\n");
}

static void a_card_folder_keeps_what_no_link_wrote(void **state) {
    (void)state;
#define FOR_CARD LINK "k.v --kernel k --card card"
    write_files(FILES({"k.v", KERNEL("k", ROM("m", "\"t.mem\""))}, {"t.mem", "1"}));
    static const char *const names[] = {"t.mem", "sources.txt", "weft_kernels.sv", "weft_region.sv"};
    for (size_t i = 0; i < WEFT_COUNT(names); i++) {
        setenv("NAME", names[i], true);
        assert_shell_says(1, "rm -rf card; mkdir card; echo mine > card/$NAME; " FOR_CARD,
                          "--card would overwrite");
        assert_string_equal(run_shell(0, "cat card/*"), "mine\n");
    }
    run_shell(0, "rm -r card && " FOR_CARD " && echo '// A comment.' >> k.v && " FOR_CARD);
    assert_shell_says(1, "echo 2 > card/t.mem; " FOR_CARD, "--card would overwrite card/t.mem");
}

#define COUNTS_EDGES "int rises = 0;\nalways @(posedge ap_clk) rises <= rises + 1;\n"
#define SAYS_LATER(format, values)                                                                           \
    "always @(posedge ap_clk) if (rises == 60) $display(\"says %0d " format "\", $time, " values ");\n"

static void assert_kernel_says(const char *rtl, const char *expected) {
    write_files(FILES({"k.sv", rtl}));
    assert_string_equal(run_shell(0, LINK "k.sv --kernel k && " LOAD), expected);
}

/* The simulator leaves the falling edge out for the first of these alone. */
static void a_kernel_gets_every_edge_that_it_can_see(void **state) {
    (void)state;
    assert_kernel_says(
        KERNEL("k", COUNTS_EDGES
               "bit level, half = 0; int halves = 0, cleared = 0; time rose;\n"
               "always @(posedge ap_clk) {level, half} <= {ap_clk, !half};\n"
               "always @(posedge half) begin halves <= halves + 1; rose <= $time; end\n"
               "wire clear = halves == 28;\n"
               "always @(posedge ap_clk or posedge clear) cleared <= clear ? 0 : cleared + 1;\n" SAYS_LATER(
                   "%0d %0d %0d %0d", "level, halves, rose, cleared")),
        "says 488 1 30 472 3\n");
    assert_kernel_says(KERNEL("k", COUNTS_EDGES
                              "bit half = 0; int seen;\nalways @(posedge ap_clk) half = !half;\n"
                              "always @(posedge half) seen <= rises;\n" SAYS_LATER("%0d", "seen")),
                       "says 488 58\n");
    assert_kernel_says(KERNEL("k", COUNTS_EDGES
                              "int held, seen;\nalways_latch if (!ap_clk) held = rises;\n"
                              "always @(posedge ap_clk) seen <= held;\n" SAYS_LATER("%0d", "seen")),
                       "says 488 59\n");
    assert_kernel_says(
        KERNEL("k", COUNTS_EDGES
               "int falls = 0; time fell;\n"
               "always @(negedge ap_clk) begin falls <= falls + 1; fell <= $time; end\n" SAYS_LATER(
                   "%0d %0d", "falls, fell")),
        "says 488 60 484\n");
}

static void the_state_before_the_reset_does_no_harm(void **state) {
    (void)state;
    assert_kernel_says(
        "module k(input ap_clk, ap_rst_n);\n" COUNTS_EDGES "logic [2:0] low = '0, high = '1;\n"
        "always @(posedge ap_clk) {low, high} <= ap_rst_n ? {low[1:0], 1'b1, high << 1} : 6'o07;\n"
        "wire stopped = ap_clk && rises < 0;\nint a = 0, b = 0, ticks = 0;\n"
        "always @(posedge stopped or negedge low[2]) if (!low[2]) a <= 11; else a <= 1;\n"
        "always @(posedge stopped or posedge high[2]) if (high[2]) b <= 22; else b <= 2;\n"
        "always @(posedge stopped) ticks <= ticks + 1;\n"
        "logic [1:0] hot; int meaning;\nalways @(posedge ap_clk) if (!ap_rst_n) hot <= 2;\n"
        "always_comb unique case (hot) 1: meaning = 3; 2: meaning = 33; endcase\n" SAYS_LATER(
            "%0d %0d %0d %0d", "a, b, ticks, meaning") "endmodule\n",
        "says 488 11 22 0 33\n");
    write_files(FILES({"k.sv", KERNEL("k", "initial $fatal(1, \"will not start\");")}));
    assert_contains(
        run_shell(0, "{ " LINK "k.sv --kernel k && WEFT_DEVICES=sim:k.img \"$WEFT\" list; } 2>&1; true"),
        "will not start");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(each_kernel_gets_its_own_files),
        IN_NEW_FOLDER(archives_are_built_as_their_components_say),
        IN_NEW_FOLDER(an_archive_gives_all_its_kernels_and_all_their_parameters),
        IN_NEW_FOLDER(ordinary_habits_of_rtl_are_no_obstacle),
        IN_NEW_FOLDER(what_cannot_be_told_apart_or_found_is_refused),
        IN_NEW_FOLDER(kernels_in_one_folder_keep_their_defaults),
        IN_NEW_FOLDER(side_signals_are_not_cut_in_silence),
        IN_NEW_FOLDER(warnings_of_wrong_data_are_shown_each_time),
        IN_NEW_FOLDER(a_kernel_gets_every_edge_that_it_can_see),
        IN_NEW_FOLDER(the_state_before_the_reset_does_no_harm),
        IN_NEW_FOLDER(a_card_folder_keeps_what_no_link_wrote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `weft hls` on C++: the register map, the pragmas, and what is refused. */
#include "tests/support/shell.h"

#include <stdio.h>
#include <string.h>

#define LOOP "for (int i = 0; i < n; i++)"
#define TOP "void k(int *a, int *b, int n) {\n"
#define STREAMS "#include <hls_stream.h>\n"

static void put_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

/* Returns the messages, the report and kernel.xml. */
static const char *build(int status, const char *source) {
    put_file("k.cpp", source);
    return run_shell(status, "weft hls k.cpp -o out && cat out/kernel.xml");
}

static void the_register_map_is_that_of_vitis(void **state) {
    (void)state;
    const char *text =
        build(0, "#include <ap_axi_sdata.h>\nstruct Three { int x, y, z; };\n"
                 "void k(int *a, char c, hls::stream<ap_axiu<24, 0, 0, 0>> &s, Three t, int &sum,\n"
                 "       int &both, long wide, int placed) {\n"
                 "#pragma HLS interface m_axi port=a bundle=left offset=slave\n"
                 "#pragma hls INTERFACE mode = S_AXILITE port = both\n"
                 "#pragma HLS interface s_axilite port=placed offset=0x100\n"
                 "#pragma HLS interface ap_ctrl_chain port=return\n"
                 "sum = a[c] + t.z + s.read().data; both += wide + placed; }");
    static const char *const parts[] = {
        "hwControlProtocol=\"ap_ctrl_chain\"",
        "\"a\" id=\"0\" addressQualifier=\"1\" port=\"M_AXI_LEFT\" size=\"0x8\" offset=\"0x10\"",
        "size=\"0x4\" offset=\"0x1c\" hostOffset=\"0x0\" hostSize=\"0x1\"",
        "\"s\" id=\"2\" addressQualifier=\"4\" port=\"s\"",
        "name=\"s\" mode=\"read_only\" dataWidth=\"24\"",
        "size=\"0xc\" offset=\"0x24\"",
        "offset=\"0x34\" hostOffset=\"0x0\" hostSize=\"0x4\" type=\"int*\"",
        "offset=\"0x44\" hostOffset=\"0x0\" hostSize=\"0x4\" type=\"int*\"",
        "size=\"0x8\" offset=\"0x54\"",
        "size=\"0x4\" offset=\"0x100\"",
    };
    for (size_t i = 0; i < WEFT_COUNT(parts); i++)
        assert_contains(text, parts[i]);
    assert_shell_says(0, "weft hls k.cpp -o out && cat out/k.sv", "[2:0] s_TKEEP");
    run_shell(0, "\"$VERILATOR\" --lint-only -Wall --top-module k out/*.sv");
}

static void pragmas_take_effect(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#define II 3\n" TOP LOOP "\n#pragma HLS PIPELINE II = II\na[i] = i; }",
         "k.cpp:4: #pragma HLS pipeline is honoured: the interval is 3"},
        {"template <int N> void f(int *a, int n) { " LOOP
         "{\n_Pragma(\"HLS pipeline II=N * 2 + 1 rewind\") a[i] = i; } }\n" TOP "f<2>(a, n); }",
         "pipeline is honoured: the interval is 5"},
        {TOP LOOP
         "{\n#pragma HLS if (1 > 2) pipeline II=7\n#pragma HLS if (1 < 2) pipeline II=4\na[i] = i; } }",
         "initiation interval 4"},
        {TOP LOOP "{\n#pragma HLS pipeline\nfor (int j = 0; j < 40; j++) b[40 * i + j] = j; } }",
         "requests that share writer0"},
        {TOP "int sum = 0;" LOOP
             "{\n#pragma HLS pipeline\nfor (int j = 0; j < 32; j++) sum += i >> j; } *a = sum; }",
         "pipeline is honoured: the interval is 1"},
        {TOP LOOP "{\n#pragma HLS unroll\na[i] = a[i] * 3; } }",
         "unroll is not honoured: the number of its iterations"},
        {TOP "for (int i = 0; i < 20; i++) {\n#pragma HLS unroll\nn *= n + i; } *a = n; }",
         "20 integer multiply"},
        {TOP "int t[64] = {};\n" LOOP
             "{\n#pragma HLS dependence variable=t type=inter direction=RAW dependent=false\n"
             "t[a[i] & 63]++; } *b = t[n & 63]; }",
         "dependence is honoured: the interval is 1"},
        {TOP "int t[64] = {};\n" LOOP
             "{\n#pragma HLS dependence variable=t inter WAR false\nt[a[i] & 63]++; } *b = t[n & 63]; }",
         "limited by the order of the load"},
        {"int f(int t[8], int i) {\n#pragma HLS array_partition variable=t complete\nreturn t[i & 7]++; "
         "}\n" TOP "int t[8] = {};" LOOP "b[i] = f(t, a[i]); }",
         "limited by the value that line 3 carries"},
        {STREAMS TOP
         "hls::stream<int> s; const int depth = 50;\n#pragma HLS stream variable=s depth=2 * depth\n" LOOP
         "s << a[i];" LOOP "s >> b[i]; }",
         "stream is honoured"},
        {"void f(int *a) { *a = 1; }\nvoid g(int *a, int *b) {\n#pragma HLS inline\nf(a); f(b); }\n" TOP
         "#pragma HLS dataflow\ng(a, b); }",
         "dataflow is honoured: 2 processes"},
        {STREAMS "struct Engine { hls::stream<int> s; int *from, sum;\nvoid get(int n) {" LOOP
                 "s << from[i]; }\n"
                 "void put(int *b, int n) {" LOOP "b[i] = sum += s.read(); } };\n" TOP
                 "#pragma HLS dataflow\nEngine e; e.from = a; e.sum = 0; e.get(n); e.put(b, n); }",
         "put, on line 7: starts at once\n"},
        {TOP "#pragma HLS bind_op variable=nothing op=mul\n}",
         "note: k.cpp:2: #pragma HLS bind_op has no effect"},
        {TOP "#pragma HLS interface m_axi port=a latency=64\n}", "interface latency has no effect"},
        {"#pragma HLS inline\n" TOP "}", "k.cpp:1: #pragma HLS inline has no effect: it stands outside"},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_contains(build(0, cases[i][0]), cases[i][1]);
}

static void a_refusal_names_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {TOP "int *t = new int[n]; *a = *t; }",
         "k.cpp:2: cannot build a pipeline: a circuit cannot allocate"},
        {TOP "int t[n]; *a = t[*b]; }", "k.cpp:2: cannot build a pipeline: the size of this array"},
        {"int far(int);\n" TOP "*a = far(n); }",
         "k.cpp:3: cannot build a pipeline: it calls 'far', which none"},
        {"int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2); }\n" TOP "*a = f(n); }", "'f' is recursive"},
        {TOP "if (n) throw 1; }", "k.cpp:2: cannot build a pipeline: a circuit cannot throw"},
        {TOP "#pragma HLS interface ap_ctrl_none port=return\n}",
         "k.cpp:1: nothing calls a kernel with ap_ctrl_none"},
        {STREAMS "void k(hls::stream<int> &s) { s << s.read(); }", "both reads and writes its port 's'"},
        {TOP "*a = nothing; }", "k.cpp:2:6: error: use of undeclared identifier"},
        {"void f(int *a) {}\n" TOP "}", "any of f, k could be the top function"},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++)
        assert_contains(build(1, cases[i][0]), cases[i][1]);
}

static void sources_may_be_several_and_of_any_kind(void **state) {
    (void)state;
    put_file("top.c",
             "\xef\xbb\xbf#include \"part.h\"\r\nvoid top(int *class) {\r\n#pragma HLS interface m_axi \\\r\n"
             "port=class bundle=NAME\r\n*class = part(*class); }\r\n");
    put_file("part.h", "int part(int);\n");
    put_file("part of.cpp", "#include <string>\nconst std::string path = \"for the host\";\n"
                            "extern \"C\" int part(int x) { return x * x; }\n");
    assert_shell_says(0, "weft hls top.c part.h 'part of.cpp' -DNAME=own -o out && cat out/kernel.xml",
                      "M_AXI_OWN");
    put_file("two.c", "kernel void one(global int *a) { *a = 1; }\nkernel void two(global int *a, global int "
                      "*b) { *a = *b; }");
    const char *text =
        run_shell(0, "weft hls --kernel two two.c -weft-max-memory-ports -o out && cat out/kernel.xml");
    assert_contains(text, "m_axi_gmem1");
    assert_null(strstr(text, "name=\"one\""));
    assert_shell_says(1, "weft hls -k three two.c -o two.xo", "no kernel 'three'; it has one, two");
    assert_shell_says(1, "cp part.h mine.xo && weft hls two.c -o mine.xo", "mine.xo");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_register_map_is_that_of_vitis),
        cmocka_unit_test(pragmas_take_effect),
        cmocka_unit_test(a_refusal_names_its_line),
        cmocka_unit_test(sources_may_be_several_and_of_any_kind),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

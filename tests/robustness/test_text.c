/* Files work however they were saved, and users' names stay text in whatever they are written into. */
#include "tests/robustness/common.h"

#include <jansson.h>

/* For the shell: quotes, a space, a variable, a line break, a format, broken UTF-8 and good UTF-8. */
#define SET_ODD "odd=$(printf '%s\\n%%s\\\\*\\355\\240\\200é' \"-a'b\\\" \\$HOME;<&\") && "

static void saved_files_give_the_same_image(void **state) {
    (void)state;
    /* An XML file must be in the encoding that it declares, and libxml2 reads no UTF-32LE. */
    static const struct {
        const char *command;
        bool suits_xml;
    } filters[] = {
        {"sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'", true},
        {"tr '\\n' '\\r'", true},
        {"sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16", true},
        {"sed 's/UTF-8/UTF-16/' | iconv -f UTF-8 -t UTF-16BE", true},
        {"sed 's/UTF-8/IBM850/' | iconv -f UTF-8 -t IBM850", true},
        {"iconv -f UTF-8 -t UTF-32", false},
        {"iconv -f UTF-8 -t UTF-32LE", false},
        {"iconv -f UTF-8 -t ISO-8859-1; printf '\\032'", false},
    };
    run_shell(0, LINK "-o clean.img && mkdir saved");
    assert_string_equal(run_shell(0, "lookup_host clean.img lookup 2"), "result 70\n");
    for (size_t i = 0; i < WEFT_COUNT(filters); i++) {
        setenv("FILTER", filters[i].command, true);
        run_shell(0, "for file in kernel.xml lookup.*; do sh -c \"$FILTER\" < $file > saved/$file; done");
        if (!filters[i].suits_xml)
            assert_shell_says(0, "cd saved && ! " LINK "-o saved.img && cp ../kernel.xml .",
                              "it must be saved in the encoding that it declares");
        assert_string_equal(run_shell(0, "cd saved && " LINK "-o saved.img && cmp saved.img ../clean.img"),
                            "");
    }
}

static void the_tools_are_deaf_to_the_users_locale_and_temporary_folder(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, LINK "-o clean.img && mkdir 'tmp/$HOME[' && LC_ALL=xx_YY.UTF-8 "
                                          "TMPDIR=\"$OWN_TMPDIR/\\$HOME[\" env --ignore-signal=CHLD " LINK
                                          "-o same.img && cmp clean.img same.img"),
                        "");
}

static void assert_traces(const char *path, const char *name) {
    json_error_t error;
    json_t *trace = json_load_file(path, 0, &error), *event = NULL;
    if (!trace)
        fail_msg("%s is not JSON: %s", path, error.text);
    size_t index = 0, count = 0;
    json_array_foreach(json_object_get(trace, "traceEvents"), index, event) count +=
        !strcmp(json_string_value(json_object_get(event, "name")), name);
    json_decref(trace);
    assert_true(count > 0);
}

/* The module and one of its pins are named as keywords of SystemVerilog. */
static void odd_names_and_paths_reach_the_end(void **state) {
    (void)state;
    run_shell(
        0, "sed -i 's/^module lookup (/module sequence (output do,/; "
           "s/^endmodule/  always @(posedge ap_clk) if (wanted == 8) $stop;\\n&/' lookup.v && "
           "sed -i 's/<kernel name=\"lookup\"/<kernel name=\"größe$\" weftModule=\"sequence\"/' kernel.xml");
    assert_string_equal(run_shell(0, SET_ODD
                                  "mkdir -- \"$odd\" && mv -- lookup.vh lookup.mem \"$odd\" && "
                                  "mv -- lookup.v \"$odd/$odd.v\" && weft link --quick -o \"$odd.img\" "
                                  "-D \"TEXT=$odd\" --card \"$odd.card\" -- kernel.xml \"$odd/$odd.v\" && "
                                  "cmp -- \"$odd/lookup.mem\" \"$odd.card/lookup.mem\""),
                        "");
    assert_shell_says(0, SET_ODD "lookup_host \"$odd.img\" 'größe$' 8",
                      "-a?b???HOME?????s?????é.v:38: $stop");

    assert_shell_says(0,
                      SET_ODD
                      "ln -s \"$(command -v lookup_host)\" \"./$odd.host\" && export "
                      "WEFT_DEVICES=\"sim:$odd.img\" WEFT_TRACE=run.json WEFT_PLATFORM_NAME=\"$odd\" && "
                      "weft list --json > list.json && "
                      "for mode in record budget; do weft exec --$mode \"$odd.csv\" --junit run.xml -- "
                      "\"./$odd.host\" \"$odd.img\" 'größe$' 2 || exit; done",
                      "result 70\nresult 70\nkernel");
    assert_traces("run.json", "größe$");
    json_t *list = json_load_file("list.json", 0, NULL);
    assert_non_null(list);
    json_decref(list);
    assert_shell_says(0, "xmllint --xpath 'concat(//testsuite/@name, \"|\", //testcase[2]/@name)' run.xml",
                      "-a'b\" $HOME;<&\n%s\\*???é.host|größe$");
}

static void odd_paths_and_macros_reach_the_compiler(void **state) {
    (void)state;
    assert_shell_says(0,
                      SET_ODD "mkdir -- \"$odd\" && mv -- lookup.cl \"$odd/inner.h\" && "
                              "printf '#define lookup NAME\\n#include \"inner.h\"' > \"./$odd.cl\" && "
                              "weft compile \"./$odd.cl\" -I \"$odd\" -D 'NAME=größe$' -o \"$odd.bin\" && "
                              "lookup_host \"$odd.bin\" 'größe$' 1",
                      "result 50");
}

static void names_that_cannot_be_written_are_refused(void **state) {
    (void)state;
    static const struct trial trials[] = {
        {LINK "-o out --kernel 'a;b'", 1, "kernel \"a;b\", or of its module, is not a plain identifier"},
        {LINK "-o out --kernel 'k:m (); //'", 1, "is not a plain identifier"},
        {LINK "-o out --instances 'lookup:1:a b'", 1, "the instance name \"a b\" is not a plain identifier"},
        {LINK "-o out -D =1", 1, "expected NAME or NAME=TEXT"},
        {LINK "-o out -D ' --exe'", 1, "expected NAME or NAME=TEXT"},
        {"echo 'nk: lookup:1' > more.cfg && " LINK "-o out more.cfg", 1, "must have the form nk=VALUE"},
        {"printf 'module\\0m' > more.v && " LINK "-o out more.v", 1, "more.v is not text"},
        {"touch sources.txt && " LINK "-o out --card card sources.txt", 1, "a sources.txt of its own"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

/* Each kernel of an image may bring headers and tables of the same names as another's. */
static void a_source_finds_the_header_beside_it(void **state) {
    (void)state;
    run_shell(0, "mkdir other && echo 'module other; endmodule' > other/other.v && "
                 "echo '`include \"absent.vh\"' > other/lookup.vh && echo 0 > other/lookup.mem");
    assert_shell_says(1, "weft link -o out kernel.xml other/other.v lookup.v --instances none:1",
                      "there is no kernel of that name");
    assert_string_equal(run_shell(0, LINK "-o out other/lookup.mem lookup.mem && lookup_host out lookup 2"),
                        "result 70\n");
}

static void an_archive_from_another_system_is_read(void **state) {
    (void)state;
    run_shell(
        0, "mv kernel.xml 'ip\\kernel.xml' && mv lookup.v 'ip\\lookup.v' && mv lookup.vh 'ip\\lookup.vh' && "
           "printf '\\0\\5\\26\\7' > ._lookup.v && zip -q -nw lookup.xo ip* ._lookup.v");
    assert_shell_says(1, "weft link -o out lookup.xo --instances none:1", "there is no kernel of that name");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(saved_files_give_the_same_image),
        WITH_KERNEL(the_tools_are_deaf_to_the_users_locale_and_temporary_folder),
        WITH_KERNEL(odd_names_and_paths_reach_the_end),
        WITH_KERNEL(odd_paths_and_macros_reach_the_compiler),
        WITH_KERNEL(names_that_cannot_be_written_are_refused),
        WITH_KERNEL(a_source_finds_the_header_beside_it),
        WITH_KERNEL(an_archive_from_another_system_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

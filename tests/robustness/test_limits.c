/* Input past each limit on files in docs/limits.md is refused by name. The large files are sparse. */
#include "base/files.h"
#include "compiler/client/client.h"
#include "tests/robustness/common.h"
#include "tests/support/files.h"

#define ONE_MORE(size, file) "truncate -s " size " " file " && echo >> " file " && "
#define LINK_XML "weft link -o out k.xml"

static void large_files_are_refused(void **state) {
    (void)state;
    static const struct trial trials[] = {
        {ONE_MORE("64M", "k.cl") "weft compile k.cl -o out", 1, "larger than the limit of 64 M"},
        {ONE_MORE("256M", "k.v") LINK "-o out k.v", 1, "k.v is larger than the limit of 256 MB"},
        {ONE_MORE("256M", "k.xo") LINK "-o out k.xo", 1, "k.xo is larger than the limit of 256 MB"},
        {ONE_MORE("256M", "k.img") "WEFT_DEVICES=sim:k.img weft choose", 1,
         "k.img is larger than the limit of 256 MB"},
        {ONE_MORE("16M", "k.xml") LINK_XML, 1, "k.xml is larger than the limit of 16 MB"},
        {ONE_MORE("1M", "k.cfg") LINK "-o out k.cfg", 1, "k.cfg is larger than the limit of 1 MB"},
        {ONE_MORE("4M", "k.csv") "weft exec --budget k.csv true", 1, "larger than the limit of 4 M"},
        {"yes 'x\",\"' | head -c 4M > k.csv; weft exec --budget k.csv true", 1, "is not a budget"},
        {"weft exec --budget /dev/zero true", 1, "larger than the limit of 4 M"},
        {"mkfifo pipe.v && " LINK "-o out pipe.v", 1, "pipe.v is not a regular file"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

static void long_lists_are_refused(void **state) {
    (void)state;
    static const struct trial trials[] = {
        {"(echo kernel,cycles; seq -f k%g,1 10000) > k.csv && weft exec --budget k.csv true", 1,
         "10000 of 10000 kernels"},
        {"echo more,1 >> k.csv && weft exec --budget k.csv true", 1, "past the limit of 10000 rows"},
        {"(echo '<r>'; seq -f '<kernel name=\"k%g\"/>' 23; echo '</r>') > k.xml && " LINK_XML, 1,
         "an image holds at most 22 kernels"},
        {"(echo '<kernel name=\"k\">'; seq -f '<arg id=\"%g\"/>' 1025; echo '</kernel>') > k.xml "
         "&& " LINK_XML,
         1, "more than the limit of 1024 ports and arguments"},
        {"sed 's/5:0] s_axi_awaddr/15:0] s_axi_awaddr/' lookup.v > wide.v && "
         "weft link -o out wide.v --kernel lookup --arg to:buffer --arg large:1000",
         1, "with large, its buffers and words of arguments come to more than 252"},
        {"mkdir many && cd many && seq -f %g.v 10001 | xargs touch && zip -q0r ../k.xo . && weft link -o out "
         "../k.xo",
         1, "more than the limit of 10000 files"},
        {"weft link -o out kernel.xml many/*.v", 1, "more than the limit of 10000 files"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

static void small_files_that_would_grow_are_refused(void **state) {
    (void)state;
    static const struct trial trials[] = {
        {"(echo '<!DOCTYPE r [<!ENTITY e0 \"ha\">'; for i in $(seq 40); do "
         "echo \"<!ENTITY e$i '&e$((i-1));&e$((i-1));'>\"; done; echo ']><kernel name=\"&e40;\"/>') > k.xml "
         "&& " LINK_XML,
         1, "entit"},
        {"echo '<!DOCTYPE r [<!ENTITY e \"up\">]><kernel name=\"look&e;\"/>' > k.xml && " LINK_XML, 1,
         "k.xml declares entities"},
        {"yes '<a>' | head -n 100000 > k.xml && " LINK_XML, 1, "Excessive depth"},
        {"echo '`include \"loop.v\"' > loop.v && " LINK "-o out loop.v", 1,
         "Recursive inclusion of file: loop.v"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

/* The size that the archive's directory states is what counts, so no large file has to be packed. */
static void an_archive_that_unpacks_to_too_much_is_refused(void **state) {
    (void)state;
    enum {
        SIZE_IN_DIRECTORY = 24
    };
    run_shell(0, "zip -q k.xo lookup.v");
    struct weft_writer archive = file_contents("k.xo");
    uint8_t *entry = memmem(archive.data, archive.bytes, "PK\1\2", 4);
    memcpy(entry + SIZE_IN_DIRECTORY, &(uint32_t){(WEFT_MOST_FILE_MB << 20) + 1}, sizeof(uint32_t));
    assert_true(weft_write_file("k.xo", archive.data, archive.bytes, NULL));
    free(archive.data);
    assert_shell_says(1, "weft link -o out k.xo", "k.xo unpacks to more than the limit of 256 MB");
}

static void assert_build_refused(const char *source, size_t source_bytes, const char *options, cl_int status,
                                 const char *text) {
    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    cl_program program = clCreateProgramWithSource(fixture.context, 1, &source, &source_bytes, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, options, NULL, NULL), status);
    assert_log_contains(&fixture, program, text);
    assert_cl(clReleaseProgram(program));
    fixture_close(&fixture);
}

static void large_sources_and_options_are_refused(void **state) {
    (void)state;
    size_t bytes = ((size_t)WEFT_MOST_SOURCE_MB << 20) + 1;
    char *blanks = memset(malloc(bytes), ' ', bytes);
    assert_build_refused(blanks, bytes, "", CL_BUILD_PROGRAM_FAILURE, "larger than the limit of 64 MB");
    blanks[(WEFT_MOST_OPTION_KB << 10) + 1] = '\0';
    assert_build_refused(blanks, 1, blanks, CL_INVALID_BUILD_OPTIONS, "larger than the limit of 1024 KB");
    free(blanks);
}

static void settings_that_make_no_sense_are_named(void **state) {
    (void)state;
#define HOST " lookup_host \"$ROBUSTNESS\"/stored/version1.bin lookup 0"
    static const struct trial trials[] = {
        {"WEFT_MAX_CYCLES=18446744073709551616 weft list", 1, "WEFT_MAX_CYCLES is \"18446744073709551616\""},
        {"WEFT_CACHE_MB=-1 weft compile lookup.cl -o out", 1, "from 0 to 1048576"},
        {"WEFT_DEVICES=$(yes sim | head -n 17 | paste -sd ,) weft choose", 1, "more than 16 devices"},
        {"WEFT_DEVICES=sim:tmp weft choose", 1, "not a regular file"},
        {"WEFT_DEVICES=$(printf %9999s x | tr ' ' x) weft choose", 1, "unknown device"},
        {"WEFT_DEVICE_TYPE=$(printf %9999s x) weft choose", 1, "must be accelerator, gpu or cpu"},
        {"WEFT_TRACE=$(printf ./%.0s $(seq 2047))run.json" HOST, 0, "File name too long"},
        {"WEFT_CACHE_DIR=$(printf %9999s x) weft compile lookup.cl -o out && echo built", 0, "built"},
    };
    run_trials(trials, WEFT_COUNT(trials));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(large_files_are_refused),
        WITH_KERNEL(long_lists_are_refused),
        WITH_KERNEL(small_files_that_would_grow_are_refused),
        WITH_KERNEL(an_archive_that_unpacks_to_too_much_is_refused),
        WITH_KERNEL(large_sources_and_options_are_refused),
        WITH_KERNEL(settings_that_make_no_sense_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

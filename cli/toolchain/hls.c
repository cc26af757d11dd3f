/* `weft hls`: turns OpenCL C or HLS C++ into Verilog pipelines for kernel slots. */
#include "cli/support/files.h"
#include "cli/toolchain/hls_folder.h"
#include "cli/toolchain/source_build.h"

#include <fnmatch.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <zip.h>

enum {
    ENTRY_TIME = 946684800 /* the start of 2000 */
};

static bool hls_archive_is_meant(const char *path) {
    return fnmatch("*.xo", path, FNM_CASEFOLD) == 0;
}

static bool is_archive(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, "PK\3\4");
}

static bool hls_archive_has_place(const char *path) {
    return file_may_replace(path, is_archive, "an archive") && file_has_place(path);
}

static bool add_entry(zip_t *archive, const char *name, const char *text) {
    zip_source_t *source = zip_source_buffer(archive, text, strlen(text), false);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_file_set_mtime(archive, index, ENTRY_TIME, 0) == 0;
}

static bool save(zip_source_t *packed, const char *path) {
    zip_stat_t status;
    if (zip_source_stat(packed, &status) != 0 || zip_source_open(packed) != 0)
        return !command_fail("cannot pack %s", path);
    void *data = need_memory(malloc(status.size));
    bool saved = zip_source_read(packed, data, status.size) == (zip_int64_t)status.size
                     ? file_write(path, data, status.size)
                     : !command_fail("cannot pack %s", path);
    zip_source_close(packed);
    free(data);
    return saved;
}

static bool hls_archive_write(const char *path, struct weft_reader result) {
    zip_source_t *packed = need_memory(zip_source_buffer_create(NULL, 0, false, NULL));
    zip_t *archive = need_memory(zip_open_from_source(packed, ZIP_TRUNCATE, NULL));
    zip_source_keep(packed);
    const char *report = NULL;
    bool is_whole = true;
    for (uint32_t left = weft_get_word(&result); left && is_whole; left--) {
        const char *name = weft_get_string(&result), *text = weft_get_string(&result);
        is_whole = !result.failed && add_entry(archive, name, text);
        report = report ? report : text;
    }
    is_whole = is_whole && report && zip_close(archive) == 0;
    if (!is_whole)
        zip_discard(archive);
    bool written = is_whole ? save(packed, path) : !command_fail("cannot pack %s", path);
    if (written)
        fputs(report, stdout);
    zip_source_free(packed);
    return written;
}

static const struct command_option options[] = {
    {SOURCE_OUTPUT, 'o', NULL, "FOLDER",
     .help = "where to write the Verilog, kernel.xml and the report; a name that ends in .xo is an archive"},
    {SOURCE_KERNEL, 'k', "kernel", "NAME", .help = "build only this kernel; in C++, the top function"},
    SOURCE_BUILD_OPTIONS,
    {0},
};

static bool has_ending(const char *path, const char *endings) {
    char pattern[NAME_MAX];
    snprintf(pattern, sizeof pattern, "*.@(%s)", endings);
    return fnmatch(pattern, path, FNM_EXTMATCH) == 0;
}

/* OpenCL C may be in a file named as C is. */
static bool declares_opencl_kernel(const char *path) {
    struct weft_writer text = {0};
    regex_t declaration;
    bool found = false;
    if (weft_read_file(path, WEFT_MOST_SOURCE_MB, &text, NULL) && text.bytes &&
        regcomp(&declaration, "\\<__kernel\\>|\\<kernel[[:space:]]+(void\\>|__attribute__)",
                REG_EXTENDED | REG_NOSUB) == 0) {
        found = regexec(&declaration, (const char *)text.data, 0, NULL, 0) == 0;
        regfree(&declaration);
    }
    free(text.data);
    return found;
}

/* A Makefile may list a kernel's headers among its sources. */
static void choose_language(struct source_build *build) {
    bool has_c = false, has_opencl = false;
    WEFT_EACH (source, build->sources) {
        has_c |= has_ending(*source, "c|cpp|cc|cxx|c++|C");
        has_opencl |=
            has_ending(*source, "cl") || (has_ending(*source, "c") && declares_opencl_kernel(*source));
    }
    build->is_cxx = has_c && !has_opencl;
    size_t kept = 0;
    WEFT_EACH (source, build->sources)
        if (!build->is_cxx || !has_ending(*source, "h|hh|hpp|hxx"))
            build->sources.items[kept++] = *source;
    build->sources.count = kept;
}

static int run(int argc, char **argv) {
    struct source_build build = source_build_parse(&hls_command, argc, argv);
    choose_language(&build);
    /* The words that were not options have left room. */
    build.options[build.option_count++] = "-weft-hls-sources";
    struct weft_writer result = {0};
    bool is_archive = hls_archive_is_meant(build.output);
    bool succeeded = (!is_archive || hls_archive_has_place(build.output)) &&
                     source_build_run(&build, "making the pipelines", &result) &&
                     (is_archive ? hls_archive_write : hls_folder_write)(
                         build.output, (struct weft_reader){result.data, result.bytes, false});
    free(result.data);
    free(build.sources.items);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command hls_command = {
    .name = "hls",
    .operands = "SOURCE... -o FOLDER [BUILD-OPTION...]",
    .operand_kind = OPERANDS_FILES,
    .summary = "Turn OpenCL C or HLS C++ kernels into Verilog pipelines",
    .options = options,
    .details =
        SOURCE_BUILD_DETAILS " `weft link -o IMAGE FOLDER/kernel.xml FOLDER/*.sv` then makes a device image.",
    .run = run,
};

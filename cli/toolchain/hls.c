/* `weft hls`: turns OpenCL C or HLS C++ into Verilog pipelines for kernel slots. */
#include "base/files.h"
#include "cli/toolchain/hls_archive.h"
#include "cli/toolchain/hls_folder.h"
#include "cli/toolchain/source_build.h"

#include <fnmatch.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>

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

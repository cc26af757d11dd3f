/* `weft hls`: turns OpenCL C into Verilog pipelines for kernel slots. */
#include "cli/files.h"
#include "cli/source_build.h"
#include "runtime/support/bytes.h"
#include "runtime/support/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command_option options[] = {
    {SOURCE_OUTPUT, 'o', NULL, "FOLDER", .help = "where to write the Verilog, kernel.xml and report.txt"},
    SOURCE_BUILD_OPTIONS,
    {0},
};

static bool write_one(const struct source_build *build, struct weft_reader *files) {
    const char *name = weft_get_string(files);
    size_t bytes = 0;
    const void *contents = weft_get_blob(files, &bytes);
    char *path = NULL;
    if (files->failed || asprintf(&path, "%s/%s", build->output, name) < 0)
        return !command_fail("cannot read the compiler's result");
    weft_make_parents(path);
    bool written = source_build_may_write(build, path) && file_write(path, contents, bytes);
    if (written && strcmp(name, "report.txt") == 0)
        fwrite(contents, 1, bytes, stdout);
    free(path);
    return written;
}

static int run(int argc, char **argv) {
    struct source_build build = source_build_parse(&hls_command, argc, argv);
    /* The words that were not options have left room. */
    build.options[build.option_count++] = "-weft-hls-sources";
    struct weft_writer result = {0};
    bool succeeded = source_build_run(&build, "making the pipelines", &result);
    struct weft_reader files = {result.data, result.bytes, !succeeded};
    for (uint32_t left = weft_get_count(&files); left && succeeded; left--)
        succeeded = write_one(&build, &files);
    free(result.data);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command hls_command = {
    .name = "hls",
    .operands = "SOURCE.cl -o FOLDER [BUILD-OPTION...]",
    .operand_kind = OPERANDS_FILES,
    .summary = "Turn OpenCL C kernels into Verilog pipelines",
    .options = options,
    .details =
        SOURCE_BUILD_DETAILS " `weft link -o IMAGE FOLDER/kernel.xml FOLDER/*.sv` then makes a device image.",
    .run = run,
};

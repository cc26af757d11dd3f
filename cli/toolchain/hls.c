/* `weft hls`: turns OpenCL C into Verilog pipelines for kernel slots. */
#include "cli/toolchain/hls_folder.h"
#include "cli/toolchain/source_build.h"

#include <stdlib.h>

static const struct command_option options[] = {
    {SOURCE_OUTPUT, 'o', NULL, "FOLDER", .help = "where to write the Verilog, kernel.xml and the report"},
    SOURCE_BUILD_OPTIONS,
    {0},
};

static int run(int argc, char **argv) {
    struct source_build build = source_build_parse(&hls_command, argc, argv);
    /* The words that were not options have left room. */
    build.options[build.option_count++] = "-weft-hls-sources";
    struct weft_writer result = {0};
    bool succeeded = source_build_run(&build, "making the pipelines", &result) &&
                     hls_folder_write(build.output, (struct weft_reader){result.data, result.bytes, false});
    free(result.data);
    free(build.sources.items);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command hls_command = {
    .name = "hls",
    .operands = "SOURCE.cl... -o FOLDER [BUILD-OPTION...]",
    .operand_kind = OPERANDS_FILES,
    .summary = "Turn OpenCL C kernels into Verilog pipelines",
    .options = options,
    .details =
        SOURCE_BUILD_DETAILS " `weft link -o IMAGE FOLDER/kernel.xml FOLDER/*.sv` then makes a device image.",
    .run = run,
};

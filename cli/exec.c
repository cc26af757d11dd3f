/* `weft exec`: becomes a program whose only OpenCL platform is Weft. */
#include "cli/command.h"
#include "cli/files.h"
#include "cli/measure/cells.h"
#include "cli/measure/measure.h"
#include "cli/platform.h"
#include "runtime/support/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As a shell has them. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127
};

enum {
    DEFAULT_TOLERANCE = 1 /* percent */
};

enum {
    HLS = 1,
    PROFILE,
    RECORD,
    BUDGET,
    TOLERANCE,
    JUNIT,
};

static const struct command_option known_options[] = {
    {HLS, 0, "hls", .help = "build its kernels as hardware pipelines, as `-weft-hls` does"},
    {PROFILE, 0, "profile", .help = "print each kernel's counters, and its cycles by source line"},
    {RECORD, 0, "record", "FILE", .help = "save each kernel's cycles as a budget"},
    {BUDGET, 0, "budget", "FILE", .help = "fail if a kernel's cycles have grown past that budget"},
    {TOLERANCE, 0, "tolerance", "PERCENT", .help = "the growth that passes; default 1"},
    {JUNIT, 0, "junit", "FILE", .help = "write the outcome as JUnit XML"},
    {0},
};

static bool set_default(const char *variable, const char *value) {
    const char *current = getenv(variable);
    return (current && *current) || setenv(variable, value, true) == 0;
}

/* OpenCV takes only a GPU unless told otherwise, and PyOpenCL stops to ask for a platform. */
static bool set_defaults(void) {
    char opencv_device[64];
    snprintf(opencv_device, sizeof opencv_device, ":%s:", weft_setting_text(WEFT_SETTING_DEVICE_TYPE));
    for (char *letter = opencv_device; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return set_default("OPENCV_OPENCL_DEVICE", opencv_device) && set_default("PYOPENCL_CTX", "0") &&
           (!isatty(STDERR_FILENO) || set_default(weft_settings[WEFT_SETTING_PROGRESS].variable, "1"));
}

static int become(char **argv) {
    const char *program = argv[0];
    execvp(program, argv);
    int error = errno;
    bool only_here = error == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0;
    command_fail("cannot run %s: %s", program,
                 only_here ? "it is not on the PATH; put ./ before it" : strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static struct measure_options read_options(int argc, char **argv) {
    struct measure_options options = {.tolerance = DEFAULT_TOLERANCE};
    const char *tolerance = NULL;
    for (int option; (option = command_take_option(&exec_command, argc, argv));) {
        options.profile |= option == PROFILE;
        if (option == RECORD)
            options.record = optarg;
        else if (option == BUDGET)
            options.budget = optarg;
        else if (option == JUNIT)
            options.junit = optarg;
        else if (option == TOLERANCE)
            tolerance = optarg;
        else if (option == HLS && setenv(weft_settings[WEFT_SETTING_HLS].variable, "1", true) != 0)
            exit(command_fail("cannot set the environment: %s", strerror(errno)));
    }
    if (tolerance && !cell_to_percent(tolerance, &options.tolerance))
        command_misused(&exec_command, "--tolerance is \"%s\", but must be a percentage, such as 2.5",
                        tolerance);
    if (tolerance && !options.budget)
        command_misused(&exec_command, "--tolerance needs --budget");
    if (options.record && options.budget)
        command_misused(&exec_command, "give --record or --budget, not both");
    if (options.junit && options.budget && files_are_same(options.junit, options.budget))
        command_misused(&exec_command, "--junit would overwrite the budget");
    return options;
}

static int run(int argc, char **argv) {
    struct measure_options options = read_options(argc, argv);
    if (optind == argc)
        command_misused(&exec_command, "exec needs a program to run");
    if (!platform_select())
        return EXIT_FAILURE;
    if (!set_defaults())
        return command_fail("cannot set the environment: %s", strerror(errno));
    bool measures = options.profile || options.record || options.budget || options.junit;
    return measures ? measure(&options, argv + optind, become) : become(argv + optind);
}

const struct command exec_command = {
    .name = "exec",
    .operands = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
    .operand_kind = OPERANDS_PROGRAM,
    .summary = "Run a program with Weft as its only OpenCL platform",
    .options = known_options,
    .details =
        "On a terminal, a long kernel shows its progress and the time left; `WEFT_PROGRESS=0` stops that.",
    .run = run,
};

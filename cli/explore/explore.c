/* `weft explore`, which compares a program's cycles on several shapes, and `weft shapes`, which only shows
 * them. */
#include "cli/exec/exec.h"
#include "cli/explore/report.h"

#include <sched.h>
#include <string.h>

enum {
    SHAPE = 1,
    JOBS,
    JSON,
    HLS,
    DEVICE_TYPE,
    EXPECT_FAULTS,
};

static const struct command_option explore_options[] = {
    {SHAPE, 's', "shape", "SHAPE", .help = "run on this shape; may be repeated. Default: every named shape"},
    {JOBS, 'j', "jobs", "N", .help = "run on N shapes at once; default: as many as there are processors"},
    {JSON, 0, "json", .help = "as JSON, for scripts"},
    {HLS, 0, "hls", .help = "as for `weft exec`"},
    {DEVICE_TYPE, 0, "device-type", "TYPE", .help = "as for `weft exec`", .choices = exec_device_types},
    {EXPECT_FAULTS, 0, "expect-faults", .help = "as for `weft exec`"},
    {0},
};

static size_t count_processors(void) {
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) ? 1 : CPU_COUNT(&usable);
}

static size_t parse_jobs(const char *text) {
    size_t jobs = strtoul(text, NULL, 10);
    if (!jobs || jobs > CPU_SETSIZE || text[strspn(text, "0123456789")])
        command_misused(&explore_command, "--jobs is \"%s\", but must be a whole number from 1 to %d", text,
                        CPU_SETSIZE);
    return jobs;
}

static bool settings_suit(size_t shapes) {
    static const enum weft_setting outputs[] = {WEFT_SETTING_TRACE, WEFT_SETTING_WAVE};
    for (size_t i = 0; i < WEFT_COUNT(outputs) && shapes > 1; i++)
        if (weft_setting_text(outputs[i]))
            return !command_fail(
                "every shape's run would write the one file of %s; unset it, or use `weft exec --shape`",
                weft_settings[outputs[i]].variable);
    return exec_devices_take_shapes();
}

static bool launched_alike(const struct run_stats *a, const struct run_stats *b) {
    bool alike = a->kernels.count == b->kernels.count;
    WEFT_EACH (kernel, a->kernels) {
        const struct kernel_stats *other = stats_find(b, kernel->name);
        alike &= other && other->launches == kernel->launches;
    }
    return alike;
}

/* A program that overlooks a refused launch would make its shape look fast. */
static void warn_of_other_launches(const trial_list *trials) {
    const struct trial *first = NULL;
    WEFT_EACH (trial, *trials) {
        if (*trial->failure.text)
            continue;
        first = first ? first : trial;
        if (!launched_alike(&first->stats, &trial->stats))
            command_fail(
                "the program made other launches on the shape %s than on %s, so their cycles may not compare",
                trial->name, first->name);
    }
}

static int report_failures(const trial_list *trials, bool shows_output) {
    int status = EXIT_SUCCESS;
    WEFT_EACH (trial, *trials) {
        if (!*trial->failure.text)
            continue;
        const char *output = shows_output && trial->output.data ? (const char *)trial->output.data : "";
        status = command_fail("on the shape %s, %s%s", trial->name, trial->failure.text,
                              *output ? "; its last lines were:" : "");
        for (const char *end; (end = strchr(output, '\n')); output = end + 1)
            fprintf(stderr, "    %.*s\n", (int)(end - output), output);
    }
    return status;
}

static int explore(int argc, char **argv) {
    trial_list trials = {0};
    WEFT_VECTOR(const char *) exec_words = {0};
    size_t jobs = count_processors();
    bool as_json = false;
    for (int option; (option = command_take_option(&explore_command, argc, argv));) {
        as_json |= option == JSON;
        if (option == SHAPE) {
            trials_add(&trials, &explore_command, optarg);
        } else if (option == JOBS) {
            jobs = parse_jobs(optarg);
        } else if (option == DEVICE_TYPE) {
            *APPEND(exec_words) = "--device-type";
            *APPEND(exec_words) = optarg;
        } else if (option != JSON) {
            *APPEND(exec_words) = option == HLS ? "--hls" : "--expect-faults";
        }
    }
    if (optind == argc)
        command_misused(&explore_command, "explore needs a program to run");
    *APPEND(exec_words) = "--";
    for (int i = optind; i <= argc; i++)
        *APPEND(exec_words) = argv[i];
    if (!trials.count)
        trials_add_named(&trials, &explore_command);

    int status = EXIT_FAILURE;
    if (settings_suit(trials.count)) {
        /* Only a run that fails shows its output, and then this may say why. */
        setenv(weft_settings[WEFT_SETTING_LOG].variable, "errors", false);
        trials_run(&trials, exec_words.items, jobs);
        report_print(&trials, true, as_json);
        fflush(stdout);
        warn_of_other_launches(&trials);
        status = report_failures(&trials, !as_json);
    }
    trials_free(&trials);
    free(exec_words.items);
    return status;
}

const struct command explore_command = {
    .name = "explore",
    .operands = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
    .operand_kind = OPERANDS_PROGRAM,
    .summary = "Run a program on several shapes of the simulated device, and compare cycles and area",
    .options = explore_options,
    .details =
        "It fails if the program fails on any shape, and only then shows what the program printed. The runs "
        "share "
        "the working folder. Each reads a copy of the standard input if that is a file, and else nothing.",
    .run = explore,
};

static const struct command_option shapes_options[] = {{JSON, 0, "json", .help = "as JSON, for scripts"},
                                                       {0}};

static int show_shapes(int argc, char **argv) {
    trial_list trials = {0};
    bool as_json = false;
    while (command_take_option(&shapes_command, argc, argv))
        as_json = true;
    for (int i = optind; i < argc; i++)
        trials_add(&trials, &shapes_command, argv[i]);
    if (!trials.count)
        trials_add_named(&trials, &shapes_command);
    report_print(&trials, false, as_json);
    trials_free(&trials);
    return EXIT_SUCCESS;
}

const struct command shapes_command = {
    .name = "shapes",
    .operands = "[--json] [SHAPE...]",
    .operand_kind = OPERANDS_SHAPES,
    .summary = "Show the named shapes of the device, or these, with the areas that have been measured",
    .options = shapes_options,
    .details =
        "A SHAPE is a name, changes to the default such as `lanes=4,units=2`, or a name and changes such as "
        "`small,warps=16,memory=1.5G`. Any row from `units` to `memory` can be changed.",
    .run = show_shapes,
};

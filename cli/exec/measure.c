/* Runs the program with a journal, and then reports on that. */
#include "cli/exec/measure.h"

#include "base/settings.h"
#include "cli/exec/junit.h"
#include "cli/exec/profile.h"
#include "cli/exec/supervise.h"
#include "cli/support/command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* It has no name to clean up, and any descendant can open it through this process. */
static int create_journal(bool profile) {
    int journal = memfd_create("weft-journal", MFD_CLOEXEC);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), journal);
    if (journal < 0 || setenv(weft_settings[WEFT_SETTING_JOURNAL].variable, path, true) != 0 ||
        setenv(weft_settings[WEFT_SETTING_PROFILE].variable, profile ? "1" : "0", true) != 0)
        exit(command_fail("cannot set up the measurement: %s", strerror(errno)));
    return journal;
}

/* Ctrl-C ends the program, and its profile so far is still shown. */
static int run_program(const struct measure_options *options, char **argv) {
    struct ending end = supervise(argv, options->expects_faults);
    if (end.signal)
        command_fail("%s was ended by a signal: %s", argv[0], strsignal(end.signal));
    return end.status;
}

static bool record(const char *path, const struct run_stats *stats, int status) {
    const char *reason = status                  ? "the program failed"
                         : !stats->kernels.count ? "the program ran no kernel"
                                                 : NULL;
    WEFT_EACH (kernel, stats->kernels)
        if (kernel->figures.failed)
            reason = "a kernel failed";
    if (reason)
        command_fail("%s was not written, since %s", path, reason);
    return !reason && budget_record(path, stats);
}

static bool check(const struct measure_options *options, const struct budget *budget,
                  const struct run_stats *stats, const char *program, int status) {
    struct verdicts verdicts = verdicts_decide(budget, stats, options->tolerance);
    /* A program that failed has not run all that it would, so a table would only hide its own message. */
    if (!status)
        verdicts_print(&verdicts, options->budget);
    bool written = !options->junit || junit_write(options->junit, program, status, &verdicts);
    free(verdicts.list.items);
    return written && !verdicts.failures;
}

int measure(const struct measure_options *options, char **argv) {
    if (options->junit && !junit_may_write(options->junit))
        return EXIT_FAILURE;
    struct budget budget = {0};
    if (options->budget ? !budget_read(options->budget, &budget)
                        : options->record && !budget_read_for_recording(options->record, &budget))
        return EXIT_FAILURE;
    int journal = create_journal(options->profile), status = run_program(options, argv);

    struct run_stats stats;
    bool passed = stats_read(journal, &stats);
    if (passed && options->profile)
        profile_print(&stats);
    for (size_t i = 0; options->expects_faults && i < stats.kernels.count; i++)
        stats.kernels.items[i].figures.failed = 0;
    if (passed && options->record)
        passed = record(options->record, &stats, status);
    if (passed && (options->budget || options->junit))
        passed = check(options, options->budget ? &budget : &(struct budget){0}, &stats, argv[0], status);
    stats_free(&stats);
    budget_free(&budget);
    close(journal);
    return status ? status : passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

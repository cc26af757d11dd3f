/* The folder goes when this process ends, however that happens. */
#include "cli/exec/coverage.h"

#include "base/process.h"
#include "base/settings.h"
#include "cli/support/command.h"
#include "cli/support/files.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define MERGED "merged"

enum {
    WORDS_BEFORE_FILES = 3
};

static struct weft_scratch scratch;

static bool is_coverage(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, "TN:") || weft_opens_with(head, bytes, "# SystemC::Coverage");
}

bool coverage_begin(const char *path) {
    struct weft_message error;
    if (!file_may_replace(path, is_coverage, "a file of coverage") || !file_has_place(path))
        return false;
    if (!weft_scratch_open(&scratch, "weft-coverage", "*?[\\", &error))
        return !command_fail("%s", error.text);
    if (setenv(weft_settings[WEFT_SETTING_COVERAGE_FOLDER].variable, scratch.path, true) != 0)
        return !command_fail("cannot set the environment: %s", strerror(errno));
    return true;
}

static bool run_tool(const char *const *arguments) {
    struct weft_process_options options = {.arguments = arguments,
                                           .folder = scratch.path,
                                           .seconds = weft_setting_number(WEFT_SETTING_COMPILE_SECONDS),
                                           .scratch = &scratch,
                                           .shares_errors = true};
    struct weft_process process;
    bool succeeded = weft_process_start(&process, &options);
    if (!succeeded) {
        command_fail("cannot run %s: %s; install Verilator", arguments[0], strerror(errno));
    } else {
        struct weft_process_end end = weft_process_wait(&process);
        if (end.how != WEFT_PROCESS_EXITED || end.code)
            succeeded = !command_fail("%s could not merge the counts", arguments[0]);
    }
    weft_process_close(&process);
    return succeeded;
}

static bool merge(glob_t *counts, const char *path) {
    const char *extension = strrchr(path, '.');
    const char **arguments = (const char **)counts->gl_pathv;
    arguments[0] = WEFT_VERILATOR_COVERAGE;
    arguments[1] = extension && !strcmp(extension, ".dat") ? "--write" : "--write-info";
    arguments[2] = MERGED;
    char merged[sizeof scratch.path + sizeof "/" MERGED];
    snprintf(merged, sizeof merged, "%s/" MERGED, scratch.path);
    struct weft_writer text = {0};
    bool written = run_tool(arguments) && file_read(merged, WEFT_MOST_FILE_MB, &text) &&
                   file_write(path, text.data, text.bytes);
    free(text.data);
    return written;
}

bool coverage_end(const char *path) {
    char pattern[sizeof scratch.path + sizeof "/counts-*"];
    snprintf(pattern, sizeof pattern, "%s/counts-*", scratch.path);
    glob_t counts = {.gl_offs = WORDS_BEFORE_FILES};
    bool written =
        glob(pattern, GLOB_DOOFFS, NULL, &counts) == 0
            ? merge(&counts, path)
            : !command_fail("%s was not written, since no simulated kernel left counts; link the image with "
                            "--coverage, and let the program end by itself",
                            path);
    globfree(&counts);
    weft_scratch_close(&scratch);
    return written;
}

/* Passes each event of the core to the observers that are on. */
#include "runtime/observe/observe.h"

#include "base/settings.h"
#include "runtime/core/programs/lines.h"
#include "runtime/observe/check.h"
#include "runtime/observe/journal.h"
#include "runtime/observe/observation.h"
#include "runtime/observe/trace.h"
#include "sim/watch/watcher.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    HINT_CYCLES_BEFORE = 2000,
    HINT_CYCLES_AFTER = 100,
};

static bool watching, profiling;

void weft_observe_start(void) {
    struct weft_message error;
    watching = weft_watcher_is_wanted();
    profiling = weft_setting_number(WEFT_SETTING_PROFILE);
    if (!weft_trace_open(&error))
        fprintf(stderr, "weft: WEFT_TRACE: %s\n", error.text);
    if (!weft_journal_open(&error))
        fprintf(stderr, "weft: WEFT_JOURNAL: %s\n", error.text);
    for (cl_uint i = 0; watching && i < weft_platform.device_count; i++)
        if (!weft_platform.devices[i]->hardware->shape->simulated)
            fprintf(stderr, "weft: %s is a card, so it has no waves, checks or cycles by line\n",
                    weft_platform.devices[i]->hardware->spec);
}

static struct weft_observation *observe(struct weft_command *command) {
    if (!command->observation)
        command->observation = calloc(1, sizeof *command->observation);
    return command->observation;
}

bool weft_observe_launch(struct weft_command *command, cl_kernel kernel) {
    if (!watching)
        return true;
    if (!observe(command))
        return false;
    struct weft_watch *watch = command->job.watch = &command->observation->watch;
    command->observation->program = weft_hold(kernel->program);
    watch->kernel = command->kernel_run->info->name;
    if (profiling && command->job.kind == WEFT_JOB_LAUNCH) {
        size_t words = command->job.launch.program_bytes / sizeof(uint32_t);
        watch->costs = calloc(words, sizeof *watch->costs);
        watch->has_line = calloc(words, sizeof *watch->has_line);
        if (!watch->costs || !watch->has_line)
            return false;
        weft_lines_mark(command->kernel_run->code->binary, watch->has_line, words);
        watch->cost_count = words;
    }
    return !weft_platform.checks || weft_check_prepare(watch, command, kernel);
}

bool weft_observe_enqueue(struct weft_command *command, const struct weft_enqueue_args *args) {
    if (!weft_trace_is_on() || !args->wait_count)
        return true;
    struct weft_observation *observation = observe(command);
    if (!observation || !(observation->causes = calloc(args->wait_count, sizeof(cl_event))))
        return false;
    for (cl_uint i = 0; i < args->wait_count; i++)
        if (args->waits[i]->queue)
            observation->causes[observation->cause_count++] = weft_hold(args->waits[i]);
    return true;
}

void weft_observe_step(const struct weft_step *step) {
    if (step->job.outcome.fault == WEFT_FAULT_DEPENDENCY)
        return;
    if (step->job.watch)
        weft_check_report(step);
    if (step == step->command->step && step->command->kernel_run)
        weft_journal_add(step);
    if (weft_trace_is_on())
        weft_trace_step(step);
}

void weft_observe_end(const struct weft_command *command) {
    if (weft_trace_is_on() && command->event->queue)
        weft_trace_command(command);
}

void weft_observe_free(struct weft_command *command) {
    struct weft_observation *observation = command->observation;
    if (!observation)
        return;
    for (size_t i = 0; i < observation->cause_count; i++)
        weft_drop(observation->causes[i]);
    weft_drop(observation->program);
    free(observation->causes);
    free(observation->watch.allowances);
    free(observation->watch.costs);
    free(observation->watch.has_line);
    free(observation);
}

struct weft_message weft_wave_hint(const struct weft_hardware *hardware, uint64_t cycle) {
    struct weft_message hint = {""};
    if (hardware->shape->simulated && !weft_setting_text(WEFT_SETTING_WAVE))
        hint = weft_compose("; for the waves, run again with WEFT_WAVE=run.fst WEFT_WAVE_CYCLES=%" PRIu64
                            "-%" PRIu64,
                            cycle - MIN(cycle, HINT_CYCLES_BEFORE), cycle + HINT_CYCLES_AFTER);
    return hint;
}

/* A thread for each run obtains its model, and waits for a `weft exec` whose journal is its own. */
#include "cli/explore/trials.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "cli/support/command.h"
#include "cli/support/progress.h"
#include "sim/shape_model.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEPT_LINES = 8,
    KEPT_BYTES = 2000,
    TICK_MICROSECONDS = 20000,
};
/* A cached model arrives sooner than this. */
#define BUILDING_SECONDS 1.0

struct shared {
    const char *const *command;
    struct weft_writer input;
};

struct runner {
    const struct shared *shared;
    struct trial *trial;
    pthread_t thread;
    double started;
    _Atomic enum stage {
        QUEUED,
        OBTAINING,
        RUNNING,
        ENDED
    } stage;
    bool is_told_building, is_joined;
};

void trials_add(trial_list *trials, const struct command *command, const char *shape) {
    *APPEND(*trials) = (struct trial){shape, .shape = command_parse_shape(command, shape)};
}

void trials_add_named(trial_list *trials, const struct command *command) {
    for (const struct weft_named_shape *named = weft_named_shapes; named->name; named++)
        trials_add(trials, command, named->name);
}

void trials_free(trial_list *trials) {
    WEFT_EACH (trial, *trials) {
        free(trial->output.data);
        stats_free(&trial->stats);
    }
    free(trials->items);
}

static void keep_last_lines(const struct weft_process *process, enum weft_stream stream,
                            struct weft_writer *kept) {
    struct weft_writer text = {0};
    if (weft_process_read(process, stream, &text) && text.bytes) {
        size_t end = text.bytes - (text.data[text.bytes - 1] == '\n'), start = end;
        for (int lines = 0; start && end - start < KEPT_BYTES; start--)
            if (text.data[start - 1] == '\n' && ++lines == KEPT_LINES)
                break;
        weft_print(kept, "%.*s\n", (int)(end - start), text.data + start);
    }
    free(text.data);
}

static void judge(struct trial *trial, struct weft_process *process, int journal) {
    struct weft_process_end end = weft_process_wait(process);
    if (end.how == WEFT_PROCESS_FLOODED)
        weft_fail(&trial->failure, "the program printed more than %d MB", WEFT_MOST_FILE_MB);
    else if (end.how == WEFT_PROCESS_SIGNALLED)
        weft_fail(&trial->failure, "the program was ended by a signal: %s", strsignal(end.code));
    else if (end.code)
        weft_fail(&trial->failure, "the run ended with status %d", end.code);
    else if (!stats_read(journal, &trial->stats))
        weft_fail(&trial->failure, "its figures cannot be read");
    else if (!trial->stats.kernels.count)
        weft_fail(&trial->failure, "the program ran no kernel");
    if (*trial->failure.text) {
        keep_last_lines(process, WEFT_STREAM_OUTPUT, &trial->output);
        keep_last_lines(process, WEFT_STREAM_ERRORS, &trial->output);
    }
}

static struct weft_message assignment(enum weft_setting setting, const char *value) {
    return weft_compose("%s=%s", weft_settings[setting].variable, value);
}

/* The program has a group of its own, which ends with the run, or with this process. */
static void run_program(const struct runner *runner, const char *model) {
    struct trial *trial = runner->trial;
    struct weft_scratch scratch;
    if (!weft_scratch_open(&scratch, "weft-explore", "", &trial->failure))
        return;
    int journal = memfd_create("weft-journal", MFD_CLOEXEC);
    const struct weft_message own[] = {
        assignment(WEFT_SETTING_SHAPE, trial->name), assignment(WEFT_SETTING_SHAPE_MODEL, model),
        assignment(WEFT_SETTING_JOURNAL, weft_compose("/proc/%d/fd/%d", getpid(), journal).text)};
    WEFT_VECTOR(const char *) environment = {0};
    for (size_t i = 0; i < WEFT_COUNT(own); i++)
        *APPEND(environment) = own[i].text;
    for (char **variable = environ; *variable; variable++)
        *APPEND(environment) = *variable;
    *APPEND(environment) = NULL;

    const struct shared *shared = runner->shared;
    const struct weft_process_options options = {shared->command, environment.items,
                                                 .input = shared->input.data,
                                                 .input_bytes = shared->input.bytes, .scratch = &scratch};
    struct weft_process process;
    if (weft_process_start(&process, &options))
        judge(trial, &process, journal);
    else
        weft_fail(&trial->failure, "cannot run %s: %s", *shared->command, strerror(errno));
    weft_process_close(&process);
    weft_scratch_close(&scratch);
    free(environment.items);
    close(journal);
}

static void *run_trial(void *argument) {
    struct runner *runner = argument;
    struct trial *trial = runner->trial;
    struct weft_model_file model;
    if (weft_shape_hand_on(trial->name, weft_watcher_is_wanted(), false, &model, &trial->failure)) {
        runner->stage = RUNNING;
        run_program(runner, model.path);
    }
    if (model.descriptor >= 0)
        close(model.descriptor);
    runner->stage = ENDED;
    return NULL;
}

static void start(struct runner *runner) {
    runner->stage = OBTAINING;
    runner->started = weft_host_seconds();
    int error = pthread_create(&runner->thread, NULL, run_trial, runner);
    if (error)
        exit(command_fail("cannot start a thread: %s", strerror(error)));
}

/* Returns how many have ended. */
static size_t follow(struct runner *runners, size_t count) {
    size_t ended = 0;
    struct weft_message doing = {""};
    for (struct runner *runner = runners; runner < runners + count; runner++) {
        enum stage stage = runner->stage;
        const char *name = runner->trial->name;
        bool is_building = stage == OBTAINING && weft_host_seconds() > runner->started + BUILDING_SECONDS;
        if (is_building && !runner->is_told_building)
            progress_log("building the model of the shape %s", name);
        runner->is_told_building |= is_building;
        if (stage == OBTAINING || stage == RUNNING)
            doing = weft_compose("%s; %s %s", doing.text, is_building ? "building" : "running", name);
        if (stage == ENDED && !runner->is_joined)
            runner->is_joined = !pthread_join(runner->thread, NULL);
        ended += stage == ENDED;
    }
    progress_show("%zu of %zu shapes done%s", ended, count, doing.text);
    return ended;
}

/* A pipe or a terminal might never end, so only a file's contents go to each run. */
static void read_input(struct weft_writer *input) {
    struct stat status;
    if (!fstat(STDIN_FILENO, &status) && S_ISREG(status.st_mode) &&
        !weft_read_descriptor(STDIN_FILENO, WEFT_MOST_FILE_MB, input))
        exit(command_fail("cannot read the standard input: %s", strerror(errno)));
}

void trials_run(trial_list *trials, const char *const *exec_words, size_t at_once) {
    /* Each run has its own of these, and a parent that ignores the signal would cost their statuses. */
    unsetenv(weft_settings[WEFT_SETTING_SHAPE].variable);
    unsetenv(weft_settings[WEFT_SETTING_SHAPE_MODEL].variable);
    unsetenv(weft_settings[WEFT_SETTING_JOURNAL].variable);
    signal(SIGCHLD, SIG_DFL);

    char *weft = need_memory(weft_own_path("bin/weft"));
    WEFT_VECTOR(const char *) command = {0};
    *APPEND(command) = weft;
    *APPEND(command) = "exec";
    do
        *APPEND(command) = *exec_words;
    while (*exec_words++);
    struct shared shared = {.command = command.items};
    read_input(&shared.input);

    struct runner *runners = need_memory(calloc(trials->count, sizeof *runners));
    for (size_t i = 0; i < trials->count; i++)
        runners[i] = (struct runner){&shared, .trial = &trials->items[i]};
    for (size_t started = 0, ended = 0; ended < trials->count; ended = follow(runners, trials->count)) {
        while (started < MIN(trials->count, ended + at_once))
            start(&runners[started++]);
        usleep(TICK_MICROSECONDS);
    }
    progress_end();
    free(runners);
    free(shared.input.data);
    free(command.items);
    free(weft);
}

/* A tool runs in the group of the link's temporary folder, and has WEFT_COMPILE_SECONDS to end. */
#include "linker/tools/tools.h"

#include "base/cache.h"
#include "base/settings.h"
#include "linker/support/names.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    MOST_ERROR_LINES = 60
};

struct link_process {
    struct weft_process child;
    const char *program;
};

static void close_process(void *process) {
    weft_process_close(process);
}

/* The tools' messages are read, so they must be in English; and their temporary files go with the link's. */
static const char *const *tool_environment(struct linker *linker) {
    link_strings variables = {0};
    for (char **next = environ; next && *next; next++)
        if (!link_starts_with(*next, "LC_ALL=") && !link_starts_with(*next, "TMPDIR="))
            *LINK_APPEND(linker, variables) = *next;
    link_add_strings(linker, &variables, "LC_ALL=C", link_format(linker, "TMPDIR=%s", linker->scratch.path),
                     NULL);
    *LINK_APPEND(linker, variables) = NULL;
    return variables.items;
}

struct link_process *link_start(struct linker *linker, link_strings command, const char *folder) {
    struct link_process *process = link_allocate(linker, sizeof *process);
    process->program = command.items[0];
    *LINK_APPEND(linker, command) = NULL;
    struct weft_process_options options = {.arguments = command.items,
                                           .environment = tool_environment(linker),
                                           .folder = folder,
                                           .seconds = weft_setting_number(WEFT_SETTING_COMPILE_SECONDS),
                                           .scratch = &linker->scratch};
    int error = weft_process_start(&process->child, &options) ? 0 : errno;
    link_defer(linker, &process->child, close_process);
    if (error)
        link_fail(linker, "cannot run %s: %s%s", process->program, strerror(error),
                  error == ENOENT
                      ? "; install Verilator and a C++ compiler, from which Weft builds its models"
                      : "");
    return process;
}

static char *read_stream(struct linker *linker, const struct link_process *process, enum weft_stream stream) {
    struct weft_writer *text = link_buffer(linker);
    if (!weft_process_read(&process->child, stream, text))
        link_fail(linker, "cannot read what %s printed: %s", process->program, strerror(errno));
    return link_erase(link_text(linker, text), link_path(linker, ""));
}

/* Returns 0 if no signal ended it. Verilator runs under a script, which reports one in a message. */
static int fatal_signal(struct weft_process_end end, const char *messages) {
    const char *mark = "%Error: Verilator threw signal ", *found = strstr(messages, mark);
    if (end.how == WEFT_PROCESS_SIGNALLED)
        return end.code;
    return end.code && found ? WTERMSIG((int)strtol(found + strlen(mark), NULL, 10)) : 0;
}

bool link_wait(struct linker *linker, struct link_process *process, const char **output) {
    struct weft_process_end end = weft_process_wait(&process->child);
    if (end.how == WEFT_PROCESS_TIMED_OUT)
        link_fail(linker, "%s did not end within %" PRIu64 " s; set WEFT_COMPILE_SECONDS to allow more",
                  process->program, weft_setting_number(WEFT_SETTING_COMPILE_SECONDS));
    if (end.how == WEFT_PROCESS_FLOODED)
        link_fail(linker, "%s printed more than the limit of %d MB; does a macro expand without end?",
                  process->program, WEFT_MOST_FILE_MB);
    *output = read_stream(linker, process, WEFT_STREAM_ERRORS);
    int number = fatal_signal(end, *output);
    if (number)
        link_fail(linker, "%s was ended by signal %d (%s)", process->program, number, strsignal(number));
    /* Verilator does not notice when a write fails. */
    struct statvfs disk;
    if (!statvfs(linker->scratch.path, &disk) && !disk.f_bavail)
        link_fail(linker, "the disk of the temporary folder %s is full; set TMPDIR", linker->scratch.path);
    return !end.code;
}

void link_require_success(struct linker *linker, struct link_process *process, const char *summary) {
    const char *output = NULL;
    if (!link_wait(linker, process, &output))
        link_fail_after_tool(linker, output, summary);
}

char *link_standard_output(struct linker *linker, const struct link_process *process) {
    return read_stream(linker, process, WEFT_STREAM_OUTPUT);
}

link_strings link_verilator(struct linker *linker) {
    link_strings command = {0};
    link_add_strings(linker, &command, WEFT_VERILATOR, "--no-timing", "--assert", "--timescale-override",
                     "1ns/1ns", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK",
                     "-Wno-PROCASSWIRE", "--Mdir", link_path(linker, "model"), "--unroll-count", "1024",
                     "--quiet-exit", NULL);
    return command;
}

bool link_verilate(struct linker *linker, link_strings command, const char **output) {
    static const struct {
        const char *symptom, *options[4];
    } remedies[] = {
        /* An optimizer of Verilator 5.006 fails on a sum with $countones, among others. */
        {"V3Dfg", {"-fno-dfg"}},
        /* It must unroll a loop that assigns to an array with <=, such as one that clears a memory. */
        {"BLKLOOPINIT", {"--unroll-count", "65536", "--unroll-stmts", "10000000"}},
    };
    bool succeeded = link_wait(linker, link_start(linker, command, linker->scratch.path), output);
    for (size_t i = 0; i < WEFT_COUNT(remedies) && !succeeded; i++) {
        const char *const *options = remedies[i].options;
        if (strstr(*output, remedies[i].symptom)) {
            link_add_strings(linker, &command, options[0], options[1], options[2], options[3], NULL);
            succeeded = link_wait(linker, link_start(linker, command, linker->scratch.path), output);
        }
    }
    return succeeded;
}

bool link_names_own_file(const char *line) {
    static const char *const own[] = {LINK_SOURCE_LIST ":", LINK_KERNELS_FILE ":", LINK_STAGED "/", "model/"};
    size_t indent = strspn(line, " ");
    for (size_t i = 0; indent && i < WEFT_COUNT(own); i++)
        if (link_starts_with(line + indent, own[i]))
            return true;
    return false;
}

void link_fail_after_tool(struct linker *linker, const char *output, const char *summary) {
    bool in_error = !strstr(output, "%Error");
    unsigned lines = 0;
    for (struct link_name line; lines < MOST_ERROR_LINES && link_next_line(&output, &line);) {
        if (*line.start == '%')
            in_error = link_starts_with(line.start, "%Error");
        if (in_error && !link_names_own_file(line.start)) {
            weft_print(linker->log, "%.*s\n", LINK_SHOW(line));
            lines++;
        }
    }
    link_fail(linker, "%s", summary);
}

const char *link_join_waivers(struct linker *linker, link_strings paths) {
    struct weft_writer *text = link_buffer(linker);
    weft_print(text, "`verilator_config\n");
    WEFT_EACH(path, paths)
        weft_print(text, "`line 1 \"%s\" 0\n%s\n", link_name_for_tools(linker, *path),
                   link_decode(linker, link_read(linker, *path), *path));
    return link_text(linker, text);
}

struct weft_writer *link_cache_key(struct linker *linker, const char *purpose) {
    struct weft_writer *key = link_read(linker, link_kit_path(linker, "digest"));
    weft_put_string(key, purpose);
    return key;
}

static struct weft_digest digest_of(struct linker *linker, struct weft_writer *key) {
    const char *bytes = link_text(linker, key);
    return weft_digest_of(bytes, key->bytes);
}

struct weft_writer *link_cache_load(struct linker *linker, struct weft_writer *key) {
    struct weft_writer *entry = link_buffer(linker);
    return weft_cache_load(digest_of(linker, key), entry) ? entry : NULL;
}

bool link_cache_store(struct linker *linker, struct weft_writer *key, const struct weft_writer *entry) {
    return weft_cache_store(digest_of(linker, key), entry->data, entry->bytes);
}

static void unlock(void *descriptor) {
    close(*(int *)descriptor);
}

bool link_cache_claim(struct linker *linker, struct weft_writer *key) {
    int *descriptor = link_allocate(linker, sizeof *descriptor);
    *descriptor = weft_cache_lock(digest_of(linker, key));
    if (*descriptor < 0)
        return errno != EAGAIN;
    return link_defer(linker, descriptor, unlock);
}

static void release_paths(void *paths) {
    globfree(paths);
}

link_strings link_verilated_sources(struct linker *linker) {
    glob_t *paths = link_defer(linker, link_allocate(linker, sizeof *paths), release_paths);
    if (glob(link_path(linker, "model/*.cpp"), 0, NULL, paths))
        link_fail(linker, "Verilator wrote no model");
    return (link_strings){(const char **)paths->gl_pathv, paths->gl_pathc, paths->gl_pathc};
}

bool link_runs_once(const char *path) {
    return strstr(basename(path), "__Slow") || strstr(basename(path), "__Syms");
}

link_strings link_compiler(struct linker *linker) {
    link_strings command = {0};
    link_add_strings(linker, &command, WEFT_CXX, "-std=gnu++17", "-w", "-fPIC", "-fvisibility=hidden",
                     "-pipe", "-I", WEFT_VERILATOR_ROOT "/include", "-I",
                     WEFT_VERILATOR_ROOT "/include/vltstd", "-I", "model",
                     "-fmacro-prefix-map=" WEFT_VERILATOR_ROOT "=verilator", NULL);
    return command;
}

link_strings link_model_compiler(struct linker *linker) {
    link_strings command = {0};
    link_add_strings(linker, &command, WEFT_CXX, "-O2", "-fPIC", "-pipe", "-isystem",
                     WEFT_VERILATOR_ROOT "/include", "-isystem", WEFT_VERILATOR_ROOT "/include/vltstd", NULL);
    return command;
}

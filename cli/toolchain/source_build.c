/* Parses a compiler's command line, and runs the compiler. */
#include "cli/toolchain/source_build.h"

#include "cli/support/files.h"
#include "cli/support/progress.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_SOURCE_MB = 64
};

/* Leaves the value that the word itself holds, as in -oFILE or --kernel=NAME; else NULL. */
static const struct command_option *find_option(const struct command *command, char *word, char **value) {
    for (const struct command_option *option = command->options; option->key; option++) {
        size_t length = strcspn(word, "=");
        if (word[1] == option->letter && (option->value || !word[2])) {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
        if (word[1] == '-' && option->name && length == 2 + strlen(option->name) &&
            !strncmp(word + 2, option->name, length - 2)) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
    }
    return NULL;
}

/* `words` ends with NULL. Returns how many of them the option takes. */
static int take_option(const struct command *command, struct source_build *build, char **words) {
    char *word = words[0], *value = NULL;
    if (is_help_option(word)) {
        command_print_help(command);
        exit(EXIT_SUCCESS);
    }
    const struct command_option *option = find_option(command, word, &value);
    bool is_separate = option && option->value && !value;
    value = is_separate ? words[1] : value;
    if (option && option->value && !(value && *value))
        command_misused(command, "%s needs a value", word);
    if (option && option->key == SOURCE_OUTPUT) {
        build->output = value;
    } else if (option && option->key == SOURCE_KERNEL) {
        build->kernel = value;
    } else if (option && option->key == SOURCE_OBJECT) {
        build->step = WEFT_STEP_COMPILE;
    } else {
        build->options[build->option_count++] = word;
        if (is_separate)
            build->options[build->option_count++] = value;
    }
    return 1 + is_separate;
}

/* getopt will not do: the compiler judges the build options. They are gathered at the start of argv. */
struct source_build source_build_parse(const struct command *command, int argc, char **argv) {
    struct source_build build = {.step = WEFT_STEP_BUILD, .options = argv};
    bool takes_options = true;
    for (int i = 1; i < argc;) {
        if (takes_options && strcmp(argv[i], "--") == 0) {
            takes_options = false;
            i++;
        } else if (takes_options && argv[i][0] == '-' && argv[i][1]) {
            i += take_option(command, &build, argv + i);
        } else {
            *APPEND(build.sources) = argv[i++];
        }
    }
    if (!build.sources.count || !build.output)
        command_misused(command, "%s needs %s", command->name,
                        build.sources.count ? "-o and where to write" : "a source");
    if (build.sources.count > 1 && build.step == WEFT_STEP_COMPILE)
        command_misused(command, "-c takes one source, not %s and %s", build.sources.items[0],
                        build.sources.items[1]);
    return build;
}

static void put_quoted(struct weft_writer *out, const char *word, size_t length) {
    weft_print(out, "\"");
    for (size_t i = 0; i < length; i++)
        weft_print(out, word[i] == '"' || word[i] == '\\' ? "\\%c" : "%c", word[i]);
    weft_print(out, "\" ");
}

/* As one string for clBuildProgram, which the caller frees. Headers are looked for beside the source first. A
   link, which has no source, takes only Weft's own options. */
static char *join_options(const struct source_build *build, const char *source) {
    struct weft_writer options = {0};
    const char *slash = source ? strrchr(source, '/') : NULL;
    weft_print(&options, "%s%s", build->is_cxx ? "-weft-cxx " : "", slash ? "-I " : "");
    if (slash)
        put_quoted(&options, source, slash - source + 1);
    for (size_t i = 0; i < build->option_count; i++)
        if (source || !strncmp(build->options[i], "-weft-", strlen("-weft-")))
            put_quoted(&options, build->options[i], strlen(build->options[i]));
    if (build->kernel) {
        weft_print(&options, "-weft-kernel=");
        put_quoted(&options, build->kernel, strlen(build->kernel));
    }
    return need_text(&options);
}

static bool run_step(const struct source_build *build, enum weft_build_step step,
                     const struct weft_build_file *inputs, size_t count, struct weft_writer *binary) {
    static const char *const failures[] = {
        [WEFT_BUILD_FAILED] = "the build failed",
        [WEFT_BUILD_BAD_OPTIONS] = "the build options are not valid",
        [WEFT_BUILD_NO_COMPILER] = "the compiler is not available",
        [WEFT_BUILD_NO_MEMORY] = "out of memory",
    };
    assert(inputs && count);
    char *options = join_options(build, step == WEFT_STEP_LINK ? NULL : inputs->name);
    const struct weft_build_request request = {.step = step,
                                               .options = options,
                                               .inputs = inputs,
                                               .input_count = count,
                                               .features = WEFT_ALL_FEATURES};
    struct weft_build_result result = {0};
    enum weft_build_status status = weft_build(&request, &result);
    progress_end();
    if (result.log && *result.log)
        fprintf(stderr, "%s%s", result.log, result.log[strlen(result.log) - 1] == '\n' ? "" : "\n");
    if (status != WEFT_BUILD_OK)
        command_fail("%s: %s", inputs->name, failures[status]);
    *binary = (struct weft_writer){.data = result.binary, .bytes = result.binary_bytes};
    free(result.log);
    free(options);
    return status == WEFT_BUILD_OK;
}

static bool compile(const struct source_build *build, const char *path, enum weft_build_step step,
                    const char *activity, struct weft_writer *result) {
    struct weft_writer source = {0};
    bool built = file_read(path, MOST_SOURCE_MB, &source);
    if (built) {
        progress_show("%s", activity);
        built = run_step(build, step, &(struct weft_build_file){path, (char *)source.data, source.bytes}, 1,
                         result);
    }
    free(source.data);
    return built;
}

/* A kernel's pragmas reach across its sources, so the compiler gets them all at once. */
static bool compile_together(const struct source_build *build, const char *activity,
                             struct weft_writer *result) {
    WEFT_VECTOR(struct weft_build_file) files = {0};
    bool built = true;
    for (size_t i = 0; built && i < build->sources.count; i++) {
        struct weft_writer text = {0};
        built = file_read(build->sources.items[i], MOST_SOURCE_MB, &text);
        *APPEND(files) = (struct weft_build_file){build->sources.items[i], text.data, text.bytes};
    }
    if (built) {
        progress_show("%s", activity);
        built = run_step(build, WEFT_STEP_BUILD, files.items, files.count, result);
    }
    WEFT_EACH (file, files)
        free((void *)file->data);
    free(files.items);
    return built;
}

bool source_build_run(const struct source_build *build, const char *activity, struct weft_writer *result) {
    if (build->is_cxx)
        return compile_together(build, activity, result);
    if (build->sources.count == 1)
        return compile(build, build->sources.items[0], build->step, activity, result);
    WEFT_VECTOR(struct weft_build_file) objects = {0};
    bool built = true;
    for (size_t i = 0; built && i < build->sources.count; i++) {
        struct weft_writer object = {0};
        built = compile(build, build->sources.items[i], WEFT_STEP_COMPILE, activity, &object);
        *APPEND(objects) = (struct weft_build_file){build->sources.items[i], object.data, object.bytes};
    }
    if (built) {
        progress_show("%s", activity);
        built = run_step(build, WEFT_STEP_LINK, objects.items, objects.count, result);
    }
    WEFT_EACH (object, objects)
        free((void *)object->data);
    free(objects.items);
    return built;
}

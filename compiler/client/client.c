/* Answers a build from the cache, or else by running weft-compiler. */
#include "compiler/client/client.h"

#include "base/cache.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/settings.h"
#include "compiler/client/message.h"
#include "formats/binary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool weft_compiler_available(void) {
    char *program = weft_own_path(WEFT_COMPILER_PATH);
    bool available = program && !access(program, X_OK);
    free(program);
    return available;
}

/* Follows the request, so that the cache key changes with the toolchain. */
static void put_identity(struct weft_writer *out, const char *own_file) {
    char *path = weft_own_path(own_file);
    struct stat status;
    out->failed |= !path;
    if (path && !stat(path, &status)) {
        const int64_t identity[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        weft_put_raw(out, identity, sizeof identity);
    }
    free(path);
}

static enum weft_build_status deliver(const struct weft_reply *reply, struct weft_build_result *result) {
    result->log = *reply->log ? strdup(reply->log) : NULL;
    if (*reply->log && !result->log)
        return WEFT_BUILD_NO_MEMORY;
    if (reply->status != WEFT_BUILD_OK)
        return reply->status;
    result->binary = malloc(reply->binary_bytes);
    if (!result->binary)
        return WEFT_BUILD_NO_MEMORY;
    memcpy(result->binary, reply->binary, reply->binary_bytes);
    result->binary_bytes = reply->binary_bytes;
    return WEFT_BUILD_OK;
}

static void remember(struct weft_digest key, const struct weft_reply *reply) {
    struct weft_writer entry = {0};
    weft_put_reply(&entry, reply);
    if (!entry.failed)
        weft_cache_store(key, entry.data, entry.bytes);
    free(entry.data);
}

/* If the compiler did not end well, a last line of `log` says so. */
static void collect(struct weft_process *process, int seconds, struct weft_writer *reply,
                    struct weft_writer *log) {
    struct weft_process_end end = weft_process_wait(process);
    if (end.how == WEFT_PROCESS_FLOODED) {
        weft_print(log, "error: the compiler was stopped after %d MB of output\n", WEFT_MOST_FILE_MB);
        return;
    }
    weft_process_read(process, WEFT_STREAM_REPLY, reply);
    weft_process_read(process, WEFT_STREAM_ERRORS, log);
    if (end.how == WEFT_PROCESS_TIMED_OUT)
        weft_print(log, "error: the compiler was stopped after %d s; WEFT_COMPILE_SECONDS allows more\n",
                   seconds);
    else if (end.how == WEFT_PROCESS_SIGNALLED)
        weft_print(log, "error: the compiler was ended by signal %d (%s)\n", end.code, strsignal(end.code));
    else if (!reply->bytes)
        weft_print(log, "error: the compiler ended with no result\n");
}

static void run_compiler(const char *program, const struct weft_writer *request, struct weft_writer *reply,
                         struct weft_writer *log) {
    struct weft_scratch scratch;
    struct weft_message error;
    if (!weft_scratch_open(&scratch, "weft", "", &error)) {
        weft_print(log, "error: cannot run the compiler: %s\n", error.text);
        return;
    }
    const struct weft_process_options options = {.arguments = (const char *[]){program, scratch.path, NULL},
                                                 .environment =
                                                     (const char *[]){"LC_ALL=C", "PATH=/usr/bin:/bin", NULL},
                                                 .input = request->data,
                                                 .input_bytes = request->bytes,
                                                 .seconds = weft_setting_number(WEFT_SETTING_COMPILE_SECONDS),
                                                 .scratch = &scratch};
    struct weft_process process;
    if (weft_process_start(&process, &options))
        collect(&process, (int)options.seconds, reply, log);
    else
        weft_print(log, "error: cannot start the compiler: %s\n", strerror(errno));
    weft_process_close(&process);
    weft_scratch_close(&scratch);
}

static enum weft_build_status compile(const char *program, const struct weft_writer *request,
                                      struct weft_digest key, struct weft_build_result *result) {
    struct weft_writer answer = {0}, log = {0};
    run_compiler(program, request, &answer, &log);
    struct weft_reply reply;
    if (!weft_get_reply(answer.data, answer.bytes, &reply))
        reply = (struct weft_reply){.status = WEFT_BUILD_FAILED};
    reply.log = log.data ? (const char *)log.data : "";
    enum weft_build_status status =
        answer.failed || log.failed ? WEFT_BUILD_NO_MEMORY : deliver(&reply, result);
    if (status == WEFT_BUILD_OK && reply.cacheable)
        remember(key, &reply);
    free(answer.data);
    free(log.data);
    return status;
}

static enum weft_build_status recall_or_compile(const char *program, const struct weft_writer *request,
                                                struct weft_build_result *result) {
    struct weft_digest key = weft_digest_of(request->data, request->bytes);
    struct weft_writer entry = {0};
    struct weft_reply reply;
    bool cached = weft_cache_load(key, &entry) && weft_get_reply(entry.data, entry.bytes, &reply) &&
                  weft_dependencies_hold(reply.dependencies, reply.dependency_bytes);
    enum weft_build_status status = cached ? deliver(&reply, result) : compile(program, request, key, result);
    free(entry.data);
    return status;
}

static size_t input_bytes(const struct weft_build_request *request) {
    size_t bytes = 0;
    for (size_t i = 0; i < request->input_count; i++)
        bytes += request->inputs[i].bytes;
    for (size_t i = 0; i < request->header_count; i++)
        bytes += request->headers[i].bytes;
    return bytes;
}

static enum weft_build_status refuse(struct weft_build_result *result, enum weft_build_status status,
                                     const char *subject, int limit, const char *unit) {
    if (asprintf(&result->log, "error: %s larger than the limit of %d %s\n", subject, limit, unit) >= 0)
        return status;
    result->log = NULL;
    return WEFT_BUILD_NO_MEMORY;
}

enum weft_build_status weft_build(const struct weft_build_request *request,
                                  struct weft_build_result *result) {
    *result = (struct weft_build_result){0};
    if (request->options && strlen(request->options) > (size_t)WEFT_MOST_OPTION_KB << 10)
        return refuse(result, WEFT_BUILD_BAD_OPTIONS, "the build options are", WEFT_MOST_OPTION_KB, "KB");
    if (input_bytes(request) > (size_t)WEFT_MOST_SOURCE_MB << 20)
        return refuse(result, WEFT_BUILD_FAILED, "the program is", WEFT_MOST_SOURCE_MB, "MB");
    struct weft_writer message = {0};
    weft_put_request(&message, request);
    put_identity(&message, WEFT_COMPILER_PATH);
    put_identity(&message, WEFT_BUILTINS_PATH);
    put_identity(&message, WEFT_KIT_PATH "/digest");
    char *program = weft_own_path(WEFT_COMPILER_PATH);

    enum weft_build_status status = WEFT_BUILD_NO_MEMORY;
    if (program && access(program, X_OK)) {
        result->log = strdup("error: " WEFT_COMPILER_PATH " is not installed, so only binaries can run\n");
        status = WEFT_BUILD_NO_COMPILER;
    } else if (program && !message.failed) {
        status = recall_or_compile(program, &message, result);
    }
    free(program);
    free(message.data);
    return status;
}

/* Puts both builds in place of the second, which the result holds, or neither if they need the same. */
static enum weft_build_status join_builds(const struct weft_binary *first, struct weft_build_result *result) {
    const char *problem = NULL;
    struct weft_binary *second = weft_binary_parse(result->binary, result->binary_bytes, &problem);
    free(result->binary);
    result->binary = NULL;
    if (!second)
        return problem ? WEFT_BUILD_FAILED : WEFT_BUILD_NO_MEMORY;
    bool differ = first->features != second->features;
    struct weft_binary both = first->features ? *first : *second;
    both.software_build = first->features ? second : first;
    if (differ)
        result->binary = weft_binary_serialize(&both, &result->binary_bytes);
    weft_binary_free(second);
    return differ && !result->binary ? WEFT_BUILD_NO_MEMORY : WEFT_BUILD_OK;
}

enum weft_build_status weft_build_for_all_shapes(const struct weft_build_file *built, uint32_t features,
                                                 struct weft_build_result *result) {
    *result = (struct weft_build_result){0};
    const char *problem = NULL;
    struct weft_binary *first = weft_binary_parse(built->data, built->bytes, &problem);
    if (!first) /* a device image is the same on every shape */
        return problem ? WEFT_BUILD_OK : WEFT_BUILD_NO_MEMORY;
    enum weft_build_status status = WEFT_BUILD_OK;
    if (first->bitcode_bytes && (first->features || WEFT_ALL_FEATURES & ~features)) {
        const struct weft_build_request request = {WEFT_STEP_LINK, .inputs = built, .input_count = 1,
                                                   .features = first->features ? 0 : WEFT_ALL_FEATURES};
        status = weft_build(&request, result);
    }
    if (result->binary)
        status = join_builds(first, result);
    weft_binary_free(first);
    return status;
}

/* Answers a build from the cache, or else from the helper program. */
#include "compiler/client/client.h"

#include "base/cache.h"
#include "base/paths.h"
#include "compiler/client/message.h"
#include "compiler/client/spawn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool weft_compiler_available(void) {
    char *helper = weft_own_path(WEFT_HELPER_PATH);
    bool available = helper && !access(helper, X_OK);
    free(helper);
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

static enum weft_build_status compile(const char *helper, const struct weft_writer *request,
                                      struct weft_digest key, struct weft_build_result *result) {
    struct weft_writer answer = {0}, log = {0};
    weft_run_helper(helper, request, &answer, &log);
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

static enum weft_build_status recall_or_compile(const char *helper, const struct weft_writer *request,
                                                struct weft_build_result *result) {
    struct weft_digest key = weft_digest_of(request->data, request->bytes);
    struct weft_writer entry = {0};
    struct weft_reply reply;
    bool cached = weft_cache_load(key, &entry) && weft_get_reply(entry.data, entry.bytes, &reply) &&
                  weft_dependencies_hold(reply.dependencies, reply.dependency_bytes);
    enum weft_build_status status = cached ? deliver(&reply, result) : compile(helper, request, key, result);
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
    put_identity(&message, WEFT_HELPER_PATH);
    put_identity(&message, WEFT_BUILTINS_PATH);
    put_identity(&message, WEFT_KIT_PATH "/digest");
    char *helper = weft_own_path(WEFT_HELPER_PATH);

    enum weft_build_status status = WEFT_BUILD_NO_MEMORY;
    if (helper && access(helper, X_OK)) {
        result->log = strdup("error: " WEFT_HELPER_PATH " is not installed, so only binaries can run\n");
        status = WEFT_BUILD_NO_COMPILER;
    } else if (helper && !message.failed) {
        status = recall_or_compile(helper, &message, result);
    }
    free(helper);
    free(message.data);
    return status;
}

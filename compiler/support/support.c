/* The compiler's one exit, and calls that take it when memory or a file fails. */
#include "compiler/support/support.h"

#include "base/files.h"
#include "base/folders.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void finish(const struct weft_reply *reply) {
    struct weft_writer message = {0};
    weft_put_reply(&message, reply);
    _exit(message.failed || !weft_write_all(WEFT_STREAM_REPLY, message.data, message.bytes));
}

static void log_line(const char *severity, const char *format, va_list arguments) {
    fprintf(stderr, "%s: ", severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail_with(enum weft_build_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line("error", format, arguments);
    va_end(arguments);
    finish(&(struct weft_reply){.status = status});
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line("note", format, arguments);
    va_end(arguments);
}

void *need_memory(void *memory) {
    if (!memory)
        fail_with(WEFT_BUILD_NO_MEMORY, "the compiler ran out of memory");
    return memory;
}

void *allocate(size_t count, size_t size) {
    return need_memory(calloc(count ? count : 1, size));
}

char *format_arguments(const char *format, va_list arguments) {
    char *text = NULL;
    return need_memory(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    return text;
}

void append_text(struct weft_writer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weft_vprint(text, format, arguments);
    va_end(arguments);
    need_memory(text->failed ? NULL : text->data);
}

bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

bool is_plain_name(const char *text) {
    return *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

char *replace_all(const char *text, const char *old, const char *replacement) {
    struct weft_writer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        append_text(&result, "%.*s%s", (int)(found - text), text, replacement);
    append_text(&result, "%s", text);
    return (char *)result.data;
}

uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

struct weft_writer read_file(const char *path) {
    struct weft_writer contents = {0};
    struct weft_message error;
    if (!weft_read_file(path, WEFT_MOST_FILE_MB, &contents, &error))
        fail("%s", error.text);
    return contents;
}

void write_file(const char *path, const void *data, size_t bytes) {
    weft_make_parents(format_text("%s", path));
    struct weft_message error;
    if (!weft_write_file(path, data, bytes, &error))
        fail("%s", error.text);
}

bool run_tool(const struct weft_process_options *options, struct weft_writer *output) {
    const char *tool = options->arguments[0];
    struct weft_process process;
    if (!weft_process_start(&process, options))
        fail_with(WEFT_BUILD_NO_COMPILER, "cannot start %s: %s", tool, strerror(errno));
    struct weft_process_end end = weft_process_wait(&process);
    if (end.how == WEFT_PROCESS_SIGNALLED)
        fail("%s was ended by signal %d", tool, end.code);
    bool succeeded = end.how == WEFT_PROCESS_EXITED && !end.code;
    append_text(output, "%s", "");
    weft_process_read(&process, succeeded ? WEFT_STREAM_OUTPUT : WEFT_STREAM_ERRORS, output);
    weft_process_close(&process);
    return succeeded;
}

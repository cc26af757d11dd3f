/* Errors, memory, files and small containers. */
#include "compiler/support/support.h"

#include "base/files.h"
#include "base/folders.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void finish(const struct weft_reply *reply) {
    struct weft_writer message = {0};
    weft_put_reply(&message, reply);
    _exit(message.failed || !weft_write_all(WEFT_REPLY_DESCRIPTOR, message.data, message.bytes));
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
    if (!weft_put_file(&contents, path))
        fail("cannot read %s: %s", path, strerror(errno));
    return contents;
}

void write_file(const char *path, const void *data, size_t bytes) {
    weft_make_parents(format_text("%s", path));
    if (!weft_replace_file(path, data, bytes))
        fail("cannot write %s: %s", path, strerror(errno));
}

bool child_succeeded(int child, const char *name) {
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        fail("cannot run %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status))
        fail("%s was ended by signal %d", name, WTERMSIG(status));
    return !WEXITSTATUS(status);
}

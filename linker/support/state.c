/* What a link allocates is released when it ends, last first. A failure jumps to that end. */
#include "linker/support/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct link_cleanup {
    struct link_cleanup *next;
    void *object;
    void (*release)(void *object);
};

bool link_run(struct linker *linker, void (*work)(struct linker *linker, void *context), void *context) {
    volatile bool succeeded = false;
    if (!setjmp(linker->escape)) {
        work(linker, context);
        succeeded = true;
    }
    while (linker->cleanups) {
        struct link_cleanup cleanup = *linker->cleanups;
        free(linker->cleanups);
        linker->cleanups = cleanup.next;
        cleanup.release(cleanup.object);
    }
    return succeeded;
}

static void log_line(struct linker *linker, const char *severity, const char *format, va_list arguments) {
    weft_print(linker->log, "%s: ", severity);
    weft_vprint(linker->log, format, arguments);
    weft_print(linker->log, "\n");
}

void link_fail(struct linker *linker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line(linker, "error", format, arguments);
    va_end(arguments);
    longjmp(linker->escape, 1);
}

static void log_once(struct linker *linker, const char *severity, const char *format, va_list arguments) {
    struct weft_writer *log = linker->log;
    size_t before = log->bytes;
    log_line(linker, severity, format, arguments);
    if (!log->failed && memmem(log->data, before, log->data + before, log->bytes - before))
        log->data[log->bytes = before] = '\0';
}

void link_warn(struct linker *linker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_once(linker, "warning", format, arguments);
    va_end(arguments);
}

void link_note(struct linker *linker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_once(linker, "note", format, arguments);
    va_end(arguments);
}

char *link_format(struct linker *linker, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return link_defer(linker, length < 0 ? NULL : text, free);
}

void *link_defer(struct linker *linker, void *object, void (*release)(void *object)) {
    struct link_cleanup *cleanup = object ? malloc(sizeof *cleanup) : NULL;
    if (!cleanup) {
        if (object)
            release(object);
        link_fail(linker, "out of memory");
    }
    *cleanup = (struct link_cleanup){linker->cleanups, object, release};
    linker->cleanups = cleanup;
    return object;
}

void *link_allocate(struct linker *linker, size_t bytes) {
    return link_defer(linker, calloc(1, bytes + 1), free);
}

void *link_reallocate(void *linker, void *old, size_t old_bytes, size_t bytes) {
    void *larger = link_allocate(linker, bytes);
    return old_bytes ? memcpy(larger, old, old_bytes) : larger;
}

static void release_buffer(void *buffer) {
    free(((struct weft_writer *)buffer)->data);
    free(buffer);
}

struct weft_writer *link_buffer(struct linker *linker) {
    return link_defer(linker, calloc(1, sizeof(struct weft_writer)), release_buffer);
}

char *link_text(struct linker *linker, struct weft_writer *buffer) {
    weft_put_raw(buffer, "", 0);
    if (buffer->failed)
        link_fail(linker, "out of memory");
    return (char *)buffer->data;
}

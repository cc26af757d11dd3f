/* What a job allocates is released when it ends, last first. A failure jumps to that end. */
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

bool link_run_job(struct link_job *job, void (*work)(struct link_job *job, void *context), void *context) {
    volatile bool succeeded = false;
    if (!setjmp(job->escape)) {
        work(job, context);
        succeeded = true;
    }
    while (job->cleanups) {
        struct link_cleanup cleanup = *job->cleanups;
        free(job->cleanups);
        job->cleanups = cleanup.next;
        cleanup.release(cleanup.object);
    }
    return succeeded;
}

static void log_line(struct link_job *job, const char *severity, const char *format, va_list arguments) {
    weft_print(job->log, "%s: ", severity);
    weft_vprint(job->log, format, arguments);
    weft_print(job->log, "\n");
}

void link_fail(struct link_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line(job, "error", format, arguments);
    va_end(arguments);
    longjmp(job->escape, 1);
}

void link_warn(struct link_job *job, const char *format, ...) {
    va_list arguments;
    size_t before = job->log->bytes;
    va_start(arguments, format);
    log_line(job, "warning", format, arguments);
    va_end(arguments);
    struct weft_writer *log = job->log;
    if (!log->failed && memmem(log->data, before, log->data + before, log->bytes - before))
        log->data[log->bytes = before] = '\0';
}

char *link_format(struct link_job *job, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return link_keep(job, length < 0 ? NULL : text, free);
}

void *link_keep(struct link_job *job, void *object, void (*release)(void *object)) {
    struct link_cleanup *cleanup = object ? malloc(sizeof *cleanup) : NULL;
    if (!cleanup) {
        if (object)
            release(object);
        link_fail(job, "out of memory");
    }
    *cleanup = (struct link_cleanup){job->cleanups, object, release};
    job->cleanups = cleanup;
    return object;
}

void *link_allocate(struct link_job *job, size_t bytes) {
    return link_keep(job, calloc(1, bytes + 1), free);
}

void *link_grow(struct link_job *job, void *items, size_t count, size_t item_bytes) {
    if (count & (count - 1))
        return items;
    void *larger = link_allocate(job, (count ? 2 * count : 1) * item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

void link_add_words(struct link_job *job, link_words *words, ...) {
    va_list arguments;
    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));)
        *LINK_APPEND(job, *words) = word;
    va_end(arguments);
}

static void release_buffer(void *buffer) {
    free(((struct weft_writer *)buffer)->data);
    free(buffer);
}

struct weft_writer *link_buffer(struct link_job *job) {
    return link_keep(job, calloc(1, sizeof(struct weft_writer)), release_buffer);
}

char *link_text(struct link_job *job, struct weft_writer *buffer) {
    weft_put_raw(buffer, "", 0);
    if (buffer->failed)
        link_fail(job, "out of memory");
    return (char *)buffer->data;
}

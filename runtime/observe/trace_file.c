/* The trace's syntax. The closing brackets follow each flush, and the next event overwrites them. */
#include "runtime/observe/trace_file.h"

#include "base/bytes.h"
#include "base/files.h"
#include "base/output.h"
#include "base/status_line.h"
#include "base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NUMBER_BYTES = 24
};

static const char opening[] = "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"weft_trace_version\":";
static const char closing[] = "\n]}\n";

static struct weft_output output;
static bool is_open, in_arguments;
static struct weft_writer unwritten;
static off_t written_bytes; /* without the closing brackets */
static const char *separator = "";

static void put(const char *text) {
    weft_put_raw(&unwritten, text, strlen(text));
}

static bool write_closing(void) {
    return weft_write_all(output.descriptor, closing, strlen(closing));
}

static void leave_file_to_parent(void) {
    is_open = false;
}

static void close_pipe(void) {
    if (is_open)
        write_closing();
}

static bool is_trace(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, opening);
}

bool weft_trace_file_open(const char *path, struct weft_message *error) {
    is_open = weft_output_open(&output, path, is_trace, error);
    if (!is_open)
        return false;
    pthread_atfork(NULL, NULL, leave_file_to_parent);
    if (!output.regular)
        atexit(close_pipe);
    put(opening);
    put("1},\"traceEvents\":[");
    return true;
}

bool weft_trace_file_is_open(void) {
    return is_open;
}

static void put_key(const char *key) {
    put(separator);
    put("\"");
    put(key);
    put("\":");
    separator = ",";
}

void weft_trace_text(const char *key, const char *text) {
    put_key(key);
    put("\"");
    for (const char *next = text; *next;) {
        size_t length = weft_utf8_length(next);
        if (!length || (unsigned char)*next < ' ' || *next == '"' || *next == '\\') {
            char escape[sizeof "\\u0000"];
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*next++);
            put(escape);
        } else {
            weft_put_raw(&unwritten, next, length);
            next += length;
        }
    }
    put("\"");
}

void weft_trace_number(const char *key, int64_t number) {
    char digits[NUMBER_BYTES];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    put_key(key);
    put(digits);
}

/* By hand, since the program may have set a locale with a decimal comma. */
void weft_trace_thousandths(const char *key, uint64_t number) {
    char digits[NUMBER_BYTES];
    snprintf(digits, sizeof digits, "%" PRIu64 ".%03" PRIu64, number / 1000, number % 1000);
    put_key(key);
    put(digits);
}

void weft_trace_begin(const char *phase, const char *name, struct weft_mark mark) {
    put(separator);
    put("\n{");
    separator = "";
    weft_trace_text("ph", phase);
    weft_trace_text("name", name);
    weft_trace_number("pid", mark.process);
    weft_trace_number("tid", mark.thread);
    weft_trace_thousandths("ts", mark.nanoseconds);
}

void weft_trace_arguments(void) {
    put_key("args");
    put("{");
    separator = "";
    in_arguments = true;
}

void weft_trace_end(void) {
    put(in_arguments ? "}}" : "}");
    separator = ",";
    in_arguments = false;
}

void weft_trace_name(const char *what, struct weft_mark mark, const char *name) {
    weft_trace_begin("M", what, (struct weft_mark){mark.process, mark.thread, 0});
    weft_trace_arguments();
    weft_trace_text("name", name);
    weft_trace_end();
}

/* Goes back to the last flush, whose closing brackets had room on the disk. */
static void give_up(int error) {
    bool is_whole = output.regular && written_bytes &&
                    lseek(output.descriptor, written_bytes, SEEK_SET) >= 0 && write_closing() &&
                    !ftruncate(output.descriptor, written_bytes + (off_t)strlen(closing));
    weft_warn("WEFT_TRACE: cannot write %s: %s%s", output.path, strerror(error),
              is_whole ? "; the trace ends here" : "");
    close(output.descriptor);
    is_open = false;
}

void weft_trace_flush(void) {
    off_t end = written_bytes + (off_t)unwritten.bytes;
    if (output.regular)
        put(closing);
    if (unwritten.failed)
        give_up(ENOMEM);
    else if (!weft_write_all(output.descriptor, unwritten.data, unwritten.bytes) ||
             (output.regular && lseek(output.descriptor, end, SEEK_SET) < 0))
        give_up(errno);
    written_bytes = end;
    unwritten.bytes = 0;
}

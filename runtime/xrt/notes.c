/* What a host says about itself: settings, messages, and marks for the trace. */
#include "runtime/xrt/call.h"

#include "base/status_line.h"
#include "runtime/observe/trace_file.h"
#include "runtime/start.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HOST_PROCESS = WEFT_MAX_DEVICES + 1, /* in the trace, where it follows the devices */
    HOST_THREAD = 1 << 30,
};

static atomic_uint verbosity = XRT_WARNING;

static cl_int set(const char *key, const char *value) {
    WEFT_REFUSE_IF(!key || !value, CL_INVALID_VALUE, "the key or its value is null");
    if (!strcmp(key, "Runtime.verbosity"))
        verbosity = (unsigned)strtoul(value, NULL, 10);
    else
        weft_warn("XRT's setting %.200s has no meaning here, and is ignored", key);
    return CL_SUCCESS;
}

int weft_xrt_ini_set(const char *key, const char *value) {
    WEFT_XRT_RETURN(set(key, value));
}

bool weft_xrt_logs(enum xrtLogMsgLevel level) {
    return level <= verbosity && level <= XRT_DEBUG;
}

void weft_xrt_log(enum xrtLogMsgLevel level, const char *tag, const char *text) {
    static const char *const names[] = {"EMERGENCY", "ALERT",  "CRITICAL", "ERROR",
                                        "WARNING",   "NOTICE", "INFO",     "DEBUG"};
    if (!weft_xrt_logs(level))
        return;
    weft_status_erase();
    fprintf(stderr, "[%s] %s: %s\n", tag, names[level], text);
}

/* A mark stands at the device's time, which passes only while the host waits. */
static bool begin_mark(const char *phase, const char *label) {
    static bool is_named;
    cl_device_id devices[WEFT_MAX_DEVICES];
    if (!weft_platform_select(CL_DEVICE_TYPE_ALL, devices) || !weft_trace_file_is_open())
        return false;
    if (!is_named) {
        is_named = true;
        weft_trace_begin("M", "process_name", (struct weft_mark){.process = HOST_PROCESS});
        weft_trace_arguments();
        weft_trace_text("name", "Host");
        weft_trace_end();
    }
    uint64_t now = weft_device_nanoseconds(devices[0], weft_driver_now(devices[0]->hardware->driver));
    weft_trace_begin(phase, label, (struct weft_mark){HOST_PROCESS, HOST_THREAD, now});
    weft_trace_text("cat", "host");
    return true;
}

static void end_mark(void) {
    weft_trace_end();
    weft_trace_flush();
}

/* Both ends of a range need its label. */
static struct range {
    uint64_t id;
    struct range *next;
    char label[];
} * open_ranges;

void weft_xrt_range_start(uint64_t id, const char *label, const char *tooltip) {
    WEFT_XRT_ENTER();
    label = label ? label : "range";
    struct range *range = malloc(sizeof *range + strlen(label) + 1);
    if (!range || !begin_mark("b", label)) {
        free(range);
        return;
    }
    *range = (struct range){id, open_ranges};
    memcpy(range->label, label, strlen(label) + 1);
    open_ranges = range;
    weft_trace_number("id", (int64_t)id);
    weft_trace_arguments();
    weft_trace_text("tooltip", tooltip ? tooltip : "");
    end_mark();
}

void weft_xrt_range_end(uint64_t id) {
    WEFT_XRT_ENTER();
    struct range **place = &open_ranges;
    while (*place && (*place)->id != id)
        place = &(*place)->next;
    struct range *range = *place;
    if (!range)
        return;
    *place = range->next;
    if (begin_mark("e", range->label)) {
        weft_trace_number("id", (int64_t)id);
        end_mark();
    }
    free(range);
}

void weft_xrt_mark(const char *label) {
    WEFT_XRT_ENTER();
    if (begin_mark("i", label ? label : "mark"))
        end_mark();
}

/* A port's bursts take their beats in turn, so one row holds them all. */
#include "runtime/observe/port_trace.h"

#include "runtime/core/objects/platform.h"
#include "runtime/observe/trace_file.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    /* Above the rows of the engines and the queues. */
    FIRST_PORT_THREAD = 1 << 30,
};

static struct weft_mark mark_at(const struct weft_hardware *hardware, uint32_t thread, uint64_t cycle) {
    return (struct weft_mark){hardware->index + 1, thread,
                              weft_device_nanoseconds(weft_platform.devices[hardware->index], cycle)};
}

static void put_span(const struct weft_hardware *hardware, uint32_t thread,
                     const struct weft_burst_span *span) {
    struct weft_mark start = mark_at(hardware, thread, span->first_cycle);
    weft_trace_begin("X", "burst", start);
    weft_trace_thousandths("dur", mark_at(hardware, thread, span->end_cycle).nanoseconds - start.nanoseconds);
    weft_trace_text("cat", "port");
    weft_trace_arguments();
    weft_trace_text("address", weft_compose("0x%08" PRIx64, span->burst.address).text);
    weft_trace_number("beats", span->burst.beats);
    weft_trace_number("bytes", (int64_t)span->burst.beats * span->burst.beat_bytes);
    weft_trace_number("request_cycle", (int64_t)span->burst.cycle);
    weft_trace_number("start_cycle", (int64_t)span->first_cycle);
    weft_trace_number("cycles", (int64_t)(span->end_cycle - span->first_cycle));
    weft_trace_end();
}

static void begin_counter(const char *title, const char *what, struct weft_mark mark) {
    weft_trace_begin("C", weft_compose("%s: %s", title, what).text, mark);
    weft_trace_text("cat", "port");
    weft_trace_arguments();
}

static void put_mean(const char *key, uint64_t sum, const struct weft_traffic *traffic) {
    weft_trace_thousandths(key, 1000 * sum / MAX(traffic->cycles, 1));
}

static void put_counters(const char *title, bool is_stream, struct weft_mark mark,
                         const struct weft_traffic *traffic) {
    begin_counter(title, "bandwidth", mark);
    put_mean(is_stream ? "beats_a_cycle" : "bytes_a_cycle", is_stream ? traffic->beats : traffic->bytes,
             traffic);
    weft_trace_end();
    begin_counter(title, "stalls", mark);
    put_mean(is_stream ? "full_percent" : "memory_percent",
             100 * (is_stream ? traffic->full_stalls : traffic->memory_stalls), traffic);
    put_mean(is_stream ? "empty_percent" : "kernel_percent",
             100 * (is_stream ? traffic->empty_stalls : traffic->kernel_stalls), traffic);
    weft_trace_end();
    if (!is_stream)
        return;
    begin_counter(title, "fill", mark);
    put_mean("mean", traffic->fill_sum, traffic);
    weft_trace_number("most", (int64_t)traffic->most_fill);
    weft_trace_end();
}

void weft_trace_port(const struct weft_hardware *hardware, const char *title, struct weft_port_report *port) {
    static uint32_t threads;
    if (!port->track && port->span_count) {
        port->track = FIRST_PORT_THREAD + threads++;
        weft_trace_name("thread_name", mark_at(hardware, port->track, 0), title);
    }
    for (size_t i = 0; i < port->span_count; i++)
        put_span(hardware, port->track, &port->spans[i]);
    bool is_stream = port->kind == WEFT_MONITOR_STREAM;
    for (size_t i = 0; i < port->sample_count; i++) {
        const struct weft_traffic_sample *sample = &port->samples[i];
        put_counters(title, is_stream, mark_at(hardware, 0, sample->first_cycle), &sample->traffic);
        /* A counter stands until its next value. */
        if (i + 1 == port->sample_count || sample[1].first_cycle != sample->end_cycle)
            put_counters(title, is_stream, mark_at(hardware, 0, sample->end_cycle),
                         &(struct weft_traffic){0});
    }
    weft_trace_flush();
}

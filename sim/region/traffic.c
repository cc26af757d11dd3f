/* A trace gets a bounded history of each call: its first bursts, and samples that grow longer as it goes on.
 */
#include "sim/region/traffic.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    FIRST_SAMPLE_CYCLES = 32,
    ATOMIC_BYTES = 4,
};

bool weft_traffic_keep_history(struct weft_port_report *port) {
    port->samples = calloc(WEFT_MOST_TRAFFIC_SAMPLES, sizeof *port->samples);
    port->spans = calloc(WEFT_MOST_BURST_SPANS, sizeof *port->spans);
    return port->samples && port->spans;
}

void weft_traffic_clear(struct weft_port_report *port) {
    port->traffic = (struct weft_traffic){0};
    port->sample_count = port->span_count = port->sample_cycles = 0;
}

void weft_traffic_restart(struct weft_port_report *port) {
    port->next_span = port->span_start = port->counted_beats = 0;
}

static void keep_sample(struct weft_port_report *port, const struct weft_traffic *traffic, uint64_t cycle) {
    port->sample_cycles = MAX(port->sample_cycles, FIRST_SAMPLE_CYCLES);
    struct weft_traffic_sample *samples = port->samples;
    size_t count = port->sample_count;
    if (!count || samples[count - 1].end_cycle != cycle ||
        samples[count - 1].traffic.cycles >= port->sample_cycles) {
        if (count == WEFT_MOST_TRAFFIC_SAMPLES) {
            count /= 2;
            for (size_t i = 0; i < count; i++) {
                samples[i] = samples[2 * i];
                samples[i].end_cycle = samples[2 * i + 1].end_cycle;
                weft_traffic_add(&samples[i].traffic, &samples[2 * i + 1].traffic);
            }
            port->sample_cycles *= 2;
        }
        samples[count++] = (struct weft_traffic_sample){.first_cycle = cycle};
    }
    samples[count - 1].end_cycle = cycle + 1;
    weft_traffic_add(&samples[count - 1].traffic, traffic);
    port->sample_count = count;
}

/* The oldest burst that lacks beats, or NULL. */
static const struct weft_noted_burst *current_burst(const struct weft_port_report *port) {
    const struct weft_monitor *monitor = &port->monitor;
    return port->next_span < monitor->channels[WEFT_CHANNEL_REQUEST].transfers
               ? &monitor->bursts[port->next_span % WEFT_REMEMBERED_BURSTS]
               : NULL;
}

/* Write data may come before its address, so a beat's size is known only once both are there. */
static void follow_bursts(struct weft_port_report *port, struct weft_traffic *traffic, uint64_t cycle) {
    uint32_t beats = (uint32_t)port->monitor.channels[WEFT_CHANNEL_DATA].transfers;
    if (traffic->beats && !port->span_start)
        port->span_start = cycle;
    for (const struct weft_noted_burst *burst; (burst = current_burst(port));) {
        uint32_t moved = MIN(beats - burst->first_beat, burst->beats);
        traffic->bytes += (moved - port->counted_beats) * burst->beat_bytes;
        port->counted_beats = moved % burst->beats;
        if (moved < burst->beats)
            break;
        if (port->spans && port->span_count < WEFT_MOST_BURST_SPANS)
            port->spans[port->span_count++] =
                (struct weft_burst_span){*burst, port->span_start ? port->span_start : cycle + 1, cycle + 1};
        port->span_start = 0;
        port->next_span++;
    }
}

static struct weft_traffic count_master(struct weft_port_report *port, uint64_t cycle) {
    const struct weft_monitor *monitor = &port->monitor;
    unsigned request = weft_channel_levels(monitor->levels, WEFT_CHANNEL_REQUEST);
    unsigned data = weft_channel_levels(monitor->levels, WEFT_CHANNEL_DATA);
    unsigned response = weft_channel_levels(monitor->levels, WEFT_CHANNEL_RESPONSE);
    struct weft_traffic traffic = {
        .cycles = 1, .bursts = request == WEFT_LEVEL_BOTH, .beats = data == WEFT_LEVEL_BOTH};
    bool writes = port->kind == WEFT_MONITOR_WRITE;
    if (port->kind == WEFT_MONITOR_ATOMIC)
        traffic.bytes = traffic.beats * ATOMIC_BYTES;
    else
        follow_bursts(port, &traffic, cycle);
    if (traffic.beats)
        return traffic;
    uint64_t asked = monitor->channels[WEFT_CHANNEL_REQUEST].transfers;
    bool is_open =
        port->kind == WEFT_MONITOR_READ
            ? current_burst(port) != NULL
            : asked != monitor->channels[writes ? WEFT_CHANNEL_RESPONSE : WEFT_CHANNEL_DATA].transfers;
    traffic.kernel_stalls =
        writes ? (current_burst(port) && !(data & WEFT_LEVEL_VALID)) || response == WEFT_LEVEL_VALID
               : data == WEFT_LEVEL_VALID;
    traffic.memory_stalls =
        !traffic.kernel_stalls && (is_open || request == WEFT_LEVEL_VALID || data == WEFT_LEVEL_VALID);
    return traffic;
}

static struct weft_traffic count_stream(const struct weft_monitor *monitor) {
    unsigned sender = weft_channel_levels(monitor->levels, WEFT_CHANNEL_SENDER);
    unsigned receiver = weft_channel_levels(monitor->levels, WEFT_CHANNEL_RECEIVER);
    uint64_t fill =
        monitor->channels[WEFT_CHANNEL_SENDER].transfers - monitor->channels[WEFT_CHANNEL_RECEIVER].transfers;
    return (struct weft_traffic){.cycles = 1,
                                 .beats = receiver == WEFT_LEVEL_BOTH,
                                 .full_stalls = sender == WEFT_LEVEL_VALID,
                                 .empty_stalls = receiver == WEFT_LEVEL_READY,
                                 .fill_sum = fill,
                                 .most_fill = fill};
}

void weft_traffic_count(struct weft_port_report *port, uint64_t cycle) {
    struct weft_traffic traffic =
        port->kind == WEFT_MONITOR_STREAM ? count_stream(&port->monitor) : count_master(port, cycle);
    weft_traffic_add(&port->traffic, &traffic);
    if (port->samples)
        keep_sample(port, &traffic, cycle);
}

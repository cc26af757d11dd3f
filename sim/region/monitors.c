/* Keeps the ports' state as a call fails, and names a kernel that says it is done before its writes are. */
#include "sim/region/monitors.h"

#include "base/settings.h"
#include "base/status_line.h"
#include "sim/region/traffic.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void weft_monitors_open(struct weft_monitors *monitors, const struct weft_device_image *image,
                        struct weft_transport *transport) {
    monitors->report.image = image;
    monitors->transport = transport;
    monitors->keeps_history = weft_setting_text(WEFT_SETTING_TRACE);
    monitors->counts_traffic = monitors->keeps_history || weft_setting_number(WEFT_SETTING_PROFILE);
}

void weft_monitors_close(struct weft_monitors *monitors) {
    WEFT_EACH (port, monitors->report.ports) {
        free((*port)->samples);
        free((*port)->spans);
        free(*port);
    }
    free(monitors->report.ports.items);
    weft_hang_search_stop(&monitors->search);
}

static uint32_t number_after(const char *scope, const char *word) {
    const char *found = strstr(scope, word);
    return found ? (uint32_t)strtoul(found + strlen(word), NULL, 10) : 0;
}

static bool comes_before(const struct weft_port_report *a, const struct weft_port_report *b) {
    return a->ends->slot != b->ends->slot ? a->ends->slot < b->ends->slot : a->ends->port < b->ends->port;
}

/* The linker puts a slot in the block gen_slotN, and a port, or the stream that it sends, in gen_slotN_portM.
 */
struct weft_monitor *weft_monitors_add(struct weft_monitors *monitors, const char *scope,
                                       enum weft_monitor_kind kind) {
    struct weft_region_report *report = &monitors->report;
    struct weft_port_report *port = calloc(1, sizeof *port),
                            **place = port ? WEFT_APPEND(report->ports) : NULL;
    if (!place) {
        free(port);
        return NULL;
    }
    port->kind = kind;
    *port->ends =
        (struct weft_device_image_end){number_after(scope, "gen_slot"), number_after(scope, "_port")};
    assert(port->ends->slot < report->image->slot_count);
    for (; place > report->ports.items && comes_before(port, place[-1]); place--)
        *place = place[-1];
    *place = port;
    for (uint32_t i = 0; kind == WEFT_MONITOR_STREAM && i < report->image->stream_count; i++) {
        const struct weft_device_image_stream *stream = &report->image->streams[i];
        if (stream->sender.slot == port->ends->slot && stream->sender.port == port->ends->port)
            port->ends[1] = stream->receiver, port->depth = stream->depth;
    }
    if (kind == WEFT_MONITOR_CONTROL)
        report->slots[port->ends->slot].monitor = &port->monitor;
    else if (monitors->keeps_history && !weft_traffic_keep_history(port))
        return NULL;
    return &port->monitor;
}

struct weft_message weft_port_name(const struct weft_device_image *image, struct weft_device_image_end end) {
    const struct weft_slot_kernel *kernel = &image->kernels[image->slots[end.slot].kernel];
    const char *name = end.port < kernel->port_count ? kernel->port_names[end.port] : "";
    return weft_compose("%.*s", (int)MIN(strcspn(name, " "), 100), name);
}

struct weft_message weft_port_title(const struct weft_region_report *report,
                                    const struct weft_port_report *port) {
    static const char *const deeds[] = {
        [WEFT_MONITOR_READ] = "reads", [WEFT_MONITOR_WRITE] = "writes", [WEFT_MONITOR_ATOMIC] = "atomics"};
    const struct weft_device_image *image = report->image;
    assert(port->kind != WEFT_MONITOR_CONTROL);
    struct weft_message rest = port->kind == WEFT_MONITOR_STREAM
                                   ? weft_compose("to %.100s.%s", image->slots[port->ends[1].slot].name,
                                                  weft_port_name(image, port->ends[1]).text)
                                   : weft_compose("%s", deeds[port->kind]);
    return weft_compose("%.100s.%s %s", image->slots[port->ends->slot].name,
                        weft_port_name(image, *port->ends).text, rest.text);
}

/* Returns how many bursts still lack beats. */
static uint32_t find_unfinished_burst(const struct weft_monitor *monitor, struct weft_port_state *state) {
    uint64_t asked = monitor->channels[WEFT_CHANNEL_REQUEST].transfers;
    uint32_t beats = (uint32_t)monitor->channels[WEFT_CHANNEL_DATA].transfers, count = 0;
    state->early_beats = MAX((int32_t)(beats - monitor->asked_beats), 0);
    for (; count < MIN(asked, WEFT_REMEMBERED_BURSTS); count++) {
        const struct weft_noted_burst *burst = &monitor->bursts[(asked - 1 - count) % WEFT_REMEMBERED_BURSTS];
        int32_t moved = (int32_t)(beats - burst->first_beat);
        if (moved >= burst->beats)
            break;
        state->unfinished = *burst;
        state->moved_beats = MAX(moved, 0);
    }
    return count;
}

static struct weft_port_state state_of(const struct weft_port_report *port, unsigned end) {
    const struct weft_monitor *monitor = &port->monitor;
    struct weft_port_state state = {.levels = monitor->levels};
    uint64_t first = monitor->channels[0].transfers;
    for (unsigned channel = 0; channel < WEFT_COUNTED_CHANNELS; channel++)
        if (port->kind != WEFT_MONITOR_STREAM || channel == end)
            state.last_transfer = MAX(state.last_transfer, monitor->channels[channel].last_cycle);
    if (port->kind == WEFT_MONITOR_READ || port->kind == WEFT_MONITOR_WRITE)
        state.open_requests = find_unfinished_burst(monitor, &state);
    if (port->kind == WEFT_MONITOR_WRITE)
        state.open_requests = first - monitor->channels[WEFT_CHANNEL_RESPONSE].transfers;
    if (port->kind == WEFT_MONITOR_ATOMIC)
        state.open_requests = first - monitor->channels[WEFT_CHANNEL_DATA].transfers;
    if (port->kind == WEFT_MONITOR_STREAM)
        state.fill = first - monitor->channels[WEFT_CHANNEL_RECEIVER].transfers;
    return state;
}

static void keep_states(struct weft_region_report *report, uint32_t slot) {
    WEFT_EACH (port, report->ports)
        for (unsigned end = 0; end < weft_port_end_count(*port); end++)
            if ((*port)->ends[end].slot == slot)
                (*port)->states[end] = state_of(*port, end);
}

/* Both ends of a stream are reset together. */
static void forget_transfers(struct weft_region_report *report, uint32_t slot) {
    WEFT_EACH (port, report->ports) {
        if ((*port)->ends->slot != slot)
            continue;
        memset((*port)->monitor.channels, 0, sizeof(*port)->monitor.channels);
        (*port)->monitor.asked_beats = 0;
        weft_traffic_restart(*port);
    }
}

static const char *kernel_in(const struct weft_region_report *report, uint32_t slot) {
    return report->image->binary->kernels[report->image->slots[slot].kernel].name;
}

/* The slot has waited for these writes, so the results are right. Elsewhere the host could read too soon. */
static void warn_of_open_writes(struct weft_region_report *report, const struct weft_port_report *port) {
    struct weft_slot_report *slot = &report->slots[port->ends->slot];
    struct weft_port_state state = state_of(port, 0);
    uint64_t last_beat = port->monitor.channels[WEFT_CHANNEL_DATA].last_cycle;
    bool was_unanswered = state.last_transfer >= slot->done_cycle || state.open_requests;
    if (slot->has_warned ||
        (last_beat < slot->done_cycle && !(was_unanswered && port->monitor.has_responses)))
        return;
    slot->has_warned = true;
    weft_warn(
        "kernel %.200s raised ap_done before %s (port %s, done seen in cycle %" PRIu64
        ", last beat in cycle %" PRIu64
        "); Weft waits for the writes that it has begun, but another platform may hand the host stale data",
        kernel_in(report, port->ends->slot),
        last_beat >= slot->done_cycle ? "its last write" : "its last write was answered",
        weft_port_name(report->image, *port->ends).text, slot->done_cycle, last_beat);
}

static void follow_call(struct weft_monitors *monitors, uint32_t index, uint64_t cycle) {
    struct weft_region_report *report = &monitors->report;
    struct weft_slot_report *slot = &report->slots[index];
    uint32_t call = slot->monitor->call, rose = call & ~slot->call, fell = slot->call & ~call;
    slot->call = call;
    if (rose & (WEFT_CALL_IS_RUNNING | WEFT_CALL_IS_IN_RESET))
        slot->done_cycle = 0;
    /* A pipeline leaves the waiting to its slot, and has no idle limit. */
    if (rose & WEFT_CALL_IS_DONE && call & WEFT_CALL_IS_RUNNING && slot->monitor->idle_limit)
        slot->done_cycle = cycle;
    if (rose & WEFT_CALL_HAS_FAULT) {
        slot->fault_cycle = cycle;
        slot->has_hung = monitors->hung >> index & 1;
        slot->was_done = call & WEFT_CALL_IS_DONE;
        keep_states(report, index);
    }
    if (fell & WEFT_CALL_IS_IN_RESET)
        forget_transfers(report, index);
    if (call & WEFT_CALL_HAS_FAULT || !(call & WEFT_CALL_IS_RUNNING))
        monitors->hung &= ~(1U << index);
    if (!((rose | fell) & WEFT_CALL_IS_RUNNING))
        return;
    WEFT_EACH (port, report->ports) {
        if ((*port)->ends->slot != index || (*port)->kind != WEFT_MONITOR_WRITE)
            continue;
        if (slot->done_cycle)
            warn_of_open_writes(report, *port);
        else
            (*port)->monitor.uncalled_write = 0;
    }
}

static void report_late_write(struct weft_monitors *monitors, const struct weft_port_report *port) {
    struct weft_region_report *report = &monitors->report;
    struct weft_slot_report *slot = &report->slots[port->ends->slot];
    if (!slot->done_cycle || slot->call & WEFT_CALL_IS_RUNNING)
        return;
    uint64_t cycle = port->monitor.uncalled_write;
    weft_transport_report_fault(
        monitors->transport,
        "kernel %.200s raised ap_done before its last write: its call has ended, and a later "
        "write is lost (port %s, done seen in cycle %" PRIu64 ", write offered in cycle %" PRIu64
        "); WEFT_WAVE=run.fst records the waves",
        kernel_in(report, port->ends->slot), weft_port_name(report->image, *port->ends).text,
        slot->done_cycle, cycle);
    slot->done_cycle = 0;
}

void weft_monitors_look(struct weft_monitors *monitors, struct weft_region_look *look) {
    struct weft_region_report *report = &monitors->report;
    for (uint32_t slot = 0; slot < report->image->slot_count; slot++)
        if (report->slots[slot].call != report->slots[slot].monitor->call)
            follow_call(monitors, slot, look->cycle);
    WEFT_EACH (port, report->ports) {
        if ((*port)->monitor.uncalled_write)
            report_late_write(monitors, *port);
        if (monitors->counts_traffic && (*port)->kind != WEFT_MONITOR_CONTROL &&
            monitors->was_running >> (*port)->ends->slot & 1)
            weft_traffic_count(*port, look->cycle);
    }
    monitors->was_running = look->running;
    if (!monitors->hung)
        monitors->hung = weft_hang_search_look(&monitors->search, report, look);
    look->halts = monitors->hung;
    if (monitors->hung || (monitors->counts_traffic && look->running))
        look->next_cycle = look->cycle + 1;
}

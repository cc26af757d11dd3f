/* Each line gives a port's levels, what is open on it, and its last transfer. */
#include "runtime/core/schedule/port_states.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    MOST_CHANNELS = 5,
    /* What is left of a message's room, after its cause and the line that counts the other ports. */
    MOST_BYTES = 6 * WEFT_MESSAGE_BYTES,
};

/* How the names of each channel's pins begin. */
static const char *const channel_names[][MOST_CHANNELS + 1] = {
    [WEFT_MONITOR_CONTROL] = {"aw", "w", "b", "ar", "r"},
    [WEFT_MONITOR_READ] = {"ar", "r"},
    [WEFT_MONITOR_WRITE] = {"aw", "w", "b"},
    [WEFT_MONITOR_ATOMIC] = {"req_", "rsp_"},
    [WEFT_MONITOR_STREAM] = {"t", "t"},
};

static const struct weft_region_report *report_of(const struct weft_submission *submission) {
    return weft_driver_region_report(submission->hardware->driver);
}

const struct weft_slot_report *weft_slot_report_of(const struct weft_submission *submission, uint32_t slot) {
    const struct weft_region_report *report = report_of(submission);
    const struct weft_outcome *outcome = &submission->job.outcome;
    if (!report || report->image->id != submission->job.call.image->id || slot >= report->image->slot_count)
        return NULL;
    uint64_t cycle = report->slots[slot].fault_cycle;
    return cycle >= outcome->start && cycle <= outcome->end ? &report->slots[slot] : NULL;
}

uint64_t weft_last_transfer(const struct weft_submission *submission) {
    uint64_t last = 0;
    WEFT_EACH(port, report_of(submission)->ports)
    for (unsigned end = 0; end < weft_port_end_count(*port); end++)
        if ((*port)->ends[end].slot == submission->job.call.slot)
            last = MAX(last, (*port)->states[end].last_transfer);
    return last >= submission->job.outcome.start ? last : 0;
}

static bool is_shown(const struct weft_port_report *port, unsigned end, unsigned channel) {
    return port->kind != WEFT_MONITOR_STREAM || channel == end;
}

static bool is_waited_at(const struct weft_port_report *port, unsigned end) {
    const struct weft_port_state *state = &port->states[end];
    bool waits = state->open_requests || state->early_beats || port->kind == WEFT_MONITOR_STREAM;
    for (unsigned channel = 0; channel < MOST_CHANNELS; channel++)
        waits |= weft_channel_levels(state->levels, channel) == WEFT_LEVEL_VALID;
    return waits;
}

static void describe_bursts(const struct weft_submission *submission, const struct weft_port_report *port,
                            struct weft_writer *out) {
    const struct weft_kernel_run *run = submission->command->kernel_run;
    const struct weft_port_state *state = port->states;
    bool writes = port->kind == WEFT_MONITOR_WRITE;
    weft_print(out, "%" PRIu32 " burst%s open; ", state->open_requests, state->open_requests == 1 ? "" : "s");
    if (state->unfinished.beats)
        weft_print(
            out, "the kernel has %s %" PRIu32 " of the %u beats of the burst from cycle %" PRIu64 "%s; ",
            writes ? "sent" : "taken", state->moved_beats, state->unfinished.beats, state->unfinished.cycle,
            weft_windows_describe(run->buffers, run->info->argument_count, state->unfinished.address).text);
    if (state->early_beats)
        weft_print(out, "%" PRIu32 " beats of data wait for an address; ", state->early_beats);
    if (writes && weft_channel_levels(state->levels, WEFT_CHANNEL_RESPONSE) == WEFT_LEVEL_VALID)
        weft_print(out, "the kernel does not take its response; ");
}

static void describe_port(const struct weft_submission *submission, const struct weft_port_report *port,
                          unsigned end, struct weft_writer *out) {
    const struct weft_device_image *image = submission->job.call.image;
    const struct weft_port_state *state = &port->states[end];
    weft_print(out, "\n  %s:",
               port->kind == WEFT_MONITOR_CONTROL ? "control port"
                                                  : weft_port_name(image, port->ends[end]).text);
    const char *const *names = channel_names[port->kind], *separator = "";
    for (unsigned channel = 0; names[channel]; channel++) {
        unsigned levels = weft_channel_levels(state->levels, channel);
        if (!is_shown(port, end, channel))
            continue;
        weft_print(out, "%s %svalid=%d %sready=%d", separator, names[channel], !!(levels & WEFT_LEVEL_VALID),
                   names[channel], !!(levels & WEFT_LEVEL_READY));
        separator = ",";
    }
    if (port->kind == WEFT_MONITOR_CONTROL)
        return;
    weft_print(out, "; ");
    if (port->kind == WEFT_MONITOR_STREAM)
        weft_print(out, "%" PRIu32 " beats in the queue %s %.100s.%s; ", state->fill, end ? "from" : "to",
                   image->slots[port->ends[!end].slot].name, weft_port_name(image, port->ends[!end]).text);
    else if (port->kind == WEFT_MONITOR_ATOMIC)
        weft_print(out, "%" PRIu32 " operations open; ", state->open_requests);
    else
        describe_bursts(submission, port, out);
    if (state->last_transfer >= submission->job.outcome.start)
        weft_print(out, "last transfer in cycle %" PRIu64, state->last_transfer);
    else
        weft_print(out, "no transfer in this call");
}

void weft_describe_ports(const struct weft_submission *submission, bool with_control,
                         struct weft_writer *out) {
    size_t left_out = 0;
    for (int waits = 1; waits >= 0; waits--) {
        WEFT_EACH(port, report_of(submission)->ports) {
            for (unsigned end = 0; end < weft_port_end_count(*port); end++) {
                if ((*port)->ends[end].slot != submission->job.call.slot ||
                    is_waited_at(*port, end) != waits ||
                    ((*port)->kind == WEFT_MONITOR_CONTROL && !with_control))
                    continue;
                if (out->bytes < MOST_BYTES - WEFT_MESSAGE_BYTES)
                    describe_port(submission, *port, end, out);
                else
                    left_out++;
            }
        }
    }
    if (left_out)
        weft_print(out, "\n  and %zu more ports", left_out);
}

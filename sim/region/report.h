/* What the simulator has seen at the ports of a region's kernels. The runtime puts it into the message of a
   fault, the trace and the profile. */
#ifndef WEFT_SIM_REGION_REPORT_H
#define WEFT_SIM_REGION_REPORT_H

#include "base/array.h"
#include "base/message.h"
#include "formats/device_image.h"
#include "formats/traffic.h"
#include "sim/model/region_monitor.h"

enum {
    /* For each port, between two calls of weft_traffic_clear. */
    WEFT_MOST_TRAFFIC_SAMPLES = 256,
    WEFT_MOST_BURST_SPANS = 1024,
};

/* A port in the cycle when a call failed. */
struct weft_port_state {
    uint32_t levels;
    uint64_t last_transfer; /* its cycle, or 0 */
    uint32_t open_requests; /* bursts or atomic operations that have yet to be answered in full */
    uint32_t early_beats;   /* of write data that have come before their address */
    uint32_t fill;          /* the beats in a stream's queue */
    /* The oldest burst that still lacks beats, if `unfinished.beats` is not 0, and how many it has had. */
    struct weft_noted_burst unfinished;
    uint32_t moved_beats;
};

struct weft_traffic_sample {
    uint64_t first_cycle, end_cycle;
    struct weft_traffic traffic;
};

/* A burst, and the cycles from its first beat to its last. */
struct weft_burst_span {
    struct weft_noted_burst burst;
    uint64_t first_cycle, end_cycle;
};

struct weft_port_report {
    enum weft_monitor_kind kind;
    /* The kernel's port, and the state of that end. Only a stream has a second: its receiver. */
    struct weft_device_image_end ends[2];
    struct weft_port_state states[2];
    uint32_t depth; /* of a stream */

    /* Under a profile or a trace, of the cycles in which its kernel had a call, or streams linked it to one.
     */
    struct weft_traffic traffic;
    /* Only under a trace. */
    struct weft_traffic_sample *samples;
    struct weft_burst_span *spans;
    size_t sample_count, span_count;
    uint32_t track; /* for the trace's use; 0 at first */

    /* The simulator's own. */
    uint64_t sample_cycles, next_span, span_start;
    uint64_t counted_beats; /* of the burst `next_span` */
    struct weft_monitor monitor;
};

struct weft_slot_report {
    /* Of its last call that failed. */
    uint64_t fault_cycle;
    bool has_hung, was_done;

    /* The simulator's own. */
    const struct weft_monitor *monitor;
    uint32_t call;
    uint64_t done_cycle; /* in which its last call was seen to be done, or 0 */
    bool has_warned;
};

struct weft_region_report {
    const struct weft_device_image *image;
    /* The runtime says whether time passes for a poll, or for a wait that may give up. The host may act after
     * either. */
    bool host_polls, host_has_deadline;
    WEFT_VECTOR(struct weft_port_report *) ports;
    struct weft_slot_report slots[WEFT_LIMIT_SLOTS];
};

static inline unsigned weft_port_end_count(const struct weft_port_report *port) {
    return port->kind == WEFT_MONITOR_STREAM ? 2 : 1;
}

/* As its kernel calls it. */
struct weft_message weft_port_name(const struct weft_device_image *image, struct weft_device_image_end end);
/* With its instance, and what it does: "vadd_1.m_axi_gmem reads", or "a_1.out to b_1.in". */
struct weft_message weft_port_title(const struct weft_region_report *report,
                                    const struct weft_port_report *port);

/* For the runtime, once it has shown a port's traffic. */
void weft_traffic_clear(struct weft_port_report *port);

#endif

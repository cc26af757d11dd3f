/* A memory behind an AXI4 master, with a latency and a bandwidth. A read or a write takes effect when it is
   answered, as late as AXI allows. Answers keep their order, unless the memory stalls. */
#ifndef WEFT_SIM_AXI_MEMORY_H
#define WEFT_SIM_AXI_MEMORY_H

#include "protocol/protocol.h"
#include "sim/axi_checker.h"
#include "sim/model/model.h"

struct weft_axi_timing {
    uint32_t latency;   /* cycles from a read's request, or a write's last beat, to its answer */
    uint32_t bandwidth; /* bytes a cycle, each way */
    /* If not 0, every channel also stalls at random, read data of different ids is interleaved, and the
       master's protocol is checked. If it is odd, no ready comes before its valid. */
    uint64_t stall_seed;
};

/* Finds the line at `address`; NULL makes the bus answer with an error. Behind an IOMMU, `write` matters. */
typedef uint8_t *weft_axi_resolver(void *context, uint64_t address, bool write);

enum {
    WEFT_AXI_QUEUE = 512
};

struct weft_axi_burst {
    uint64_t address, due;
    uint16_t beats;
    uint8_t id;
};

struct weft_axi_beat {
    uint8_t data[WEFT_LIMIT_LINE_BYTES];
    uint32_t strobe;
    uint64_t due;
};

struct weft_axi_memory {
    struct weft_axi_pins pins;
    struct weft_axi_timing timing;
    weft_axi_resolver *resolve;
    void *context;

    uint64_t next_change;           /* the master's inputs stand still until this cycle, or longer */
    bool is_hindered;               /* a ready is low, or may fall */
    uint64_t read_time, write_time; /* when each direction is next free, in bytes */
    uint32_t read_head, read_tail, write_head, write_tail, beat_head, beat_tail;
    uint32_t stalled; /* a bit for each channel */
    uint64_t random;
    struct weft_axi_checker checker;
    struct weft_axi_burst reads[WEFT_AXI_QUEUE], writes[WEFT_AXI_QUEUE];
    struct weft_axi_beat beats[WEFT_AXI_QUEUE];
};

void weft_axi_memory_start(struct weft_axi_memory *memory, const struct weft_axi_pins *pins,
                           const struct weft_axi_timing *timing, weft_axi_resolver *resolve, void *context);

/* The work of the two functions below. */
void weft_axi_memory_take(struct weft_axi_memory *memory, uint64_t cycle);
enum weft_change weft_axi_memory_answer(struct weft_axi_memory *memory, uint64_t cycle);

static inline bool weft_axi_is_offering(const struct weft_axi_request *request) {
    return request->arvalid || request->awvalid || request->wvalid;
}

/* Takes what the coming edge transfers. */
static inline void weft_axi_memory_sample(struct weft_axi_memory *memory, uint64_t cycle) {
    if (memory->timing.stall_seed)
        weft_axi_check(&memory->checker, memory->pins.request, memory->pins.response);
    if (weft_axi_is_offering(memory->pins.request))
        weft_axi_memory_take(memory, cycle);
}

/* Sets the master's inputs for `cycle`, after the edge that began it. Returns what that is to a device whose
 * global memory this is. */
static inline enum weft_change weft_axi_memory_drive(struct weft_axi_memory *memory, uint64_t cycle) {
    return cycle >= memory->next_change ? weft_axi_memory_answer(memory, cycle) : WEFT_CHANGE_NONE;
}

#endif

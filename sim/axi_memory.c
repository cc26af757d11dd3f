/* The AXI memory model. */
#include "sim/axi_memory.h"

#include <string.h>
#include <sys/param.h>

enum {
    LINE = WEFT_LIMIT_LINE_BYTES,
    DECODE_ERROR = 3,
    WORD_STROBES = 0xf,
};

enum channel {
    READ_ADDRESS = 1,
    READ_DATA = 2,
    WRITE_ADDRESS = 4,
    WRITE_DATA = 8,
    WRITE_RESPONSE = 16,
};

void weft_axi_memory_start(struct weft_axi_memory *memory, const struct weft_axi_pins *pins,
                           const struct weft_axi_timing *timing, weft_axi_resolver *resolve, void *context) {
    memset(memory, 0, sizeof *memory);
    memory->pins = *pins;
    memory->timing = *timing;
    memory->resolve = resolve;
    memory->context = context;
    memory->random = timing->stall_seed;
    memory->is_hindered = true;
    weft_axi_memory_answer(memory, 0);
}

/* Books one beat of a direction's bandwidth. What is left of this cycle's bytes carries over. */
static void spend_bandwidth(const struct weft_axi_memory *memory, uint64_t *time, uint64_t cycle) {
    uint64_t now = cycle * memory->timing.bandwidth;
    *time = (*time > now ? *time : now) + LINE;
}

static bool has_bandwidth(const struct weft_axi_memory *memory, uint64_t time, uint64_t cycle) {
    return time < (cycle + 1) * memory->timing.bandwidth;
}

void weft_axi_memory_take(struct weft_axi_memory *memory, uint64_t cycle) {
    const struct weft_axi_request *request = memory->pins.request;
    const struct weft_axi_response *response = memory->pins.response;
    uint64_t due = cycle + memory->timing.latency;
    bool stays_ready = true;

    if (request->arvalid && response->arready) {
        memory->reads[memory->read_tail++ % WEFT_AXI_QUEUE] =
            (struct weft_axi_burst){request->araddr, due, request->arlen + 1, request->arid};
        stays_ready = memory->read_tail - memory->read_head < WEFT_AXI_QUEUE;
    }
    if (request->awvalid && response->awready) {
        memory->writes[memory->write_tail++ % WEFT_AXI_QUEUE] =
            (struct weft_axi_burst){request->awaddr, due, request->awlen + 1, request->awid};
        stays_ready &= memory->write_tail - memory->write_head < WEFT_AXI_QUEUE;
    }
    if (request->wvalid && response->wready) {
        struct weft_axi_beat *beat = &memory->beats[memory->beat_tail++ % WEFT_AXI_QUEUE];
        memcpy(beat->data, request->wdata, LINE);
        beat->strobe = request->wstrb;
        beat->due = due;
        spend_bandwidth(memory, &memory->write_time, cycle);
        stays_ready &=
            memory->beat_tail - memory->beat_head < WEFT_AXI_QUEUE && memory->timing.bandwidth >= LINE;
    }
    memory->is_hindered |= !stays_ready;
    memory->next_change = stays_ready ? MIN(memory->next_change, due) : 0;
}

/* Each of these two returns the cycle in which to call it again. */
static uint64_t offer_read_data(struct weft_axi_memory *memory, uint64_t cycle) {
    struct weft_axi_response *response = memory->pins.response;
    struct weft_axi_burst *burst = &memory->reads[memory->read_head % WEFT_AXI_QUEUE];
    if (burst->due > cycle || !has_bandwidth(memory, memory->read_time, cycle))
        return burst->due;
    const uint8_t *line = memory->resolve(memory->context, burst->address, false);
    if (line)
        memcpy(response->rdata, line, LINE);
    bool is_last = --burst->beats == 0, id = burst->id;
    response->rvalid = 1;
    response->rid = id;
    response->rresp = line ? 0 : DECODE_ERROR;
    response->rlast = is_last;
    burst->address += LINE;
    memory->read_head += is_last;
    spend_bandwidth(memory, &memory->read_time, cycle);
    return 0;
}

static bool store(struct weft_axi_memory *memory, uint64_t address, const struct weft_axi_beat *beat) {
    uint8_t *line = memory->resolve(memory->context, address, true);
    if (!line)
        return false;
    if (beat->strobe == UINT32_MAX) {
        memcpy(line, beat->data, LINE);
        return true;
    }
    for (uint32_t bytes = beat->strobe; bytes;) {
        unsigned first = __builtin_ctz(bytes);
        if ((bytes >> first & WORD_STROBES) == WORD_STROBES) {
            memcpy(line + first, beat->data + first, sizeof(uint32_t));
            bytes ^= (uint32_t)WORD_STROBES << first;
        } else {
            line[first] = beat->data[first];
            bytes &= bytes - 1;
        }
    }
    return true;
}

static uint64_t offer_write_response(struct weft_axi_memory *memory, uint64_t cycle) {
    const struct weft_axi_burst burst = memory->writes[memory->write_head % WEFT_AXI_QUEUE];
    uint32_t head = memory->beat_head;
    /* The last beat will bring a call of its own. */
    if (memory->beat_tail - head < burst.beats)
        return UINT64_MAX;
    uint64_t due = MAX(burst.due, memory->beats[(head + burst.beats - 1) % WEFT_AXI_QUEUE].due);
    if (due > cycle)
        return due;
    bool stored = true;
    for (uint64_t beat = 0; beat < burst.beats; beat++)
        stored &= store(memory, burst.address + beat * LINE, &memory->beats[(head + beat) % WEFT_AXI_QUEUE]);
    memory->beat_head = head + burst.beats;
    memory->write_head++;
    struct weft_axi_response *response = memory->pins.response;
    response->bvalid = 1;
    response->bid = burst.id;
    response->bresp = stored ? 0 : DECODE_ERROR;
    return 0;
}

/* Each channel drifts in and out of long stalls, and has short ones between them. */
static uint32_t draw_stalls(struct weft_axi_memory *memory) {
    memory->random = memory->random * 6364136223846793005U + 1442695040888963407U;
    uint32_t bits = memory->random >> 32;
    uint32_t rare = bits & bits >> 5 & bits >> 10 & bits >> 15;
    memory->stalled ^= rare & (memory->stalled | (uint32_t)(memory->random >> 24));
    return memory->stalled | (bits >> 20 & bits >> 25);
}

/* The channels that a slave may hold up for as long as it likes, so that a master whose valid waits for ready
   hangs: an address waits for the first of its data, and data waits for its address. */
static uint32_t waiting_for_valid(const struct weft_axi_memory *memory) {
    const struct weft_axi_request *request = memory->pins.request;
    bool data_is_due = memory->checker.addressed != memory->checker.finished;
    return (request->arvalid ? 0 : READ_ADDRESS) | (request->awvalid && request->wvalid ? 0 : WRITE_ADDRESS) |
           (request->wvalid && data_is_due ? 0 : WRITE_DATA);
}

/* AXI orders the answers of one id only. */
static void shuffle_reads(struct weft_axi_memory *memory) {
    struct weft_axi_burst *first = &memory->reads[memory->read_head % WEFT_AXI_QUEUE];
    struct weft_axi_burst *second = &memory->reads[(memory->read_head + 1) % WEFT_AXI_QUEUE], held = *first;
    if (memory->read_tail - memory->read_head > 1 && first->id != second->id && memory->random >> 63) {
        *first = *second;
        *second = held;
    }
}

static uint32_t misbehave(struct weft_axi_memory *memory) {
    uint32_t stalls = draw_stalls(memory);
    shuffle_reads(memory);
    return memory->timing.stall_seed % 2 ? stalls | waiting_for_valid(memory) : stalls;
}

/* Returns whether any ready is low. */
static bool set_readies(struct weft_axi_memory *memory, uint64_t cycle, uint32_t stalls) {
    struct weft_axi_response *response = memory->pins.response;
    response->arready = memory->read_tail - memory->read_head < WEFT_AXI_QUEUE && !(stalls & READ_ADDRESS);
    response->awready = memory->write_tail - memory->write_head < WEFT_AXI_QUEUE && !(stalls & WRITE_ADDRESS);
    response->wready = memory->beat_tail - memory->beat_head < WEFT_AXI_QUEUE && !(stalls & WRITE_DATA) &&
                       has_bandwidth(memory, memory->write_time, cycle);
    return !response->arready || !response->awready || !response->wready;
}

enum weft_change weft_axi_memory_answer(struct weft_axi_memory *memory, uint64_t cycle) {
    struct weft_axi_response *response = memory->pins.response;
    bool was_hindered = memory->is_hindered;
    uint32_t stalls = 0;
    uint64_t next_change = UINT64_MAX;
    if (memory->is_hindered) {
        stalls = memory->timing.stall_seed ? misbehave(memory) : 0;
        memory->is_hindered = set_readies(memory, cycle, stalls) || memory->timing.stall_seed;
        next_change = memory->is_hindered ? 0 : UINT64_MAX;
    }

    /* The device takes every answer at once; the checker holds it to that. */
    response->rvalid = response->bvalid = 0;
    if (memory->read_tail != memory->read_head && !(stalls & READ_DATA)) {
        uint64_t due = offer_read_data(memory, cycle);
        next_change = MIN(next_change, due);
    }
    if (memory->write_tail != memory->write_head && !(stalls & WRITE_RESPONSE)) {
        uint64_t due = offer_write_response(memory, cycle);
        next_change = MIN(next_change, due);
    }
    memory->next_change = next_change;
    return was_hindered ? WEFT_CHANGE_ANY : next_change ? WEFT_CHANGE_NONE : WEFT_CHANGE_GATEWAY;
}

/* The AXI memory model. */
#include "sim/axi_memory.h"

#include <string.h>
#include <sys/param.h>

enum {
    LINE = WEFT_LIMIT_LINE_BYTES,
    DECODE_ERROR = 3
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
    pins->response->rvalid = pins->response->bvalid = 0;
    weft_axi_memory_drive(memory, 0);
}

/* Books one beat of a direction's bandwidth. What is left of this cycle's bytes carries over. */
static void spend_bandwidth(const struct weft_axi_memory *memory, uint64_t *time, uint64_t cycle) {
    uint64_t now = cycle * memory->timing.bandwidth;
    *time = (*time > now ? *time : now) + LINE;
}

static bool has_bandwidth(const struct weft_axi_memory *memory, uint64_t time, uint64_t cycle) {
    return time < (cycle + 1) * memory->timing.bandwidth;
}

void weft_axi_memory_sample(struct weft_axi_memory *memory, uint64_t cycle) {
    const struct weft_axi_request *request = memory->pins.request;
    struct weft_axi_response *response = memory->pins.response;
    uint64_t due = cycle + memory->timing.latency;
    if (memory->timing.stall_seed)
        weft_axi_check(&memory->checker, request, response);

    if (request->arvalid && response->arready)
        memory->reads[memory->read_tail++ % WEFT_AXI_QUEUE] =
            (struct weft_axi_burst){request->araddr, due, request->arlen + 1, request->arid};
    if (request->awvalid && response->awready)
        memory->writes[memory->write_tail++ % WEFT_AXI_QUEUE] =
            (struct weft_axi_burst){request->awaddr, due, request->awlen + 1, request->awid};
    if (request->wvalid && response->wready) {
        struct weft_axi_beat *beat = &memory->beats[memory->beat_tail++ % WEFT_AXI_QUEUE];
        memcpy(beat->data, request->wdata, LINE);
        beat->strobe = request->wstrb;
        beat->due = due;
        spend_bandwidth(memory, &memory->write_time, cycle);
    }
}

static void offer_read_data(struct weft_axi_memory *memory, uint64_t cycle) {
    struct weft_axi_response *response = memory->pins.response;
    struct weft_axi_burst *burst = &memory->reads[memory->read_head % WEFT_AXI_QUEUE];
    if (burst->due > cycle || !has_bandwidth(memory, memory->read_time, cycle))
        return;
    const uint8_t *line = memory->resolve(memory->context, burst->address, false);
    if (line)
        memcpy(response->rdata, line, LINE);
    response->rvalid = 1;
    response->rid = burst->id;
    response->rresp = line ? 0 : DECODE_ERROR;
    response->rlast = --burst->beats == 0;
    burst->address += LINE;
    memory->read_head += burst->beats == 0;
    spend_bandwidth(memory, &memory->read_time, cycle);
}

static bool store(struct weft_axi_memory *memory, uint64_t address, const struct weft_axi_beat *beat) {
    uint8_t *line = memory->resolve(memory->context, address, true);
    if (!line)
        return false;
    if (beat->strobe == UINT32_MAX) {
        memcpy(line, beat->data, LINE);
    } else {
        for (uint32_t bytes = beat->strobe; bytes; bytes &= bytes - 1)
            line[__builtin_ctz(bytes)] = beat->data[__builtin_ctz(bytes)];
    }
    return true;
}

static void offer_write_response(struct weft_axi_memory *memory, uint64_t cycle) {
    const struct weft_axi_burst *burst = &memory->writes[memory->write_head % WEFT_AXI_QUEUE];
    if (burst->due > cycle || memory->beat_tail - memory->beat_head < burst->beats ||
        memory->beats[(memory->beat_head + burst->beats - 1) % WEFT_AXI_QUEUE].due > cycle)
        return;
    bool stored = true;
    for (uint64_t beat = 0; beat < burst->beats; beat++)
        stored &=
            store(memory, burst->address + beat * LINE, &memory->beats[memory->beat_head++ % WEFT_AXI_QUEUE]);
    memory->pins.response->bvalid = 1;
    memory->pins.response->bid = burst->id;
    memory->pins.response->bresp = stored ? 0 : DECODE_ERROR;
    memory->write_head++;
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

void weft_axi_memory_drive(struct weft_axi_memory *memory, uint64_t cycle) {
    struct weft_axi_response *response = memory->pins.response;
    uint32_t stalls = memory->timing.stall_seed ? misbehave(memory) : 0;
    uint32_t reads = memory->read_tail - memory->read_head, writes = memory->write_tail - memory->write_head;
    uint32_t beats = memory->beat_tail - memory->beat_head;
    bool may_write = has_bandwidth(memory, memory->write_time, cycle);

    /* The device takes every answer at once; the checker holds it to that. */
    response->rvalid = response->bvalid = 0;
    if (reads && !(stalls & READ_DATA))
        offer_read_data(memory, cycle);
    if (writes && !(stalls & WRITE_RESPONSE))
        offer_write_response(memory, cycle);

    response->arready = reads < WEFT_AXI_QUEUE && !(stalls & READ_ADDRESS);
    response->awready = writes < WEFT_AXI_QUEUE && !(stalls & WRITE_ADDRESS);
    response->wready = beats < WEFT_AXI_QUEUE && may_write && !(stalls & WRITE_DATA);
    memory->quiet = !(reads | writes | beats) && may_write && !stalls;
}

uint64_t weft_axi_memory_still_cycles(const struct weft_axi_memory *memory, uint64_t cycle) {
    const struct weft_axi_request *request = memory->pins.request;
    const struct weft_axi_response *response = memory->pins.response;
    if (memory->timing.stall_seed || request->arvalid || request->awvalid || request->wvalid ||
        response->rvalid || response->bvalid || !response->wready)
        return 0;
    uint64_t due = UINT64_MAX;
    if (memory->read_head != memory->read_tail)
        due = memory->reads[memory->read_head % WEFT_AXI_QUEUE].due;
    if (memory->write_head != memory->write_tail)
        due = MIN(due, memory->writes[memory->write_head % WEFT_AXI_QUEUE].due);
    return due > cycle ? due - cycle - 1 : 0;
}

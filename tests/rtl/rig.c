/* Opens and resets a channel to a simulated device, and collects its records. */
#include "tests/rtl/rig.h"

#include "runtime/driver/dma_packets.h"
#include "sim/sim_transport.h"

void rig_open(struct rig *rig, uint64_t stall_seed) {
    struct weft_message error;
    rig->transport = bench_transport(stall_seed);
    rig->machine = weft_sim_machine(rig->transport);
    if (!weft_channel_open(&rig->channel, rig->transport, &error))
        fail_msg("%s", error.text);
}

void rig_close(struct rig *rig) {
    weft_channel_close(&rig->channel);
    if (rig->machine->error_message)
        fail_msg("%s", rig->machine->error_message);
    rig->transport->ops->close(rig->transport);
}

void rig_reset(struct rig *rig) {
    struct weft_message error;
    if (rig->machine->error_message)
        fail_msg("%s", rig->machine->error_message);
    uint64_t started = weft_clock_now() - rig->machine->edges;
    if (!weft_channel_reset(&rig->channel, &error) || !weft_channel_check(&rig->channel, &error))
        fail_msg("%s", error.text);
    /* The pin restarts the count of edges, which otherwise keeps up with the clock of a busy machine. */
    assert_in_range(weft_clock_now() - rig->machine->edges, started, started + 1000);
}

uint32_t rig_collect(struct rig *rig, struct weft_outcome *outcome) {
    uint32_t tag = 0;
    for (int slice = 0; weft_channel_collect(&rig->channel, &tag, outcome) != WEFT_COLLECTED; slice++) {
        assert_true(slice < 1000);
        rig->transport->ops->wait_interrupt(rig->transport, 1000);
    }
    return tag;
}

uint32_t packet_header(uint32_t op, uint32_t engine, uint32_t tag, uint32_t length) {
    return (uint32_t)WEFT_MARK_PACKET << WEFT_HEADER_MARK | op << WEFT_HEADER_OP |
           engine << WEFT_HEADER_ENGINE | tag << WEFT_HEADER_TAG | length;
}

struct weft_packet fill_packet(uint32_t address, uint32_t bytes) {
    struct weft_packet packet = {0};
    weft_fill_packet(&(struct weft_fill){.address = address, .bytes = bytes, .pattern_bytes = 1}, &packet);
    return packet;
}

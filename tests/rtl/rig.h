/* A simulated device with a channel and no driver, for tests that make packets and stray words themselves. */
#ifndef WEFT_TEST_RTL_RIG_H
#define WEFT_TEST_RTL_RIG_H

#include "runtime/driver/channel.h"
#include "tests/rtl/bench.h"

struct rig {
    struct weft_transport *transport;
    struct weft_machine *machine;
    struct weft_channel channel;
};

void rig_open(struct rig *rig, uint64_t stall_seed);
void rig_close(struct rig *rig);
/* Through the CONTROL register. Fails the test if the channel has to fall back on the reset pin. */
void rig_reset(struct rig *rig);

/* Waits for a record, and returns its tag. */
uint32_t rig_collect(struct rig *rig, struct weft_outcome *outcome);

uint32_t packet_header(uint32_t op, uint32_t engine, uint32_t tag, uint32_t length);
/* Of zeros. */
struct weft_packet fill_packet(uint32_t address, uint32_t bytes);

#endif

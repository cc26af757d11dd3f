/* The Verilated weft_gateway_bench, as C sees it. */
#ifndef WEFT_TEST_GATEWAY_BENCH_H
#define WEFT_TEST_GATEWAY_BENCH_H

#include "sim/model/model.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GATEWAY_CLIENTS = 3
};

/* As request_kind_e. */
enum gateway_kind {
    GATEWAY_READ,
    GATEWAY_WRITE,
    GATEWAY_ATOMIC,
};

struct gateway_request {
    uint32_t kind, op, id, address, operand, strobe_or_expected, unordered, length;
};

WEFT_RTL_STRUCT gateway_offer {
    uint32_t valid, keeps_turn;
    struct gateway_request request;
    uint8_t data[32];
};

/* The pops and the pulses have a bit for each client. */
WEFT_RTL_STRUCT gateway_reply {
    uint32_t request_pop, store_pop, answered, answer_id, atomics_written, acked, acked_id, acked_lines;
    uint8_t data[32];
};

struct gateway_pins {
    uint8_t *rst, *smallest, *dma_ends;
    struct gateway_offer *offers;
    const struct gateway_reply *reply;
    struct weft_axi_pins memory;
};

/* Replaces the model with one whose registers start at the seed's random values. */
struct gateway_pins gateway_open(int seed);
void gateway_evaluate(bool clock);

#ifdef __cplusplus
}
#endif

#endif

/* The Verilated operators of weft_arith_bench.sv, for C. */
#ifndef WEFT_TESTS_ARITH_BENCH_H
#define WEFT_TESTS_ARITH_BENCH_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum unit {
    UNIT_FMA,
    UNIT_MUL,
    UNIT_FLOAT_MISC,
    UNIT_DIVIDER,
    UNIT_SERIAL_DIVIDER,
    UNIT_DOUBLE /* its operands and results have their halves in lanes 0 and 1 */
};

struct operands {
    uint32_t a, b, c;
};

struct bench_inputs {
    bool reset, valid;
    uint8_t op, rounding, tag;
    struct operands operands[BENCH_LANES];
};

struct bench_outputs {
    uint32_t results[BENCH_LANES];
    bool valid; /* only from UNIT_DIVIDER on, like the tag */
    bool serial_ready;
    uint8_t tag;
};

struct bench;

struct bench *bench_create(void);
void bench_destroy(struct bench *bench);
unsigned bench_latency(const struct bench *bench, enum unit unit);
unsigned bench_double_divide_latency(const struct bench *bench);

/* Gives one unit the inputs for one clock edge, and returns what it shows after that edge. */
struct bench_outputs bench_step(struct bench *bench, enum unit unit, const struct bench_inputs *inputs);

#ifdef __cplusplus
}
#endif

#endif

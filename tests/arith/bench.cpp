// The shim between bench.h and Verilator's class.
#include "tests/arith/bench.h"

#include "Vweft_arith_bench.h"

struct bench {
    VerilatedContext context;
    Vweft_arith_bench model{&context};
};

bench *bench_create(void) {
    bench *created = new bench;
    created->model.eval();
    return created;
}

void bench_destroy(bench *bench) {
    delete bench;
}

unsigned bench_latency(const bench *bench, unit unit) {
    return (bench->model.latencies_o >> (8 * unit)) & 0xff;
}

unsigned bench_double_divide_latency(const bench *bench) {
    return bench->model.latencies_o >> (8 * (UNIT_DOUBLE + 1));
}

bench_outputs bench_step(bench *bench, unit unit, const bench_inputs *inputs) {
    Vweft_arith_bench &model = bench->model;
    model.rst_i = inputs->reset;
    model.valid_i = inputs->valid << unit;
    model.op_i = inputs->op;
    model.rounding_i = inputs->rounding;
    model.tag_i = inputs->tag;
    for (int lane = 0; lane < BENCH_LANES; lane++) {
        model.a_i[lane] = inputs->operands[lane].a;
        model.b_i[lane] = inputs->operands[lane].b;
        model.c_i[lane] = inputs->operands[lane].c;
    }
    model.clk_i = 0;
    model.eval();
    model.clk_i = 1;
    model.eval();

    bench_outputs outputs = {};
    outputs.serial_ready = model.serial_ready_o;
    if (unit >= UNIT_DIVIDER) {
        int index = unit - UNIT_DIVIDER;
        outputs.results[0] = model.results_o[index];
        outputs.results[1] = model.results_o[index] >> 32;
        outputs.valid = model.valids_o[index];
        outputs.tag = model.tags_o[index];
    } else {
        const uint32_t *results[] = {model.fma_o.data(), model.mul_o.data(), model.float_misc_o.data()};
        std::copy_n(results[unit], BENCH_LANES, outputs.results);
    }
    return outputs;
}

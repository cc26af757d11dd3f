/* Divergence, calls, barriers, fairness and the handing out of work-items, in shapes that a compiler would
 * avoid. */
#include "tests/rtl/bench.h"

#include <string.h>

enum reg {
    ID = 2,
    OUT,
    VALUE,
    ADDRESS,
    SCRATCH
};

static struct program program;
static uint32_t results[4096];

static void begin(void) {
    program.count = 0;
    emit_id(&program, ID, WEFT_ITEM_LOCAL_ID);
    emit_element(&program, OUT, 0, 2);
}

static void finish(void) {
    emit_store(&program, WORD, VALUE, OUT, 0);
    emit_exit(&program);
}

static struct weft_counters run(struct bench *bench, struct bench_launch *launch) {
    memset(results, 0, sizeof results);
    launch->arguments[0] = bench_buffer(bench, results, sizeof results);
    launch->arguments[1] = bench_buffer(bench, results, 64);
    bench_run(bench, &launch->job, WEFT_FAULT_NONE);
    bench_read(bench, launch->arguments[0], results, sizeof results);
    return launch->job.outcome.counters;
}

/* A function that lies after its caller must still end before the caller's other lanes go on. */
static void lanes_reconverge_after_a_call(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    uint32_t lanes = weft_driver_shape(bench.driver)->lanes;
    begin();
    emit_i(&program, IMMEDIATE, AND, VALUE, ID, 1);
    emit_branch(&program, EQUAL, VALUE, ZERO, 2);
    emit_jump(&program, LINK, 4);
    emit_addi(&program, VALUE, VALUE, 10);
    finish();
    emit_addi(&program, VALUE, VALUE, 100);
    emit_i(&program, JALR, 0, ZERO, LINK, 0);
    bench_prepare(&bench, &launch, &program, 1, lanes);
    assert_int_equal(run(&bench, &launch).warp_instructions, program.count);
    for (uint32_t item = 0; item < lanes; item++)
        assert_int_equal(results[item], item % 2 ? 111 : 10);
    bench_close(&bench);
}

static void an_indirect_jump_sends_each_lane_its_own_way(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    begin();
    emit_i(&program, IMMEDIATE, AND, SCRATCH, ID, 7);
    emit_addi(&program, VALUE, ZERO, 0);
    emit(&program, ADDRESS << 7 | AUIPC);
    emit_shift_add(&program, ADDRESS, SCRATCH, 2, ADDRESS);
    emit_i(&program, JALR, 0, ZERO, ADDRESS, 12);
    for (int step = 0; step < 8; step++)
        emit_addi(&program, VALUE, VALUE, 1);
    finish();
    bench_prepare(&bench, &launch, &program, 1, 13);
    run(&bench, &launch);
    for (uint32_t item = 0; item < 13; item++)
        assert_int_equal(results[item], 8 - item % 8);
    bench_close(&bench);
}

/* Of each four items, one leaves early, and the rest reach two different barrier instructions. */
static void a_barrier_counts_the_lanes_that_are_left(void **state) {
    (void)state;
    struct bench bench = bench_open(3);
    struct bench_launch launch;
    uint32_t size = bench_items(&bench) / 2 - 1, staying = size - (size + 3) / 4;
    begin();
    emit_constant(&program, ADDRESS, WEFT_ADDRESS_LOCAL);
    emit_store(&program, WORD, ZERO, ADDRESS, 0);
    emit_barrier(&program);
    emit_i(&program, IMMEDIATE, AND, SCRATCH, ID, 3);
    emit_branch(&program, NOT_EQUAL, SCRATCH, ZERO, 2);
    emit_exit(&program);
    emit_addi(&program, VALUE, ZERO, 1);
    emit_branch(&program, EQUAL, SCRATCH, VALUE, 4);
    for (int arm = 0; arm < 2; arm++) {
        emit_atomic(&program, ATOMIC_ADD, ZERO, ADDRESS, VALUE);
        emit_barrier(&program);
        emit_jump(&program, ZERO, 4 - 3 * arm);
    }
    emit_i(&program, LOAD, WORD, VALUE, ADDRESS, 0);
    finish();
    bench_prepare(&bench, &launch, &program, 5, size);
    launch.job.launch.local_bytes = 4;
    run(&bench, &launch);
    for (uint32_t item = 0; item < 5 * size; item++)
        assert_int_equal(results[item], item % size % 4 ? staying : 0);
    bench_close(&bench);
}

/* The lane that wins waits at a higher address than those that spin. */
static void a_spin_lock_ends(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    begin();
    emit_argument(&program, ADDRESS, 1);
    emit_addi(&program, SCRATCH, ZERO, 1);
    emit_atomic(&program, ATOMIC_SWAP, VALUE, ADDRESS, SCRATCH);
    emit_branch(&program, NOT_EQUAL, VALUE, ZERO, -1);
    emit_i(&program, WEFT_OPCODE_LOAD_VOLATILE, WORD, VALUE, ADDRESS, 4);
    emit_addi(&program, VALUE, VALUE, 1);
    emit_store(&program, WORD, VALUE, ADDRESS, 4);
    emit_store(&program, WORD, ZERO, ADDRESS, 0);
    finish();
    bench_prepare(&bench, &launch, &program, 4, 8);
    run(&bench, &launch);
    uint64_t tickets = 0;
    for (int item = 0; item < 32; item++)
        tickets |= UINT64_C(1) << results[item] % 64;
    assert_int_equal(tickets, (uint64_t)UINT32_MAX << 1);
    bench_close(&bench);
}

static void check_ids(struct bench *bench, struct random *random) {
    struct bench_launch launch;
    uint32_t size[3], extent[3], offset[3];
    bench_prepare(bench, &launch, &program, 1, 1);
    for (int d = 0; d < 3; d++) {
        size[d] = launch.parameters[WEFT_PARAM_LOCAL_SIZE + d] = random_between(random, 1, d ? 2 : 4);
        launch.parameters[WEFT_PARAM_GROUP_COUNT + d] = random_between(random, 1, 3);
        extent[d] = size[d] * launch.parameters[WEFT_PARAM_GROUP_COUNT + d];
        offset[d] = launch.parameters[WEFT_PARAM_GLOBAL_OFFSET + d] = random_below(random, 4);
    }
    launch.job.launch.uses_barrier = random_chance(random, 50);
    run(bench, &launch);
    for (uint32_t place = 0; place < 4096; place++) {
        uint32_t expected = 1;
        for (int d = 0; d < 3; d++) {
            uint32_t id = (place >> 4 * (2 - d) & 15) - offset[d];
            expected = id < extent[d] && expected ? expected << 8 | id / size[d] << 4 | id % size[d] : 0;
        }
        assert_int_equal(results[place], expected);
    }
}

static void shift_in_id(uint32_t target, uint32_t which) {
    emit_i(&program, IMMEDIATE, SHIFT_LEFT, target, target, 4);
    emit_id(&program, SCRATCH, which);
    emit_add(&program, target, target, SCRATCH);
}

static void every_work_item_runs_once_with_its_ids(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    struct random random = {9};
    program.count = 0;
    emit_addi(&program, OUT, ZERO, 0);
    emit_addi(&program, VALUE, ZERO, 1);
    for (int d = 0; d < 3; d++) {
        shift_in_id(OUT, WEFT_ITEM_GLOBAL_ID + d);
        shift_in_id(VALUE, WEFT_ITEM_GROUP_ID + d);
        shift_in_id(VALUE, WEFT_ITEM_LOCAL_ID + d);
    }
    emit_argument(&program, ADDRESS, 0);
    emit_shift_add(&program, OUT, OUT, 2, ADDRESS);
    emit_atomic(&program, ATOMIC_ADD, ZERO, OUT, VALUE);
    emit_exit(&program);
    for (int round = 0; round < 40; round++)
        check_ids(&bench, &random);
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_reconverge_after_a_call),
        cmocka_unit_test(an_indirect_jump_sends_each_lane_its_own_way),
        cmocka_unit_test(a_barrier_counts_the_lanes_that_are_left),
        cmocka_unit_test(a_spin_lock_ends),
        cmocka_unit_test(every_work_item_runs_once_with_its_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

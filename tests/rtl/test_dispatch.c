/* The handing out of work-items: each runs once with its own ids, and the usual ranges fill warps quickly. */
#include "tests/rtl/bench.h"

#include <string.h>

enum {
    MOST_ITEMS = 1500,
    HASH_FACTOR = 1021
};

static struct program program;

struct range {
    uint32_t size[3], count[3], offset[3];
    bool uses_barrier;
};

static uint32_t extent(const struct range *range, int d) {
    return range->size[d] * range->count[d];
}

static uint32_t items_of(const struct range *range) {
    return extent(range, 0) * extent(range, 1) * extent(range, 2);
}

static void prepare(struct bench *bench, struct bench_launch *launch, const struct range *range) {
    bench_prepare(bench, launch, &program, 1, 1);
    memcpy(launch->parameters + WEFT_PARAM_LOCAL_SIZE, range->size, sizeof range->size);
    memcpy(launch->parameters + WEFT_PARAM_GROUP_COUNT, range->count, sizeof range->count);
    memcpy(launch->parameters + WEFT_PARAM_GLOBAL_OFFSET, range->offset, sizeof range->offset);
    launch->job.launch.uses_barrier = range->uses_barrier;
}

/* Adds a hash of the group and local ids to the word that the global ids choose. */
static void write_id_program(void) {
    enum {
        PLACE = 5,
        HASH,
        FACTOR,
        ID
    };
    program.count = 0;
    emit_addi(&program, PLACE, ZERO, 0);
    emit_addi(&program, HASH, ZERO, 1);
    for (int d = 0; d < 3; d++) {
        emit_argument(&program, FACTOR, 1 + d);
        emit_id(&program, ID, WEFT_ITEM_GLOBAL_ID + d);
        emit_mul(&program, ID, ID, FACTOR);
        emit_add(&program, PLACE, PLACE, ID);
        emit_addi(&program, FACTOR, ZERO, HASH_FACTOR);
        for (uint32_t kind = WEFT_ITEM_LOCAL_ID; kind <= WEFT_ITEM_GROUP_ID; kind += WEFT_ITEM_LOCAL_ID) {
            emit_mul(&program, HASH, HASH, FACTOR);
            emit_id(&program, ID, kind + d);
            emit_add(&program, HASH, HASH, ID);
        }
    }
    emit_argument(&program, ID, 0);
    emit_shift_add(&program, PLACE, PLACE, 2, ID);
    emit_atomic(&program, ATOMIC_ADD, ZERO, PLACE, HASH);
    emit_exit(&program);
}

static struct range draw_range(struct random *random, uint32_t largest_group) {
    static const uint32_t sizes[] = {1, 1, 1, 1, 2, 2, 3, 4, 5, 8, 12, 16, 33, 64, 256};
    for (;;) {
        struct range range = {.uses_barrier = random_chance(random, 30)};
        for (int d = 0; d < 3; d++) {
            bool is_used = random_chance(random, d ? 50 : 90);
            range.size[d] = is_used ? RANDOM_PICK(random, sizes) : 1;
            range.count[d] = is_used ? random_between(random, 1, 1 << random_below(random, 11)) : 1;
            range.offset[d] = random_chance(random, 50) ? -random_below(random, 20) : random_u32(random);
        }
        if (range.size[0] * range.size[1] * range.size[2] <= largest_group &&
            (uint64_t)extent(&range, 0) * extent(&range, 1) * extent(&range, 2) <= MOST_ITEMS)
            return range;
    }
}

static void every_work_item_runs_once_with_its_ids(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    struct random random = {9};
    write_id_program();
    for (int round = 0; round < 80; round++) {
        uint32_t results[MOST_ITEMS + 1] = {0}, buffer = bench_buffer(&bench, results, sizeof results);
        struct range range = draw_range(&random, bench_items(&bench));
        struct bench_launch launch;
        prepare(&bench, &launch, &range);
        launch.arguments[0] = buffer;
        for (uint32_t d = 0, pitch = 1; d < 3; pitch *= extent(&range, (int)d++)) {
            launch.arguments[1 + d] = pitch;
            launch.arguments[0] -= (uint32_t)sizeof *results * pitch * range.offset[d];
        }
        bench_run(&bench, &launch.job, WEFT_FAULT_NONE);
        bench_read(&bench, buffer, results, sizeof results);
        for (uint32_t item = 0; item <= MOST_ITEMS; item++) {
            uint32_t hash = 1, rest = item;
            for (int d = 0; d < 3; rest /= extent(&range, d++)) {
                uint32_t id = rest % extent(&range, d);
                hash = (hash * HASH_FACTOR + id % range.size[d]) * HASH_FACTOR + id / range.size[d];
            }
            assert_int_equal(results[item], item < items_of(&range) ? hash : 0);
        }
    }
    bench_close(&bench);
}

static void a_warp_is_filled_in_a_cycle_for_each_dimension(void **state) {
    (void)state;
    enum {
        START_CYCLES = 500
    };
    static const struct range ranges[] = {
        {.size = {64, 1, 1}, .count = {256, 1, 1}},
        {.size = {16, 1, 1}, .count = {1024, 1, 1}, .uses_barrier = true},
        {.size = {1, 1, 1}, .count = {16384, 1, 1}},
        {.size = {2, 1, 1}, .count = {8192, 1, 1}},
        {.size = {16, 4, 1}, .count = {16, 16, 1}},
        {.size = {4, 4, 1}, .count = {32, 32, 1}},
        {.size = {1, 64, 1}, .count = {64, 4, 1}},
    };
    struct bench bench = bench_open(0);
    program.count = 0;
    emit_exit(&program);
    for (const struct range *range = ranges; range < ranges + WEFT_COUNT(ranges); range++) {
        struct bench_launch launch;
        prepare(&bench, &launch, range);
        launch.job.launch.unit_mask = 1;
        bench_run(&bench, &launch.job, WEFT_FAULT_NONE);
        uint64_t lanes = weft_driver_shape(bench.driver)->lanes, warps = items_of(range) / lanes;
        assert_int_equal(launch.job.outcome.counters.lane_instructions, items_of(range));
        assert_int_equal(launch.job.outcome.counters.warp_instructions, warps);
        /* Two lanes store their ids a word at a time, and take one row at a time. */
        uint64_t cycles = warps * (extent(range, 1) > 1 ? 2 : 1) *
                          (lanes > 2            ? 1
                           : range->size[0] > 1 ? 3
                                                : 6);
        assert_in_range(launch.job.outcome.end - launch.job.outcome.start, warps,
                        cycles * 9 / 8 + START_CYCLES);
    }
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_work_item_runs_once_with_its_ids),
        cmocka_unit_test(a_warp_is_filled_in_a_cycle_for_each_dimension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

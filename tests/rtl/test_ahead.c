/* A warp that runs ahead: random programs against a model of one work-item, and the cycles that it takes. */
#include "tests/rtl/bench.h"

#include <string.h>

enum {
    /* Few, so that most instructions need a result that is still in the pipeline. */
    FIRST_VALUE = 8,
    VALUES = 6,
    TABLE = FIRST_VALUE + VALUES,
    TABLE_MASK,
    OWN_GLOBAL,
    OWN_LOCAL,
    ADDRESS,
    FIRST_COUNTER,
    DEEPEST = 2,
};

enum {
    TABLE_WORDS = 1 << 15,
    OWN_BYTES = 8,
    ITEM_SHIFT = 6,
    MOST_ITEMS = 256,
    MOST_STEPS = 400,
    FLOAT = 0x53,
};

enum action {
    ADD,
    ADD_CONSTANT,
    MULTIPLY,
    DIVIDE,
    DOUBLE_AS_FLOAT,
    LOOK_UP,
    LOAD_OWN,
    STORE_OWN,
    ADD_ATOMICALLY,
    CALL,
    BARRIER,
    SKIP,
    OPEN_LOOP,
    CLOSE_LOOP,
};

struct step {
    enum action action;
    uint32_t rd, a, b, constant;
    uint32_t size, offset; /* of an access, to the memory at register b */
    uint32_t target;       /* a step */
    uint32_t first_word;
};

struct item {
    uint8_t global[OWN_BYTES];
    uint32_t values[VALUES];
    uint8_t rest[(1 << ITEM_SHIFT) - OWN_BYTES - 4 * VALUES];
};

static struct program program;
static struct step steps[MOST_STEPS];
static uint32_t step_count, table[TABLE_WORDS];

static uint32_t any_value(struct random *random) {
    return FIRST_VALUE + random_below(random, VALUES);
}

static void add_steps(struct random *random, uint32_t count, uint32_t depth) {
    static const enum action actions[] = {
        ADD,     ADD,     ADD,     ADD_CONSTANT, ADD_CONSTANT, MULTIPLY,  DIVIDE,    DOUBLE_AS_FLOAT,
        LOOK_UP, LOOK_UP, LOOK_UP, LOAD_OWN,     LOAD_OWN,     STORE_OWN, STORE_OWN, ADD_ATOMICALLY,
        CALL,    BARRIER, SKIP,    SKIP,         OPEN_LOOP};
    for (uint32_t i = 0; i < count && step_count < MOST_STEPS - DEEPEST - 1; i++) {
        uint32_t index = step_count++;
        struct step *step = &steps[index];
        step->action = actions[random_below(random, sizeof actions / sizeof *actions)];
        if ((step->action == BARRIER && depth) || (step->action >= SKIP && depth == DEEPEST))
            step->action = ADD;
        step->rd = any_value(random);
        step->a = any_value(random);
        step->b = any_value(random);
        step->constant = random_below(random, 2048);
        step->size = step->action == ADD_ATOMICALLY ? WORD : random_below(random, 3);
        step->offset = random_below(random, OWN_BYTES) >> step->size << step->size;
        if (step->action >= LOAD_OWN && step->action <= ADD_ATOMICALLY)
            step->b = OWN_GLOBAL + random_below(random, 2);
        if (step->action == OPEN_LOOP) {
            step->rd = FIRST_COUNTER + depth;
            step->a = random_below(random, 2) ? step->a : ZERO;
        }
        if (step->action >= SKIP)
            add_steps(random, 1 + random_below(random, 8), depth + 1);
        if (step->action == OPEN_LOOP)
            steps[step_count++] = (struct step){.action = CLOSE_LOOP, .rd = step->rd, .target = index + 1};
        step->target = step_count;
    }
}

static int32_t distance_to(uint32_t word) {
    return (int32_t)(word - program.count);
}

static void emit_step(const struct step *step, uint32_t function) {
    switch (step->action) {
    case ADD:
        emit_add(&program, step->rd, step->a, step->b);
        break;
    case ADD_CONSTANT:
        emit_addi(&program, step->rd, step->a, (int32_t)step->constant);
        break;
    case MULTIPLY:
        emit_mul(&program, step->rd, step->a, step->b);
        break;
    case DIVIDE:
        emit_divu(&program, step->rd, step->a, step->b);
        break;
    case DOUBLE_AS_FLOAT:
        emit_r(&program, FLOAT, 0x68, 0, 1, step->a, 1);
        emit_r(&program, FLOAT, 0x00, 0, 1, 1, 1);
        emit_r(&program, FLOAT, 0x70, 0, step->rd, 1, 0);
        break;
    case LOOK_UP:
        emit_r(&program, REGISTER, 0, AND, ADDRESS, step->a, TABLE_MASK);
        emit_shift_add(&program, ADDRESS, ADDRESS, 2, TABLE);
        emit_i(&program, LOAD, WORD, step->rd, ADDRESS, 0);
        break;
    case LOAD_OWN:
        emit_i(&program, LOAD, step->size == WORD ? WORD : step->size | UNSIGNED, step->rd, step->b,
               (int32_t)step->offset);
        break;
    case STORE_OWN:
        emit_store(&program, step->size, step->a, step->b, (int32_t)step->offset);
        break;
    case ADD_ATOMICALLY:
        emit_addi(&program, ADDRESS, step->b, (int32_t)step->offset);
        emit_atomic(&program, ATOMIC_ADD, step->rd, ADDRESS, step->a);
        break;
    case CALL:
        emit_jump(&program, LINK, distance_to(function));
        break;
    case BARRIER:
        emit_barrier(&program);
        break;
    case SKIP:
        emit_branch(&program, LESS_UNSIGNED, step->a, step->b, distance_to(steps[step->target].first_word));
        break;
    case OPEN_LOOP:
        emit_i(&program, IMMEDIATE, AND, step->rd, step->a, 1);
        emit_addi(&program, step->rd, step->rd, 2);
        break;
    case CLOSE_LOOP:
        emit_addi(&program, step->rd, step->rd, -1);
        emit_branch(&program, NOT_EQUAL, step->rd, ZERO, distance_to(steps[step->target].first_word));
        break;
    }
}

/* Returns where the function is. Jumps forward are right only once it has run before. */
static uint32_t emit_steps(uint32_t function) {
    program.count = 0;
    emit_element(&program, OWN_GLOBAL, 0, ITEM_SHIFT);
    emit_argument(&program, TABLE, 1);
    emit_constant(&program, TABLE_MASK, TABLE_WORDS - 1);
    emit_constant(&program, OWN_LOCAL, WEFT_ADDRESS_LOCAL);
    emit_id(&program, ADDRESS, WEFT_ITEM_LOCAL_ID);
    emit_shift_add(&program, OWN_LOCAL, ADDRESS, 3, OWN_LOCAL);
    emit_store(&program, WORD, ZERO, OWN_LOCAL, 0);
    emit_store(&program, WORD, ZERO, OWN_LOCAL, 4);
    for (int32_t i = 0; i < VALUES; i++)
        emit_i(&program, LOAD, WORD, FIRST_VALUE + i, OWN_GLOBAL, OWN_BYTES + 4 * i);
    for (uint32_t i = 0; i < step_count; i++) {
        steps[i].first_word = program.count;
        emit_step(&steps[i], function);
    }
    steps[step_count].first_word = program.count;
    for (int32_t i = 0; i < VALUES; i++)
        emit_store(&program, WORD, FIRST_VALUE + i, OWN_GLOBAL, OWN_BYTES + 4 * i);
    emit_exit(&program);
    function = program.count;
    emit_add(&program, FIRST_VALUE, FIRST_VALUE, FIRST_VALUE + 1);
    emit_i(&program, JALR, 0, ZERO, LINK, 0);
    return function;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void model(struct item *item) {
    uint32_t x[32] = {0};
    uint8_t local[OWN_BYTES] = {0};
    memcpy(x + FIRST_VALUE, item->values, sizeof item->values);
    for (uint32_t i = 0; i < step_count;) {
        const struct step *step = &steps[i++];
        uint32_t a = x[step->a], b = x[step->b], *rd = &x[step->rd];
        uint8_t *own = (step->b == OWN_LOCAL ? local : item->global) + step->offset;
        switch (step->action) {
        case ADD:
            *rd = a + b;
            break;
        case ADD_CONSTANT:
            *rd = a + step->constant;
            break;
        case MULTIPLY:
            *rd = a * b;
            break;
        case DIVIDE:
            *rd = b ? a / b : UINT32_MAX;
            break;
        case DOUBLE_AS_FLOAT:
            *rd = bits_of(2 * (float)a);
            break;
        case LOOK_UP:
            *rd = table[a % TABLE_WORDS];
            break;
        case LOAD_OWN:
            *rd = 0;
            memcpy(rd, own, (size_t)1 << step->size);
            break;
        case STORE_OWN:
            memcpy(own, &a, (size_t)1 << step->size);
            break;
        case ADD_ATOMICALLY:
            memcpy(rd, own, sizeof *rd);
            a += *rd;
            memcpy(own, &a, sizeof a);
            break;
        case CALL:
            x[FIRST_VALUE] += x[FIRST_VALUE + 1];
            break;
        case BARRIER:
            break;
        case SKIP:
            i = a < b ? step->target : i;
            break;
        case OPEN_LOOP:
            *rd = (a & 1) + 2;
            break;
        case CLOSE_LOOP:
            i = --*rd ? step->target : i;
            break;
        }
    }
    memcpy(item->values, x + FIRST_VALUE, sizeof item->values);
}

static void check_random_program(struct bench *bench, struct random *random, uint32_t table_address,
                                 uint32_t count) {
    static struct item items[MOST_ITEMS], results[MOST_ITEMS];
    struct bench_launch launch;
    uint32_t lanes = weft_driver_shape(bench->driver)->lanes;
    step_count = 0;
    add_steps(random, 60, 0);
    /* The first round has no addresses to jump to yet, so it takes the start. */
    for (uint32_t i = 0; i <= step_count; i++)
        steps[i].first_word = 0;
    emit_steps(emit_steps(0));
    memset(items, 0, sizeof items);
    for (uint32_t i = 0; i < count; i++)
        for (int value = 0; value < VALUES; value++)
            items[i].values[value] = table[random_below(random, TABLE_WORDS)];

    bench_prepare(bench, &launch, &program, 1, count);
    launch.job.launch.uses_barrier = true;
    launch.job.launch.local_bytes = (count + lanes) * OWN_BYTES;
    launch.arguments[0] = bench_buffer(bench, items, count * sizeof *items);
    launch.arguments[1] = table_address;
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);
    bench_read(bench, launch.arguments[0], results, count * sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        model(&items[i]);
    assert_memory_equal(results, items, count * sizeof *items);
}

/* From one work-item to enough warps that they run ahead only while others wait at a barrier or have ended.
 */
static void random_programs_give_each_work_item_its_own_result(void **state) {
    (void)state;
    struct random random = {15};
    for (uint32_t i = 0; i < TABLE_WORDS; i++)
        table[i] = random_below(&random, UINT32_MAX);
    for (uint64_t stall_seed = 0; stall_seed < 2; stall_seed++) {
        struct bench bench = bench_open(stall_seed);
        uint32_t lanes = weft_driver_shape(bench.driver)->lanes, most = bench_items(&bench);
        uint32_t table_address = bench_buffer(&bench, table, sizeof table);
        const uint32_t counts[] = {1, 1, 2, lanes, 3 * lanes - 1, 10 * lanes < most ? 10 * lanes : most};
        for (size_t round = 0; round < 48; round++)
            check_random_program(&bench, &random, table_address,
                                 counts[round % (sizeof counts / sizeof *counts)]);
        bench_close(&bench);
    }
}

static struct weft_outcome run_alone(void) {
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    bench_prepare(&bench, &launch, &program, 1, 1);
    launch.arguments[0] = bench_buffer(&bench, table, sizeof table);
    bench_run(&bench, &launch.job, WEFT_FAULT_NONE);
    bench_close(&bench);
    return launch.job.outcome;
}

/* Each instruction needs the one before it, and the branch in the middle goes either way. */
static void a_lone_warp_takes_under_three_cycles_an_instruction(void **state) {
    (void)state;
    program.count = 0;
    emit_addi(&program, FIRST_COUNTER, ZERO, 1000);
    emit_addi(&program, FIRST_VALUE, ZERO, 1);
    uint32_t loop = program.count;
    emit_shift_add(&program, FIRST_VALUE, FIRST_VALUE, 2, FIRST_VALUE);
    emit_add(&program, FIRST_VALUE, FIRST_VALUE, FIRST_COUNTER);
    emit_i(&program, IMMEDIATE, AND, ADDRESS, FIRST_VALUE, 64);
    emit_branch(&program, EQUAL, ADDRESS, ZERO, 2);
    emit_addi(&program, FIRST_VALUE, FIRST_VALUE, 3);
    emit_addi(&program, FIRST_COUNTER, FIRST_COUNTER, -1);
    emit_branch(&program, NOT_EQUAL, FIRST_COUNTER, ZERO, distance_to(loop));
    emit_exit(&program);
    struct weft_outcome outcome = run_alone();
    assert_in_range(outcome.end - outcome.start, 6000, 3 * outcome.counters.warp_instructions);
}

/* A load that misses, about a hundred cycles of other work, and a use of the value before or after that work.
 */
static uint64_t cycles_with_use(bool before_work) {
    program.count = 0;
    emit_argument(&program, TABLE, 0);
    emit_addi(&program, FIRST_COUNTER, ZERO, 20);
    uint32_t loop = program.count;
    emit_i(&program, LOAD, WORD, FIRST_VALUE, TABLE, 0);
    for (int i = 0; i < 3; i++)
        emit_addi(&program, TABLE, TABLE, 1500);
    for (int i = 0; i <= 50; i++)
        emit_add(&program, ADDRESS, ADDRESS, i == (before_work ? 0 : 50) ? FIRST_VALUE : ADDRESS);
    emit_addi(&program, FIRST_COUNTER, FIRST_COUNTER, -1);
    emit_branch(&program, NOT_EQUAL, FIRST_COUNTER, ZERO, distance_to(loop));
    emit_exit(&program);
    struct weft_outcome outcome = run_alone();
    return outcome.end - outcome.start;
}

static void a_lone_warp_waits_for_a_load_only_when_it_needs_the_value(void **state) {
    (void)state;
    const uint64_t loads = 20, memory_cycles = 40;
    assert_in_range(cycles_with_use(false), 1, cycles_with_use(true) - loads * memory_cycles);
}

/* Each work-item adds one to a register that only the first in its hardware lane has set. */
static void later_work_items_start_at_the_exits_target(void **state) {
    (void)state;
    static uint32_t counts[4 * MOST_ITEMS];
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    uint32_t items = 4 * bench_items(&bench), firsts = 0;
    program.count = 0;
    emit_addi(&program, FIRST_VALUE, ZERO, 0);
    emit_addi(&program, FIRST_VALUE, FIRST_VALUE, 1);
    emit_element(&program, ADDRESS, 0, 2);
    emit_store(&program, WORD, FIRST_VALUE, ADDRESS, 0);
    emit_jump(&program, WEFT_LINK_EXIT, distance_to(1));
    for (int round = 0; round < 2; round++) {
        bench_prepare(&bench, &launch, &program, items, 1);
        launch.arguments[0] = bench_buffer(&bench, NULL, sizeof counts);
        bench_run(&bench, &launch.job, WEFT_FAULT_NONE);
    }
    bench_read(&bench, launch.arguments[0], counts, sizeof counts);
    for (uint32_t i = 0; i < items; i++) {
        assert_in_range(counts[i], 1, items);
        firsts += counts[i] == 1;
    }
    assert_int_equal(counts[0], 1);
    assert_in_range(firsts, 1, bench_items(&bench));
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_give_each_work_item_its_own_result),
        cmocka_unit_test(a_lone_warp_takes_under_three_cycles_an_instruction),
        cmocka_unit_test(a_lone_warp_waits_for_a_load_only_when_it_needs_the_value),
        cmocka_unit_test(later_work_items_start_at_the_exits_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

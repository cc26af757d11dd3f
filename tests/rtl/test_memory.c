/* The memory path under random bus stalls: random loads, stores and atomics in all three address spaces
   against a sequential model. Items own interleaved halfwords or words, so they share banks, words and lines,
   but no byte. */
#include "tests/rtl/bench.h"

#include <stdlib.h>
#include <string.h>

enum space {
    GLOBAL,
    LOCAL,
    PRIVATE,
    SPACES
};

enum {
    CELLS = 8,          /* of each item, in each space; the first half are words, the rest halfwords */
    FAR = 1 << 15,      /* between an item's global cells, so that they fight over the cache */
    PRIVATE_STEP = 128, /* likewise */
    MOST_ITEMS = 1024,
    STEPS = 150,
};

enum reg {
    SUM = 2,
    VALUE,
    ADDRESS,
    SLOT, /* the item's place among its neighbours, shuffled */
    SCRATCH,
};

struct lane {
    uint32_t sum;
    uint8_t cells[SPACES][CELLS][4];
};

struct access {
    enum space space;
    uint32_t cell, size, offset;
};

static uint32_t cell_size(uint32_t cell) {
    return cell < CELLS / 2 ? WORD : HALF;
}

static void emit_address(struct program *program, const struct access *access, uint32_t items) {
    if (access->space == PRIVATE) {
        emit_constant(program, ADDRESS, WEFT_ADDRESS_STACK_TOP - (access->cell + 1) * PRIVATE_STEP);
        return;
    }
    emit_constant(program, ADDRESS,
                  access->space == LOCAL ? WEFT_ADDRESS_LOCAL + access->cell * items * 4
                                         : access->cell * FAR);
    emit_i(program, IMMEDIATE, SHIFT_LEFT, SCRATCH, SLOT, cell_size(access->cell));
    emit_add(program, ADDRESS, ADDRESS, SCRATCH);
    if (access->space == GLOBAL) {
        emit_argument(program, SCRATCH, 0);
        emit_add(program, ADDRESS, ADDRESS, SCRATCH);
    }
}

/* sum = 3 x sum + value, so that every load shows in the result. */
static void absorb(struct program *program) {
    emit_shift_add(program, SUM, SUM, 1, SUM);
    emit_add(program, SUM, SUM, VALUE);
}

static uint8_t *bytes_of(struct lane *lane, const struct access *access) {
    return lane->cells[access->space][access->cell] + access->offset;
}

static void add_store(struct program *program, struct lane *lanes, uint32_t items,
                      const struct access *access) {
    emit_address(program, access, items);
    emit_store(program, access->size, SUM, ADDRESS, access->offset);
    emit_addi(program, VALUE, SLOT, 1234);
    absorb(program);
    for (uint32_t slot = 0; slot < items; slot++) {
        memcpy(bytes_of(&lanes[slot], access), &lanes[slot].sum, 1 << access->size);
        lanes[slot].sum = 3 * lanes[slot].sum + slot + 1234;
    }
}

static void add_load(struct program *program, struct lane *lanes, uint32_t items, const struct access *access,
                     struct random *random) {
    bool is_signed = access->size == WORD || random_chance(random, 50);
    emit_address(program, access, items);
    emit_i(program, random_chance(random, 20) ? WEFT_OPCODE_LOAD_VOLATILE : LOAD,
           access->size | (is_signed ? 0 : UNSIGNED), VALUE, ADDRESS, access->offset);
    absorb(program);
    for (uint32_t slot = 0; slot < items; slot++) {
        uint32_t value = 0, sign = is_signed ? UINT32_C(1) << ((8 << access->size) - 1) : 0;
        memcpy(&value, bytes_of(&lanes[slot], access), 1 << access->size);
        lanes[slot].sum = 3 * lanes[slot].sum + ((value ^ sign) - sign);
    }
}

static void add_atomic(struct program *program, struct lane *lanes, uint32_t items,
                       const struct access *access, struct random *random) {
    static const uint32_t funct5[] = {0x00, 0x01, 0x04, 0x08, 0x0c, 0x10, 0x14, 0x18, 0x1c, 0x05, 0x05};
    uint32_t op = random_below(random, WEFT_COUNT(funct5));
    emit_address(program, access, items);
    /* The two compare-and-swaps expect what is there, and one more than that. */
    emit_i(program, LOAD, WORD, VALUE, ADDRESS, 0);
    emit_addi(program, VALUE, VALUE, op == 10);
    emit_atomic(program, funct5[op], VALUE, ADDRESS, SUM);
    absorb(program);
    for (uint32_t slot = 0; slot < items; slot++) {
        uint32_t old = 0, b = lanes[slot].sum;
        memcpy(&old, bytes_of(&lanes[slot], access), sizeof old);
        bool less = (int32_t)old < (int32_t)b, below = old < b;
        const uint32_t results[] = {
            old + b,         b, old ^ b, old | b, old & b, less ? old : b, less ? b : old, below ? old : b,
            below ? b : old, b, old};
        memcpy(bytes_of(&lanes[slot], access), &results[op], sizeof old);
        lanes[slot].sum = 3 * b + old;
    }
}

static void add_step(struct program *program, struct lane *lanes, uint32_t items, struct random *random) {
    struct access access = {.space = random_below(random, SPACES), .cell = random_below(random, CELLS)};
    access.size = random_between(random, BYTE, cell_size(access.cell));
    access.offset = random_below(random, 1 << (cell_size(access.cell) - access.size)) << access.size;
    if (access.size == WORD && access.space != PRIVATE && random_chance(random, 50))
        add_atomic(program, lanes, items, &access, random);
    else if (random_chance(random, 45))
        add_store(program, lanes, items, &access);
    else
        add_load(program, lanes, items, &access, random);
}

static void check_program(struct bench *bench, struct random *random) {
    static struct program program;
    static struct lane lanes[MOST_ITEMS];
    static uint32_t sums[MOST_ITEMS];
    uint32_t items = bench_items(bench),
             shuffle = random_chance(random, 50) ? 1 : random_below(random, items) | 1;

    program.count = 0;
    emit_id(&program, SLOT, WEFT_ITEM_LOCAL_ID);
    emit_addi(&program, SCRATCH, ZERO, shuffle);
    emit_mul(&program, SLOT, SLOT, SCRATCH);
    emit_i(&program, IMMEDIATE, AND, SLOT, SLOT, items - 1);
    emit_addi(&program, SUM, SLOT, 0);
    for (uint32_t slot = 0; slot < items; slot++)
        lanes[slot].sum = slot;
    for (uint32_t i = 0; i < SPACES * CELLS; i++)
        add_store(&program, lanes, items, &(struct access){i / CELLS, i % CELLS, cell_size(i % CELLS), 0});
    for (int step = 0; step < STEPS; step++)
        add_step(&program, lanes, items, random);
    emit_element(&program, ADDRESS, 1, 2);
    emit_store(&program, WORD, SUM, ADDRESS, 0);
    emit_exit(&program);

    struct bench_launch launch;
    bench_prepare(bench, &launch, &program, 1, items);
    launch.job.launch.local_bytes = CELLS * items * 4;
    launch.job.launch.private_bytes = CELLS * PRIVATE_STEP;
    launch.arguments[0] = bench_buffer(bench, NULL, CELLS * FAR);
    launch.arguments[1] = bench_buffer(bench, NULL, sizeof sums);
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);

    bench_read(bench, launch.arguments[1], sums, sizeof sums);
    for (uint32_t item = 0; item < items; item++)
        assert_int_equal(sums[item], lanes[item * shuffle % items].sum);
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        uint32_t bytes = 1 << cell_size(cell);
        bench_read(bench, launch.arguments[0] + cell * FAR, sums, items * bytes);
        for (uint32_t slot = 0; slot < items; slot++)
            assert_memory_equal((uint8_t *)sums + slot * bytes, lanes[slot].cells[GLOBAL][cell], bytes);
    }
}

static void random_accesses_match_the_model(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct bench bench = bench_open(seed);
        struct random random = {seed};
        check_program(&bench, &random);
        bench_close(&bench);
    }
}

/* The epochs that empty the caches run out after 16,383 launches. A word that is read in the first launch and
   in those around the wrap must be fresh each time. */
static void caches_are_empty_in_every_launch(void **state) {
    (void)state;
    static struct program copy, nothing;
    struct bench bench = bench_open(0);
    struct bench_launch copier, filler;
    emit_argument(&copy, ADDRESS, 0);
    emit_i(&copy, LOAD, WORD, VALUE, ADDRESS, 0);
    emit_store(&copy, WORD, VALUE, ADDRESS, 64);
    emit_exit(&copy);
    emit_exit(&nothing);
    bench_prepare(&bench, &copier, &copy, 1, 1);
    bench_prepare(&bench, &filler, &nothing, 1, 0);
    copier.arguments[0] = bench_buffer(&bench, NULL, 128);

    for (uint32_t launch = 1; launch <= 16386; launch++) {
        uint32_t seen = 0;
        if (launch > 1 && launch < 16384) {
            /* An empty group is refused at once, which is the quickest way through an epoch. */
            bench_run(&bench, &filler.job, WEFT_FAULT_BAD_PACKET);
            continue;
        }
        bench_write(&bench, copier.arguments[0], &launch, sizeof launch);
        bench_run(&bench, &copier.job, WEFT_FAULT_NONE);
        bench_read(&bench, copier.arguments[0] + 64, &seen, sizeof seen);
        assert_int_equal(seen, launch);
    }
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_accesses_match_the_model),
        cmocka_unit_test(caches_are_empty_in_every_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

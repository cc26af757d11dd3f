/* The memory path under random bus stalls: random loads, stores and atomics in all three address spaces
   against a sequential model, and what strides, scatters and streams may cost. Items own halfwords or words,
   so they share banks, words and lines, but no byte. At barriers they pass their cells on. */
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
    CELLS = 8,     /* of each item, in each space; the first half are words, the rest halfwords */
    FAR = 1 << 15, /* lines this far apart fight over the cache */
    PRIVATE_STEP = 128,
    MOST_ITEMS = 1024,
    STEPS = 80,
    LINE = WEFT_LIMIT_LINE_BYTES,
};

enum reg {
    SUM = 2,
    VALUE,
    ADDRESS,
    SLOT, /* the item's place among its neighbours, shuffled */
    SCRATCH,
    LEFT,
};

struct lane {
    uint32_t sum;
    uint8_t cells[SPACES][CELLS][4];
};

/* Bytes between items and between cells. Items that are 0 apart have their cells side by side. */
struct spacing {
    uint32_t item, cell;
};

struct layout {
    uint32_t items;
    struct spacing spacings[PRIVATE];
    bool any_store_order;
};

struct access {
    enum space space;
    uint32_t cell, size, offset;
};

static uint32_t cell_size(uint32_t cell) {
    return cell < CELLS / 2 ? WORD : HALF;
}

static void emit_address(struct program *program, const struct access *access, const struct layout *layout) {
    if (access->space == PRIVATE) {
        emit_constant(program, ADDRESS, WEFT_ADDRESS_STACK_TOP - (access->cell + 1) * PRIVATE_STEP);
        return;
    }
    struct spacing spacing = layout->spacings[access->space];
    emit_constant(program, ADDRESS,
                  (access->space == LOCAL ? WEFT_ADDRESS_LOCAL : 0) + access->cell * spacing.cell);
    if (spacing.item) {
        emit_constant(program, SCRATCH, spacing.item);
        emit_mul(program, SCRATCH, SCRATCH, SLOT);
    } else {
        emit_i(program, IMMEDIATE, SHIFT_LEFT, SCRATCH, SLOT, cell_size(access->cell));
    }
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

static void add_store(struct program *program, struct lane *lanes, const struct layout *layout,
                      const struct access *access) {
    emit_address(program, access, layout);
    emit_store(program, access->size, SUM, ADDRESS, access->offset);
    emit_addi(program, VALUE, SLOT, 1234);
    absorb(program);
    for (uint32_t slot = 0; slot < layout->items; slot++) {
        memcpy(bytes_of(&lanes[slot], access), &lanes[slot].sum, 1 << access->size);
        lanes[slot].sum = 3 * lanes[slot].sum + slot + 1234;
    }
}

static void add_load(struct program *program, struct lane *lanes, const struct layout *layout,
                     const struct access *access, struct random *random) {
    bool is_signed = access->size == WORD || random_chance(random, 50);
    emit_address(program, access, layout);
    emit_i(program, random_chance(random, 20) ? WEFT_OPCODE_LOAD_VOLATILE : LOAD,
           access->size | (is_signed ? 0 : UNSIGNED), VALUE, ADDRESS, access->offset);
    absorb(program);
    for (uint32_t slot = 0; slot < layout->items; slot++) {
        uint32_t value = 0, sign = is_signed ? UINT32_C(1) << ((8 << access->size) - 1) : 0;
        memcpy(&value, bytes_of(&lanes[slot], access), 1 << access->size);
        lanes[slot].sum = 3 * lanes[slot].sum + ((value ^ sign) - sign);
    }
}

static void add_atomic(struct program *program, struct lane *lanes, const struct layout *layout,
                       const struct access *access, struct random *random) {
    static const uint32_t funct5[] = {0x00, 0x01, 0x04, 0x08, 0x0c, 0x10, 0x14, 0x18, 0x1c, 0x05, 0x05};
    uint32_t op = random_below(random, WEFT_COUNT(funct5));
    emit_address(program, access, layout);
    /* The two compare-and-swaps expect what is there, and one more than that. */
    emit_i(program, LOAD, WORD, VALUE, ADDRESS, 0);
    emit_addi(program, VALUE, VALUE, op == 10);
    /* With no result, the warp goes on at once, and VALUE keeps what the load found. */
    emit_atomic(program, funct5[op], op < 9 && random_chance(random, 50) ? ZERO : VALUE, ADDRESS, SUM);
    absorb(program);
    for (uint32_t slot = 0; slot < layout->items; slot++) {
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

/* Every item takes over the global and local cells of the one `distance` further on. */
static void add_handover(struct program *program, struct lane *lanes, const struct layout *layout,
                         uint32_t distance) {
    static struct lane before[MOST_ITEMS];
    emit_barrier(program);
    emit_addi(program, SLOT, SLOT, distance);
    emit_i(program, IMMEDIATE, AND, SLOT, SLOT, layout->items - 1);
    memcpy(before, lanes, layout->items * sizeof *lanes);
    for (uint32_t slot = 0; slot < layout->items; slot++) {
        struct lane *next = &lanes[(slot + distance) % layout->items];
        next->sum = before[slot].sum;
        memcpy(next->cells[PRIVATE], before[slot].cells[PRIVATE], sizeof next->cells[PRIVATE]);
    }
}

static void add_step(struct program *program, struct lane *lanes, const struct layout *layout,
                     struct random *random) {
    struct access access = {.space = random_below(random, SPACES), .cell = random_below(random, CELLS)};
    access.size = random_between(random, BYTE, cell_size(access.cell));
    access.offset = random_below(random, 1 << (cell_size(access.cell) - access.size)) << access.size;
    bool writes = true;
    if (access.size == WORD && access.space != PRIVATE && random_chance(random, 50))
        add_atomic(program, lanes, layout, &access, random);
    else if (random_chance(random, 45))
        add_store(program, lanes, layout, &access);
    else
        writes = false;
    /* A load right behind the write finds it still in the queue. */
    if (writes && random_chance(random, 20))
        add_handover(program, lanes, layout, random_below(random, layout->items));
    if (!writes || random_chance(random, 50))
        add_load(program, lanes, layout, &access, random);
}

static void start_program(struct program *program, struct lane *lanes, uint32_t items, uint32_t shuffle) {
    program->count = 0;
    emit_id(program, SLOT, WEFT_ITEM_LOCAL_ID);
    emit_addi(program, SCRATCH, ZERO, shuffle);
    emit_mul(program, SLOT, SLOT, SCRATCH);
    emit_i(program, IMMEDIATE, AND, SLOT, SLOT, items - 1);
    emit_addi(program, SUM, SLOT, 0);
    for (uint32_t slot = 0; slot < items; slot++)
        lanes[slot].sum = slot;
}

static void check_sums(struct bench *bench, struct program *program, const struct lane *lanes,
                       const struct layout *layout, uint32_t cells) {
    static uint32_t sums[MOST_ITEMS];
    emit_argument(program, ADDRESS, 1);
    emit_shift_add(program, ADDRESS, SLOT, 2, ADDRESS);
    emit_store(program, WORD, SUM, ADDRESS, 0);
    emit_exit(program);

    struct bench_launch launch;
    bench_prepare(bench, &launch, program, 1, layout->items);
    launch.job.launch.uses_barrier = true;
    launch.job.launch.stores_in_any_order = layout->any_store_order;
    launch.job.launch.local_bytes = weft_driver_shape(bench->driver)->local_bytes;
    launch.job.launch.private_bytes = CELLS * PRIVATE_STEP;
    launch.arguments[0] = cells;
    launch.arguments[1] = bench_buffer(bench, NULL, sizeof sums);
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);
    bench_read(bench, launch.arguments[1], sums, layout->items * sizeof *sums);
    for (uint32_t slot = 0; slot < layout->items; slot++)
        assert_int_equal(sums[slot], lanes[slot].sum);
}

static void check_program(struct bench *bench, const struct layout *layout, struct random *random) {
    static struct program program;
    static struct lane lanes[MOST_ITEMS];
    struct spacing spacing = layout->spacings[GLOBAL];
    uint32_t cells = bench_buffer(bench, NULL, CELLS * spacing.cell + layout->items * (spacing.item + 4));

    start_program(&program, lanes, layout->items,
                  random_chance(random, 50) ? 1 : random_below(random, layout->items) | 1);
    for (uint32_t i = 0; i < SPACES * CELLS; i++)
        add_store(&program, lanes, layout, &(struct access){i / CELLS, i % CELLS, cell_size(i % CELLS), 0});
    for (int step = 0; step < STEPS; step++)
        add_step(&program, lanes, layout, random);
    check_sums(bench, &program, lanes, layout, cells);

    /* A second launch finds what has reached memory. */
    start_program(&program, lanes, layout->items, 1);
    for (uint32_t cell = 0; cell < CELLS; cell++)
        add_load(&program, lanes, layout, &(struct access){GLOBAL, cell, cell_size(cell), 0}, random);
    check_sums(bench, &program, lanes, layout, cells);
}

static void random_accesses_match_the_model(void **state) {
    (void)state;
    /* Side by side; in rows of even and odd lengths; and with all lines on one row of the cache. */
    static const struct spacing spacings[] = {
        {0, FAR}, {0, FAR + 4}, {8, FAR}, {1024, 4}, {36, 4}, {128, FAR}, {WEFT_LIMIT_SEGMENT_BYTES, 4}};
    for (uint64_t seed = 0; seed < 3 * WEFT_COUNT(spacings); seed++) {
        struct bench bench = bench_open(seed % 4 ? seed : 0);
        struct random random = {seed};
        const struct weft_device_shape *shape = weft_driver_shape(bench.driver);
        /* So few warps run ahead. */
        const uint32_t crowds[] = {bench_items(&bench), shape->lanes * shape->warps / 2,
                                   shape->lanes >> seed % 2};
        struct layout layout = {crowds[seed % 3], {spacings[seed / 3]}, .any_store_order = seed % 5 != 0};
        if (layout.spacings[GLOBAL].item == WEFT_LIMIT_SEGMENT_BYTES && layout.items > 32)
            layout.items = 32;
        layout.spacings[LOCAL] = random_chance(&random, 50)
                                     ? (struct spacing){0, layout.items * 4}
                                     : (struct spacing){shape->local_bytes / bench_items(&bench), 4};
        check_program(&bench, &layout, &random);
        bench_close(&bench);
    }
}

/* Each item does `access` at `turns` consecutive words of its row. */
static struct weft_counters walk_rows(struct bench *bench, uint32_t access, uint32_t items,
                                      uint32_t row_bytes, uint32_t turns) {
    static struct program program;
    program.count = 0;
    emit_id(&program, SLOT, WEFT_ITEM_LOCAL_ID);
    emit_constant(&program, SCRATCH, row_bytes);
    emit_mul(&program, SCRATCH, SCRATCH, SLOT);
    emit_argument(&program, ADDRESS, 0);
    emit_add(&program, ADDRESS, ADDRESS, SCRATCH);
    emit_constant(&program, LEFT, turns);
    emit(&program, access | WORD << 12 | ADDRESS << 15);
    absorb(&program);
    emit_addi(&program, ADDRESS, ADDRESS, 4);
    emit_addi(&program, LEFT, LEFT, -1);
    emit_branch(&program, NOT_EQUAL, LEFT, ZERO, -5);
    emit_exit(&program);

    struct bench_launch launch;
    bench_prepare(bench, &launch, &program, 1, items);
    launch.arguments[0] = bench_buffer(bench, NULL, items * row_bytes);
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);
    return launch.job.outcome.counters;
}

static void scattered_accesses_are_not_replayed_for_each_lane(void **state) {
    (void)state;
    enum {
        TURNS = 128,
        ROW = 1024
    };
    struct bench bench = bench_open(0);
    const struct weft_device_shape *shape = weft_driver_shape(bench.driver);
    uint32_t items = bench_items(&bench), passes = shape->warps * TURNS;

    /* Two lanes take a pass each, and sixteen lanes two passes through the eight banks. A cache with few more
       lines than there are rows loses some before their end. */
    uint32_t further = shape->lanes == 2 || shape->lanes == 16 ? passes : 0;
    struct weft_counters loads = walk_rows(&bench, LOAD | VALUE << 7, items, ROW, TURNS);
    if (shape->cache_bytes >= 4 * items * LINE) {
        assert_in_range(loads.replays, 1, further + passes / 2);
        assert_in_range(loads.lines_read, items * TURNS * 4 / LINE, items * TURNS * 5 / LINE);
    }

    /* Narrower units hold fewer lines back, and fewer warps drift too far apart along their rows. */
    uint32_t writers = shape->lanes == 2 ? 1 : shape->lanes == 8 && shape->warps == 32 ? items : shape->lanes;
    struct weft_counters stores = walk_rows(&bench, STORE, writers, ROW, TURNS);
    assert_int_equal(stores.replays, 0);
    assert_in_range(stores.lines_written, writers * TURNS * 4 / LINE, writers * TURNS * 6 / LINE);

    /* The replays of a program that does nothing in its loop. */
    uint64_t others = walk_rows(&bench, IMMEDIATE, items, ROW, 4).replays;
    uint32_t atomics = shape->warps * 4, parts = shape->lanes == 2 ? 2 : 1;
    assert_int_equal(walk_rows(&bench, ATOMIC, items, ROW, 4).replays - others, atomics * (parts - 1));
    assert_int_equal(walk_rows(&bench, ATOMIC | VALUE << 7, items, ROW, 4).replays - others,
                     atomics * (2 * parts - 1));
    bench_close(&bench);
}

static void a_lone_item_streams_by_whole_lines(void **state) {
    (void)state;
    enum {
        TURNS = 1024
    };
    struct bench bench = bench_open(0);
    assert_in_range(walk_rows(&bench, LOAD | VALUE << 7, 1, TURNS * 4, TURNS).load_hits, TURNS - 8,
                    TURNS + 8);
    assert_in_range(walk_rows(&bench, STORE, 1, TURNS * 4, TURNS).lines_written, TURNS * 4 / LINE,
                    TURNS * 5 / LINE);
    bench_close(&bench);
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
        cmocka_unit_test(scattered_accesses_are_not_replayed_for_each_lane),
        cmocka_unit_test(a_lone_item_streams_by_whole_lines),
        cmocka_unit_test(caches_are_empty_in_every_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

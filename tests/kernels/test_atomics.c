/* Atomics and locks, with every work-item after the same few words. */
#include "tests/kernels/common.h"

#include <string.h>

enum {
    GROUPS = 4,
    MOST_ITEMS = GROUPS * 48
};
enum operation {
    ADD,
    SUB,
    INC,
    DEC,
    AND,
    OR,
    XOR,
    MIN,
    MAX,
    MIN_SIGNED,
    MAX_SIGNED,
    XCHG,
    XCHG_FLOAT,
    CMPXCHG,
    OPERATIONS
};

static const char *const contend = SOURCE(
    void contend(volatile SPACE uint *words, global uint *seen, uint x) {
        seen[0] = atomic_add(words + 0, x);
        seen[1] = atomic_sub(words + 1, x);
        seen[2] = atomic_inc(words + 2);
        seen[3] = atomic_dec(words + 3);
        seen[4] = atomic_and(words + 4, ~(1u << x % 29));
        seen[5] = atomic_or(words + 5, 1u << x % 29);
        seen[6] = atomic_xor(words + 6, x);
        seen[7] = atomic_min(words + 7, x);
        seen[8] = atomic_max(words + 8, x);
        seen[9] = atomic_min((volatile SPACE int *)words + 9, (int)x);
        seen[10] = atomic_max((volatile SPACE int *)words + 10, (int)x);
        seen[11] = atomic_xchg(words + 11, x);
        seen[12] = as_uint(atomic_xchg((volatile SPACE float *)words + 12, as_float(x)));
        uint guess, found = 0;
        do
            found = atomic_cmpxchg(words + 13, guess = found, found + x);
        while (found != guess);
        seen[13] = found;
    }
    kernel void test(global uint *words, global uint *seen, global const uint *operands) {
        local uint copy[14];
        size_t me = get_local_id(0);
        global uint *own = words + 14 * get_group_id(0);
        if (IS_LOCAL && me < 14)
            copy[me] = own[me];
        barrier(CLK_LOCAL_MEM_FENCE);
        contend(WORDS, seen + 14 * get_global_id(0), operands[get_global_id(0)]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (IS_LOCAL && me < 14)
            own[me] = copy[me];
    });

static const uint32_t first_value = 0x5a5a5a5a;

static uint32_t apply(enum operation operation, uint32_t old, uint32_t x) {
    const uint32_t results[OPERATIONS] = {
        [ADD] = old + x,
        [SUB] = old - x,
        [INC] = old + 1,
        [DEC] = old - 1,
        [AND] = old & ~(1u << x % 29),
        [OR] = old | 1u << x % 29,
        [XOR] = old ^ x,
        [MIN] = x < old ? x : old,
        [MAX] = x > old ? x : old,
        [MIN_SIGNED] = (int32_t)x < (int32_t)old ? x : old,
        [MAX_SIGNED] = (int32_t)x > (int32_t)old ? x : old,
        [XCHG] = x,
        [XCHG_FLOAT] = x,
        [CMPXCHG] = old + x,
    };
    return results[operation];
}

/* Finds an order of the work-items in which each saw what the one before it left. */
static void check_serial(enum operation operation, uint32_t last_value, uint32_t (*seen)[OPERATIONS],
                         const uint32_t *operands, size_t count) {
    bool placed[MOST_ITEMS] = {0};
    uint32_t value = first_value;
    for (size_t step = 0; step < count; step++) {
        size_t next = count;
        /* Those that leave the value alone must go before one that changes it. */
        for (size_t i = 0; i < count; i++)
            if (!placed[i] && seen[i][operation] == value &&
                (next == count || apply(operation, value, operands[i]) == value))
                next = i;
        if (next == count)
            fail_msg("operation %d: no work-item saw %#x at step %zu", operation, value, step);
        placed[next] = true;
        value = apply(operation, value, operands[next]);
    }
    assert_int_equal(last_value, value);
}

static void check_contention(const struct fixture *fixture, const char *options, bool per_group) {
    size_t group = group_up_to(fixture, MOST_ITEMS / GROUPS), items = GROUPS * group;
    uint32_t words[GROUPS][OPERATIONS], seen[MOST_ITEMS][OPERATIONS], operands[MOST_ITEMS];
    memset(words, (uint8_t)first_value, sizeof words);
    fill_numbers(operands, MOST_ITEMS, UINT32_MAX, 1);
    cl_program program = build_program(fixture, contend, options);
    run_kernel_named(fixture, program, "test", RANGE(items, group),
                     ARGUMENTS(ARRAY(words), ARRAY(seen), ARRAY(operands)));
    size_t rivals = per_group ? group : items;
    for (size_t first = 0; first < items; first += rivals)
        for (enum operation operation = 0; operation < OPERATIONS; operation++)
            check_serial(operation, words[first / group][operation], seen + first, operands + first, rivals);
    assert_cl(clReleaseProgram(program));
}

static void global_atomics_happen_one_at_a_time(void **state) {
    check_contention(*state, "-D SPACE=global -D IS_LOCAL=0 -D WORDS=words", false);
}

static void local_atomics_happen_one_at_a_time(void **state) {
    check_contention(*state, "-D SPACE=local -D IS_LOCAL=1 -D WORDS=copy", true);
}

/* Each work-item has words of its own. The first 14 are in the order of `enum operation`. */
static const char *const at_the_edges = SOURCE(
    void operate(volatile SPACE uint *words, global uint *seen, uint x) {
        volatile SPACE int *ints = (volatile SPACE int *)words;
        seen[0] = NAMED(add)(ints + 0, (int)x);
        seen[1] = NAMED(sub)(ints + 1, (int)x);
        seen[2] = NAMED(inc)(ints + 2);
        seen[3] = NAMED(dec)(words + 3);
        seen[4] = NAMED(and)(ints + 4, ~(1 << x % 29));
        seen[5] = NAMED(or)(words + 5, 1u << x % 29);
        seen[6] = NAMED(xor)(ints + 6, (int)x);
        seen[7] = NAMED(min)(words + 7, x);
        seen[8] = NAMED(max)(words + 8, x);
        seen[9] = NAMED(min)(ints + 9, (int)x);
        seen[10] = NAMED(max)(ints + 10, (int)x);
        seen[11] = NAMED(xchg)(ints + 11, (int)x);
        seen[12] = as_uint(atomic_xchg((volatile SPACE float *)words + 12, as_float(x)));
        seen[13] = NAMED(cmpxchg)(ints + 13, (int)x, (int)~x);
    }
    kernel void test(global uint (*words)[14], global uint (*seen)[14], global const uint *operands) {
        local uint copies[4][14];
        size_t me = get_global_id(0);
        local uint *copy = copies[get_local_id(0)];
        for (int i = 0; IS_LOCAL && i < 14; i++)
            copy[i] = words[me][i];
        write_mem_fence(CLK_LOCAL_MEM_FENCE);
        operate(WORDS, seen[me], operands[me]);
        read_mem_fence(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; IS_LOCAL && i < 14; i++)
            words[me][i] = copy[i];
    });

static void check_edges(const struct fixture *fixture, const char *options) {
    /* As floats, these include both zeros, a denormal, and quiet and signalling NaNs. */
    static const uint32_t edges[] = {0,          1,          INT32_MAX, 1U << 31, (1U << 31) + 1,
                                     UINT32_MAX, 0x7f800001, 0xffff};
    enum {
        EDGES = WEFT_COUNT(edges),
        PAIRS = EDGES * EDGES
    };
    uint32_t words[PAIRS][OPERATIONS], seen[PAIRS][OPERATIONS] = {0}, operands[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        operands[i] = edges[i % EDGES];
        for (enum operation operation = 0; operation < OPERATIONS; operation++)
            words[i][operation] = edges[i / EDGES];
    }
    cl_program program = build_program(fixture, at_the_edges, options);
    run_kernel_named(fixture, program, "test", RANGE(PAIRS, 4),
                     ARGUMENTS(ARRAY(words), ARRAY(seen), ARRAY(operands)));
    assert_cl(clReleaseProgram(program));
    for (size_t i = 0; i < PAIRS; i++)
        for (enum operation operation = 0; operation < OPERATIONS; operation++) {
            uint32_t old = edges[i / EDGES], x = operands[i];
            uint32_t expected = operation != CMPXCHG ? apply(operation, old, x) : old == x ? ~x : old;
            if (seen[i][operation] != old || words[i][operation] != expected)
                fail_msg("%s: operation %d on %#x with %#x gave %#x and left %#x", options, operation, old, x,
                         seen[i][operation], words[i][operation]);
        }
}

static void atomics_wrap_and_compare_rightly_under_both_names(void **state) {
#define GLOBAL_WORDS " -D SPACE=global -D IS_LOCAL=0 -D WORDS=words[me]"
#define LOCAL_WORDS " -D SPACE=local -D IS_LOCAL=1 -D WORDS=copy"
    check_edges(*state, "-D NAMED(name)=atomic_##name" GLOBAL_WORDS);
    check_edges(*state, "-D NAMED(name)=atomic_##name" LOCAL_WORDS);
    check_edges(*state, "-D NAMED(name)=atom_##name" GLOBAL_WORDS);
    check_edges(*state, "-D NAMED(name)=atom_##name" LOCAL_WORDS);
}

static void spin_lock_in_global_memory(void **state) {
    uint32_t lock[1] = {0}, total[1] = {0};
    run_source(*state, SOURCE(
        kernel void test(volatile global uint *lock, volatile global uint *total) {
            while (atomic_cmpxchg(lock, 0, 1) != 0) {
            }
            *total += get_global_id(0) + 1;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_xchg(lock, 0);
        }), RANGE(48, 12), ARGUMENTS(ARRAY(lock), ARRAY(total)));
    assert_int_equal(lock[0], 0);
    assert_int_equal(total[0], 48 * 49 / 2);
}

static void spin_lock_in_local_memory_taken_by_a_helper(void **state) {
    uint32_t totals[3];
    run_source(*state, SOURCE(
        __attribute__((noinline)) void take(volatile local uint *lock) {
            while (atomic_xchg(lock, 1)) {
            }
        }
        kernel void test(global uint *totals) {
            volatile local uint lock, total;
            lock = total = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            take(&lock);
            total += get_local_id(0) + 1;
            mem_fence(CLK_LOCAL_MEM_FENCE);
            atomic_xchg(&lock, 0);
            barrier(CLK_LOCAL_MEM_FENCE);
            totals[get_group_id(0)] = total;
        }), RANGE(WEFT_COUNT(totals) * 14, 14), ARGUMENTS(ARRAY(totals)));
    for (size_t i = 0; i < WEFT_COUNT(totals); i++)
        assert_int_equal(totals[i], 14 * 15 / 2);
}

static void work_items_wait_their_turn_on_a_volatile_word(void **state) {
    uint32_t turn[1] = {0}, order[12];
    run_source(*state, SOURCE(
        kernel void test(volatile global uint *turn, global uint *order) {
            uint mine = get_local_size(0) - 1 - get_local_id(0);
            while (*turn != mine) {
            }
            order[get_local_id(0)] = atomic_inc(turn);
        }), RANGE(WEFT_COUNT(order), WEFT_COUNT(order)), ARGUMENTS(ARRAY(turn), ARRAY(order)));
    for (size_t i = 0; i < WEFT_COUNT(order); i++)
        assert_int_equal(order[i], WEFT_COUNT(order) - 1 - i);
}

static void last_group_to_finish_sees_the_others_results(void **state) {
    enum {
        ITEMS = 40 * 4
    };
    uint32_t finished[1] = {0}, parts[ITEMS + 1] = {0};
    run_source(*state, SOURCE(
        kernel void test(global uint *finished, volatile global uint *parts) {
            parts[get_global_id(0)] += get_global_id(0) + 1;
            barrier(CLK_GLOBAL_MEM_FENCE);
            if (get_local_id(0) == 0 && atomic_inc(finished) == get_num_groups(0) - 1)
                for (size_t i = 0; i < get_global_size(0); i++)
                    parts[get_global_size(0)] += parts[i];
        }), RANGE(ITEMS, 4), ARGUMENTS(ARRAY(finished), ARRAY(parts)));
    assert_int_equal(parts[ITEMS], ITEMS * (ITEMS + 1) / 2);
}

/* The flag's line is written before the data's lines too, so it would be the first to leave the unit. */
static void a_flag_is_not_seen_before_the_data_that_it_announces(void **state) {
    enum {
        LINES = 300
    };
    static const char *const announcements[] = {"-DFLAG=volatile -DFENCE=", "-DFLAG= -DFENCE=fence()"};
    for (size_t i = 0; i < WEFT_COUNT(announcements); i++) {
        uint32_t flag[2] = {0}, data[8 * LINES] = {0}, seen[1] = {0};
        cl_program program = build_program(*state, SOURCE(
            __attribute__((noinline)) void fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
            kernel void test(FLAG global uint *flag, FLAG global uint *data, global uint *seen) {
                if (get_group_id(0) == 0) {
                    flag[1] = 1;
                    for (int line = 0; line < 300; line++)
                        data[8 * line] = 7;
                    FENCE;
                    flag[0] = 1;
                } else {
                    while (!*(volatile global uint *)flag) {
                    }
                    *seen = ((volatile global uint *)data)[8 * 299];
                }
            }), announcements[i]);
        run_kernel_named(*state, program, "test", RANGE(2, 1),
                         ARGUMENTS(ARRAY(flag), ARRAY(data), ARRAY(seen)));
        assert_int_equal(seen[0], 7);
        assert_cl(clReleaseProgram(program));
    }
}

static void a_work_item_reads_back_its_own_atomic(void **state) {
    uint32_t words[64], results[64];
    for (uint32_t i = 0; i < WEFT_COUNT(words); i++)
        words[i] = i;
    run_source(*state, SOURCE(
        kernel void test(global uint *words, global uint *results) {
            global uint *own = words + get_global_id(0);
            *own = *own * 2;
            atomic_add(own, 100);
            results[get_global_id(0)] = *own;
        }), RANGE(WEFT_COUNT(words), 0), ARGUMENTS(ARRAY(words), ARRAY(results)));
    for (uint32_t i = 0; i < WEFT_COUNT(words); i++)
        assert_int_equal(results[i], 2 * i + 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_atomics_happen_one_at_a_time),
        cmocka_unit_test(local_atomics_happen_one_at_a_time),
        cmocka_unit_test(atomics_wrap_and_compare_rightly_under_both_names),
        cmocka_unit_test(a_work_item_reads_back_its_own_atomic),
        cmocka_unit_test(last_group_to_finish_sees_the_others_results),
        cmocka_unit_test(a_flag_is_not_seen_before_the_data_that_it_announces),
        cmocka_unit_test(spin_lock_in_global_memory),
        cmocka_unit_test(spin_lock_in_local_memory_taken_by_a_helper),
        cmocka_unit_test(work_items_wait_their_turn_on_a_volatile_word),
    };
    return run_on_device(tests);
}

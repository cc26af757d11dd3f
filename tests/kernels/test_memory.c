/* The four address spaces: widths, layouts, ownership and ordering. */
#include "tests/kernels/common.h"

#include <string.h>

/* Neighbouring work-items share words, and each value passes through private, local and global memory. */
static void narrow_stores_leave_their_neighbours_alone(void **state) {
    enum {
        GROUP = 13,
        ITEMS = 3 * GROUP
    };
    int8_t chars[2 * ITEMS];
    int16_t shorts[2 * ITEMS];
    int32_t widened[ITEMS][2];
    memset(chars, 0x55, sizeof chars);
    memset(shorts, 0x55, sizeof shorts);
    run_source(*state, SOURCE(
        kernel void test(global char *chars, global short *shorts, global int2 *widened) {
            local char local_chars[13];
            local short local_shorts[13];
            volatile char own_chars[7];
            volatile short own_shorts[7];
            int me = get_global_id(0), slot = get_local_id(0);
            for (int i = 0; i < 7; i++) {
                own_chars[(me + i) % 7] = -me - i;
                own_shorts[(me + i) % 7] = -500 * me - i;
            }
            local_chars[12 - slot] = own_chars[(me + 3) % 7];
            local_shorts[12 - slot] = own_shorts[(me + 3) % 7];
            barrier(CLK_LOCAL_MEM_FENCE);
            chars[2 * me + 1] = local_chars[12 - slot];
            shorts[2 * me] = local_shorts[12 - slot];
            barrier(CLK_GLOBAL_MEM_FENCE);
            widened[me] = (int2)(chars[2 * me + 1], (ushort)shorts[2 * me]);
        }), RANGE(ITEMS, GROUP), ARGUMENTS(ARRAY(chars), ARRAY(shorts), ARRAY(widened)));
    for (int i = 0; i < ITEMS; i++) {
        const int8_t char_pair[] = {0x55, -i - 3};
        const int16_t short_pair[] = {-500 * i - 3, 0x5555};
        assert_memory_equal(&chars[2 * i], char_pair, sizeof char_pair);
        assert_memory_equal(&shorts[2 * i], short_pair, sizeof short_pair);
        assert_int_equal(widened[i][0], char_pair[1]);
        assert_int_equal(widened[i][1], (uint16_t)short_pair[0]);
    }
}

static void packed_fields_and_vectors_at_any_address(void **state) {
    enum {
        ITEMS = 32
    };
    struct __attribute__((packed)) record {
        uint8_t tag;
        uint32_t word;
        uint64_t wide;
        uint8_t bytes[4];
    } records[ITEMS], before[ITEMS];
    random_fill(&(struct random){1}, records, sizeof records);
    memcpy(before, records, sizeof records);
    run_source(*state, SOURCE(
        struct __attribute__((packed)) record { uchar tag; uint word; ulong wide; uchar bytes[4]; };
        kernel void test(global struct record *records) {
            global struct record *record = records + get_global_id(0);
            record->wide += record->word;
            record->word *= record->tag;
            vstore4(vload4(0, record->bytes).wzyx, 0, record->bytes);
        }), RANGE(ITEMS, 0), ARGUMENTS(ARRAY(records)));
    for (size_t i = 0; i < ITEMS; i++) {
        const struct record old = before[i];
        const struct record expected = {old.tag,
                                        old.word * old.tag,
                                        old.wide + old.word,
                                        {old.bytes[3], old.bytes[2], old.bytes[1], old.bytes[0]}};
        assert_memory_equal(&records[i], &expected, sizeof expected);
    }
}

static void structs_that_hold_pointers_keep_their_layout(void **state) {
    enum {
        ITEMS = 16
    };
    int32_t values[ITEMS], sizes[2];
    for (int i = 0; i < ITEMS; i++)
        values[i] = i;
    run_source(*state, SOURCE(
        struct node { char tag; global int *value; struct node *next; local int *shared; short weight; };
        __attribute__((noinline)) int walk(struct node node) {
            return *node.shared + *node.next->value * node.next->weight + node.next->tag;
        }
        kernel void test(global int *values, global int *sizes) {
            local int shared[16];
            int me = get_global_id(0);
            shared[me] = 1000 * me;
            struct node nodes[3];
            for (int i = 0; i < 3; i++)
                nodes[i] = (struct node){i, values + me, &nodes[(i + 1) % 3], shared + me, 10 + i};
            global int *targets[2] = {values + me, 0};
            *targets[sizeof(void *) != 8] = walk(nodes[me % 3]);
            sizes[0] = sizeof nodes;
            sizes[1] = (char *)&nodes[1].weight - (char *)nodes;
        }), RANGE(ITEMS, ITEMS), ARGUMENTS(ARRAY(values), ARRAY(sizes)));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(values[i], 1000 * i + i * (10 + (i + 1) % 3) + (i + 1) % 3);
    assert_int_equal(sizes[0], 3 * 40);
    assert_int_equal(sizes[1], 40 + 32);
}

static void constant_tables_strings_and_arguments(void **state) {
    int32_t results[12], offsets[] = {100, 200, 300, 400};
    run_source(*state, SOURCE(
        struct entry { char scale; long bias; constant char *name; };
        constant char one[] = "one", three[] = "three";
        constant struct entry table[] = {{2, -7, one}, {3, 1L << 33, three}};
        constant float4 weights = (float4)(1, 2, 3, 4);
        kernel void test(global int *results, constant int *offsets) {
            constant short squares[] = {0, 1, 4};
            int me = get_global_id(0);
            struct entry entry = table[me % 2];
            results[me] = entry.scale * entry.name[me % 3] + (entry.bias >> 30) + squares[me % 3] +
                          offsets[me % 4] + (int)weights.z;
        }), RANGE(WEFT_COUNT(results), 0), ARGUMENTS(ARRAY(results), ARRAY(offsets)));
    for (int i = 0; i < (int)WEFT_COUNT(results); i++) {
        int from_table = i % 2 ? 3 * "three"[i % 3] + 8 : 2 * "one"[i % 3] - 1;
        assert_int_equal(results[i], from_table + i % 3 * (i % 3) + offsets[i % 4] + 3);
    }
}

static void each_small_group_has_its_own_local_memory(void **state) {
    enum {
        GROUPS = 24
    };
    cl_kernel kernel = build_kernel(*state, SOURCE(
        kernel void test(global uint *results, volatile local uint *given) {
            volatile local uint declared[8];
            uint me = get_local_id(0), other = (me + 1) % get_local_size(0);
            declared[me] = given[me] = 0;
            for (int turn = 0; turn < 10; turn++) {
                barrier(CLK_LOCAL_MEM_FENCE);
                declared[other] += get_group_id(0);
                given[other] += 1000;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            results[get_global_id(0)] = declared[me] + given[me];
        }), "test");
    for (size_t group = 1; group <= 8; group++) {
        uint32_t results[GROUPS * 8];
        run_kernel(*state, kernel, RANGE(GROUPS * group, group), ARGUMENTS(ARRAY(results), LOCAL(4 * group)));
        for (size_t i = 0; i < GROUPS * group; i++)
            assert_int_equal(results[i], 10 * (i / group + 1000));
    }
    assert_cl(clReleaseKernel(kernel));
}

static void local_memory_is_per_group_even_with_no_barrier(void **state) {
    uint32_t results[40];
    run_source(*state, SOURCE(
        kernel void test(global uint *results) {
            volatile local uint own;
            own = get_group_id(0);
            own = own * 3;
            results[get_global_id(0)] = own;
        }), RANGE(WEFT_COUNT(results), 1), ARGUMENTS(ARRAY(results)));
    for (size_t i = 0; i < WEFT_COUNT(results); i++)
        assert_int_equal(results[i], 3 * i);
}

static void a_barrier_with_a_local_fence_orders_global_memory_too(void **state) {
    enum {
        TURNS = 9
    };
    size_t group = group_up_to(*state, 96);
    uint32_t values[2 * 96];
    for (uint32_t i = 0; i < WEFT_COUNT(values); i++)
        values[i] = i;
    run_source(*state, SOURCE(
        kernel void test(global uint *values) {
            size_t me = get_local_id(0), size = get_local_size(0);
            values += get_group_id(0) * size;
            for (int turn = 0; turn < 9; turn++) {
                uint taken = values[(me + 11) % size];
                barrier(CLK_LOCAL_MEM_FENCE);
                values[me] = taken + 1000;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        }), RANGE(2 * group, group), ARGUMENTS(ARRAY(values)));
    for (size_t i = 0; i < 2 * group; i++)
        assert_int_equal(values[i], i - i % group + (i + 11 * TURNS) % group + 1000 * TURNS);
}

/* A hash table far larger than any cache, in which each work-item reads what it has just written. */
static void scattered_updates_outlive_the_cache(void **state) {
    enum {
        ITEMS = 64,
        SLOTS = 1024
    };
    static uint32_t table[SLOTS][ITEMS], expected[SLOTS][ITEMS];
    run_source(*state, SOURCE(
        kernel void test(global uint *table) {
            uint me = get_global_id(0), x = me;
            for (int turn = 0; turn < 100; turn++) {
                x = x * 1664525 + 1013904223;
                uint slot = turn % 3 ? x >> 22 : x >> 30 << 8;
                x = table[slot * 64 + me] += x;
            }
        }), RANGE(ITEMS, 16), ARGUMENTS(ARRAY(table)));
    for (uint32_t item = 0; item < ITEMS; item++) {
        for (uint32_t turn = 0, x = item; turn < 100; turn++) {
            x = x * 1664525 + 1013904223;
            x = expected[turn % 3 ? x >> 22 : x >> 30 << 8][item] += x;
        }
    }
    assert_memory_equal(table, expected, sizeof table);
}

static void asynchronous_copies_in_both_directions(void **state) {
    enum {
        GROUPS = 3,
        LENGTH = 37
    };
    uint32_t input[GROUPS][LENGTH][2], output[GROUPS][LENGTH][3] = {0};
    random_fill(&(struct random){2}, input, sizeof input);
    run_source(*state, SOURCE(
        kernel void test(global uint *output, global const uint2 *input) {
            local uint2 pairs[37];
            local uint firsts[37];
            input += 37 * get_group_id(0);
            prefetch(input, 37);
            event_t event = async_work_group_copy(pairs, input, 37, 0);
            event = async_work_group_strided_copy(firsts, (global const uint *)input, 37, 2, event);
            wait_group_events(1, &event);
            for (size_t i = get_local_id(0); i < 37; i += get_local_size(0))
                firsts[i] ^= pairs[36 - i].y;
            barrier(CLK_LOCAL_MEM_FENCE);
            event = async_work_group_strided_copy(output + 3 * 37 * get_group_id(0), firsts, 37, 3, 0);
            wait_group_events(1, &event);
        }), RANGE(GROUPS * 12, 12), ARGUMENTS(ARRAY(output), ARRAY(input)));
    for (size_t group = 0; group < GROUPS; group++) {
        for (size_t i = 0; i < LENGTH; i++) {
            const uint32_t expected[3] = {input[group][i][0] ^ input[group][LENGTH - 1 - i][1]};
            assert_memory_equal(output[group][i], expected, sizeof expected);
        }
    }
}

static void halves_are_loaded_and_rounded(void **state) {
    uint16_t halves[] = {0x3c00, 0xc500, 0x0001, 0x7bff, 0x3c01}, nearest[5], toward_zero[5];
    const uint16_t expected_nearest[] = {0x3e00, 0xc780, 0x0002, 0x7c00, 0x3e02};
    const uint16_t expected_toward_zero[] = {0x3e00, 0xc780, 0x0001, 0x7bff, 0x3e01};
    run_source(*state, SOURCE(
        kernel void test(global half *nearest, global half *toward_zero, global const half *halves) {
            size_t me = get_global_id(0);
            float scaled = 1.5f * vload_half(me, halves);
            vstore_half(scaled, me, nearest);
            vstore_half_rtz(scaled, me, toward_zero);
        }), RANGE(WEFT_COUNT(halves), 0), ARGUMENTS(ARRAY(nearest), ARRAY(toward_zero), ARRAY(halves)));
    assert_memory_equal(nearest, expected_nearest, sizeof nearest);
    assert_memory_equal(toward_zero, expected_toward_zero, sizeof toward_zero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_stores_leave_their_neighbours_alone),
        cmocka_unit_test(packed_fields_and_vectors_at_any_address),
        cmocka_unit_test(structs_that_hold_pointers_keep_their_layout),
        cmocka_unit_test(constant_tables_strings_and_arguments),
        cmocka_unit_test(each_small_group_has_its_own_local_memory),
        cmocka_unit_test(local_memory_is_per_group_even_with_no_barrier),
        cmocka_unit_test(a_barrier_with_a_local_fence_orders_global_memory_too),
        cmocka_unit_test(scattered_updates_outlive_the_cache),
        cmocka_unit_test(asynchronous_copies_in_both_directions),
        cmocka_unit_test(halves_are_loaded_and_rounded),
    };
    return run_on_device(tests);
}

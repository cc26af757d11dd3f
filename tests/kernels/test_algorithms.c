/* Everyday kernels, against the same algorithms on the host. */
#include "tests/kernels/common.h"

#include <stdlib.h>
#include <string.h>

static const size_t group_sizes[] = {1, 7, 96, 256};

static void vector_add_at_each_group_size(void **state) {
    enum {
        GROUPS = 5,
        MOST = GROUPS * MOST_GROUP + 1
    };
    cl_kernel kernel = build_kernel(*state, SOURCE(
        kernel void test(global float *c, global const float *a, global const float *b) {
            size_t i = get_global_id(0);
            c[i] = a[i] + b[i];
        }), "test");
    float a[MOST], b[MOST];
    random_fill_floats(&(struct random){1}, a, MOST);
    random_fill_floats(&(struct random){2}, b, MOST);
    for (size_t size = 0; size < WEFT_COUNT(group_sizes); size++) {
        size_t group = group_up_to(*state, group_sizes[size]), items = GROUPS * group;
        float c[MOST] = {0};
        run_kernel(*state, kernel, RANGE(items, group), ARGUMENTS(ARRAY(c), ARRAY(a), ARRAY(b)));
        for (size_t i = 0; i < MOST; i++)
            assert_true(c[i] == (i < items ? a[i] + b[i] : 0));
    }
    assert_cl(clReleaseKernel(kernel));
}

static void ids_in_three_dimensions_with_offsets(void **state) {
    enum {
        ITEMS = 6 * 4 * 6,
        FACTS = 7
    };
    const struct range range = {.global = {6, 4, 6}, .local = {3, 2, 2}, .offset = {5, 0, 70000}};
    uint32_t facts[ITEMS][4][FACTS];
    run_source(*state, SOURCE(
        kernel void test(global uint *facts) {
            size_t item = 0;
            for (int d = get_work_dim() - 1; d >= 0; d--)
                item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
            for (uint d = 0; d < 4; d++) {
                global uint *fact = facts + (item * 4 + d) * 7;
                vstore4((uint4)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d)), 0, fact);
                vstore3((uint3)(get_global_size(d), get_local_size(d), get_num_groups(d)), 0, fact + 4);
            }
        }), range, ARGUMENTS(ARRAY(facts)));
    for (size_t item = 0; item < ITEMS; item++) {
        size_t rest = item;
        for (int d = 0; d < 3; rest /= range.global[d++]) {
            uint32_t size = range.global[d], group = range.local[d], offset = range.offset[d],
                     at = rest % size;
            uint32_t expected[] = {offset + at, at % group, at / group, offset, size, group, size / group};
            assert_memory_equal(facts[item][d], expected, sizeof expected);
        }
        const uint32_t past_the_last_dimension[] = {0, 0, 0, 0, 1, 1, 1};
        assert_memory_equal(facts[item][3], past_the_last_dimension, sizeof past_the_last_dimension);
    }
}

static void check_sgemm(const struct fixture *fixture, const char *source) {
    enum {
        N = 24
    };
    const int n = N;
    const size_t tile = group_up_to(fixture, 64) == 64 ? 8 : 4;
    float a[N][N], b[N][N], c[N][N] = {0};
    random_fill_floats(&(struct random){3}, (float *)a, N * N);
    random_fill_floats(&(struct random){4}, (float *)b, N * N);
    run_source(fixture, source, (struct range){.global = {N, N}, .local = {tile, tile}},
               ARGUMENTS(ARRAY(c), ARRAY(a), ARRAY(b), VALUE(n)));
    for (int y = 0; y < N; y++) {
        for (int x = 0; x < N; x++) {
            float sum = 0;
            for (int i = 0; i < N; i++)
                sum += a[y][i] * b[i][x];
            assert_true(c[y][x] == sum);
        }
    }
}

static void naive_sgemm(void **state) {
    check_sgemm(*state, SOURCE(
        kernel void test(global float *c, global const float *a, global const float *b, int n) {
            size_t at = get_global_id(1) * n + get_global_id(0);
            for (int i = 0; i < n; i++)
                c[at] += a[get_global_id(1) * n + i] * b[i * n + get_global_id(0)];
        }));
}

static void tiled_sgemm(void **state) {
    check_sgemm(*state, SOURCE(
        kernel void test(global float *c, global const float *a, global const float *b, int n) {
            local float tiles[2][8][8];
            int2 at = (int2)(get_global_id(0), get_global_id(1)), in = (int2)(get_local_id(0), get_local_id(1));
            float sum = 0;
            for (int start = 0; start < n; start += get_local_size(0)) {
                barrier(CLK_LOCAL_MEM_FENCE);
                tiles[0][in.y][in.x] = a[at.y * n + start + in.x];
                tiles[1][in.y][in.x] = b[(start + in.y) * n + at.x];
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int i = 0; i < get_local_size(0); i++)
                    sum = mad(tiles[0][in.y][i], tiles[1][i][in.x], sum);
            }
            c[at.y * n + at.x] = sum;
        }));
}

/* The kernel leaves each group's running totals in place; a reduction need only get the last one right. */
static void check_totals(const struct fixture *fixture, const char *source, bool only_last) {
    enum {
        GROUPS = 3
    };
    cl_kernel kernel = build_kernel(fixture, source, "test");
    for (size_t size = 0; size < WEFT_COUNT(group_sizes); size++) {
        size_t group = group_up_to(fixture, group_sizes[size]);
        uint32_t numbers[GROUPS * MOST_GROUP], totals[WEFT_COUNT(numbers)], total = 0;
        fill_numbers(numbers, WEFT_COUNT(numbers), 1000000, size);
        memcpy(totals, numbers, sizeof totals);
        run_kernel(fixture, kernel, RANGE(GROUPS * group, group), ARGUMENTS(ARRAY(totals), LOCAL(4 * group)));
        for (size_t i = 0; i < GROUPS * group; i++) {
            total = numbers[i] + (i % group ? total : 0);
            assert_int_equal(totals[i], only_last && (i + 1) % group ? numbers[i] : total);
        }
    }
    assert_cl(clReleaseKernel(kernel));
}

static void reduction_with_barriers_in_a_loop(void **state) {
    check_totals(*state, SOURCE(
        kernel void test(global uint *numbers, local uint *sums) {
            uint me = get_local_id(0), size = get_local_size(0);
            sums[me] = numbers[get_global_id(0)];
            for (uint left = size; left > 1; left = (left + 1) / 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (me < left / 2)
                    sums[me] += sums[left - 1 - me];
            }
            if (me == 0)
                numbers[get_global_id(0) + size - 1] = sums[0];
        }), true);
}

static void scan_with_barriers_in_a_loop(void **state) {
    check_totals(*state, SOURCE(
        kernel void test(global uint *numbers, local uint *sums) {
            uint me = get_local_id(0), sum = numbers[get_global_id(0)];
            for (uint step = 1; step < get_local_size(0); step *= 2) {
                sums[me] = sum;
                barrier(CLK_LOCAL_MEM_FENCE);
                if (me >= step)
                    sum += sums[me - step];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            numbers[get_global_id(0)] = sum;
        }), false);
}

static void histogram_with_atomics(void **state) {
    uint32_t numbers[1024], totals[13] = {0}, expected[13] = {0};
    fill_numbers(numbers, WEFT_COUNT(numbers), WEFT_COUNT(totals), 5);
    run_source(*state, SOURCE(
        kernel void test(global uint *totals, global const uint *numbers) {
            local uint bins[13];
            size_t me = get_local_id(0);
            if (me < 13)
                bins[me] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_inc(&bins[numbers[get_global_id(0)]]);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (me < 13)
                atomic_add(&totals[me], bins[me]);
        }), RANGE(WEFT_COUNT(numbers), group_up_to(*state, 64)), ARGUMENTS(ARRAY(totals), ARRAY(numbers)));
    for (size_t i = 0; i < WEFT_COUNT(numbers); i++)
        expected[numbers[i]]++;
    assert_memory_equal(totals, expected, sizeof totals);
}

static int compare_numbers(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void sort_in_a_private_array(void **state) {
    enum {
        ITEMS = 50,
        LENGTH = 20
    };
    uint32_t rows[ITEMS * LENGTH], expected[WEFT_COUNT(rows)];
    fill_numbers(rows, WEFT_COUNT(rows), 1000, 6);
    memcpy(expected, rows, sizeof rows);
    run_source(*state, SOURCE(
        kernel void test(global uint *rows) {
            global uint *row = rows + 20 * get_global_id(0);
            uint sorted[20];
            for (int i = 0; i < 20; i++) {
                int at = i;
                for (; at > 0 && sorted[at - 1] > row[i]; at--)
                    sorted[at] = sorted[at - 1];
                sorted[at] = row[i];
            }
            for (int i = 0; i < 20; i++)
                row[i] = sorted[i];
        }), RANGE(ITEMS, 0), ARGUMENTS(ARRAY(rows)));
    for (size_t item = 0; item < ITEMS; item++)
        qsort(expected + item * LENGTH, LENGTH, sizeof *expected, compare_numbers);
    assert_memory_equal(rows, expected, sizeof rows);
}

static void arithmetic_on_64_bits(void **state) {
    enum {
        ITEMS = 96,
        RESULTS = 12
    };
    uint64_t pairs[ITEMS][2], results[ITEMS][RESULTS];
    struct random random = {7};
    for (size_t i = 0; i < ITEMS; i++) {
        pairs[i][0] = (int64_t)random_u64(&random) >> random_below(&random, 48);
        pairs[i][1] = ((int64_t)random_u64(&random) >> random_below(&random, 60)) | 2;
    }
    run_source(*state, SOURCE(
        kernel void test(global ulong4 *results, global const ulong2 *pairs) {
            ulong a = pairs[get_global_id(0)].x, b = pairs[get_global_id(0)].y;
            results += 3 * get_global_id(0);
            results[0] = (ulong4)(a + b, a - b, a * b, mul_hi(a, b));
            results[1] = (ulong4)(a / b, a % b, (long)a / (long)b, (long)a % (long)b);
            results[2] = (ulong4)(a << b, (long)a >> b, (long)a < (long)b, (long)(float)((long)a >> 2));
        }), RANGE(ITEMS, 0), ARGUMENTS(ARRAY(results), ARRAY(pairs)));
    for (size_t i = 0; i < ITEMS; i++) {
        uint64_t a = pairs[i][0], b = pairs[i][1], high = (unsigned __int128)a * b >> 64;
        int64_t x = (int64_t)a, y = (int64_t)b;
        uint64_t expected[] = {a + b, a - b, a * b,       high,        a / b, a % b,
                               x / y, x % y, a << b % 64, x >> b % 64, x < y, (int64_t)(float)(x >> 2)};
        assert_memory_equal(results[i], expected, sizeof expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_add_at_each_group_size),
        cmocka_unit_test(ids_in_three_dimensions_with_offsets),
        cmocka_unit_test(naive_sgemm),
        cmocka_unit_test(tiled_sgemm),
        cmocka_unit_test(reduction_with_barriers_in_a_loop),
        cmocka_unit_test(scan_with_barriers_in_a_loop),
        cmocka_unit_test(histogram_with_atomics),
        cmocka_unit_test(sort_in_a_private_array),
        cmocka_unit_test(arithmetic_on_64_bits),
    };
    return run_on_device(tests);
}

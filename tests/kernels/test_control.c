/* Divergence, calls, and barriers among them. */
#include "tests/kernels/common.h"

#include <CL/cl_ext_weft.h>

static double lane_use(const struct fixture *fixture, cl_event event) {
    uint64_t lanes = event_counter(event, CL_PROFILING_LANE_INSTRUCTIONS_WEFT);
    uint64_t warps = event_counter(event, CL_PROFILING_WARP_INSTRUCTIONS_WEFT);
    return (double)lanes / (double)warps / (double)device_number(fixture, CL_DEVICE_LANES_WEFT);
}

/* The stores keep the two arms from becoming a select. */
static const char *const branchy_loop = SOURCE(
    kernel void test(global uint *values, global uint *odds, volatile global uint *evens) {
        size_t me = get_global_id(0);
        uint x = values[me];
        for (uint turns = 40 + x % 8; turns; turns--) {
            if (x & 0x100) {
                x = x * 3 + 1;
                odds[me] += x;
            } else {
                x = (x >> 1) + 77;
                evens[me] = x;
            }
            x = (x ^ x >> 7) * 0x9e3779b1;
            x = (x ^ x >> 13) * 0x85ebca6b;
        }
        values[me] = x;
    });

/* Runs branchy_loop on seeds below the bound, checks it, and returns the share of lanes that were busy. */
static double run_branchy_loop(const struct fixture *fixture, uint32_t bound) {
    enum {
        ITEMS = 128
    };
    uint32_t seeds[ITEMS], values[ITEMS], odds[ITEMS] = {0}, evens[ITEMS] = {0};
    fill_numbers(seeds, ITEMS, bound, 1);
    fill_numbers(values, ITEMS, bound, 1);
    cl_kernel kernel = build_kernel(fixture, branchy_loop, "test");
    cl_event event = run_kernel_event(fixture, kernel, RANGE(ITEMS, group_up_to(fixture, 64)),
                                      ARGUMENTS(ARRAY(values), ARRAY(odds), ARRAY(evens)));
    for (size_t i = 0; i < ITEMS; i++) {
        uint32_t x = seeds[i], odd = 0, even = 0;
        for (uint32_t turns = 40 + x % 8; turns; turns--) {
            if (x & 0x100)
                odd += x = x * 3 + 1;
            else
                even = x = (x >> 1) + 77;
            x = (x ^ x >> 7) * 0x9e3779b1;
            x = (x ^ x >> 13) * 0x85ebca6b;
        }
        assert_int_equal(values[i], x);
        assert_int_equal(odds[i], odd);
        assert_int_equal(evens[i], even);
    }
    double use = lane_use(fixture, event);
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseKernel(kernel));
    return use;
}

static void lanes_that_agree_all_stay_busy(void **state) {
    assert_true(run_branchy_loop(*state, 1) == 1);
}

/* Lanes that never met again after the first branch would leave about one in eight busy. */
static void lanes_reconverge_after_a_branch_in_a_loop(void **state) {
    assert_in_range((int)(100 * run_branchy_loop(*state, UINT32_MAX)), 60, 95);
}

/* The same text is compiled for the host and for the device. */
#define TANGLE                                                                                               \
    uint tangle(uint x) {                                                                                    \
        for (uint i = 0; i < 12; i++) {                                                                      \
            switch ((x >> i) % 7) {                                                                          \
            case 0:                                                                                          \
                x += 3;                                                                                      \
                continue;                                                                                    \
            case 1:                                                                                          \
                x *= 5;                                                                                      \
                break;                                                                                       \
            case 2:                                                                                          \
                if (i > 8)                                                                                   \
                    return x;                                                                                \
                break;                                                                                       \
            case 3:                                                                                          \
                goto inside;                                                                                 \
            case 4:                                                                                          \
                x ^= x >> 3;                                                                                 \
                break;                                                                                       \
            default:                                                                                         \
                x -= i;                                                                                      \
            }                                                                                                \
            while (x % 3) {                                                                                  \
                x /= 2;                                                                                      \
            inside:                                                                                          \
                x += 6 * i;                                                                                  \
                if (x % 5 < 2 || x < 200)                                                                    \
                    break;                                                                                   \
            }                                                                                                \
        }                                                                                                    \
        return ~x;                                                                                           \
    }
#define EXPANDED_SOURCE(...) SOURCE(__VA_ARGS__)
typedef uint32_t uint;
TANGLE

static void switches_and_jumps_into_loops(void **state) {
    uint32_t seeds[192], results[WEFT_COUNT(seeds)];
    fill_numbers(seeds, WEFT_COUNT(seeds), UINT32_MAX, 2);
    run_source(*state, EXPANDED_SOURCE(TANGLE
        kernel void test(global uint *results, global const uint *seeds) { results[get_global_id(0)] = tangle(seeds[get_global_id(0)]);
        }),
                           RANGE(WEFT_COUNT(seeds), 0), ARGUMENTS(ARRAY(results), ARRAY(seeds)));
    for (size_t i = 0; i < WEFT_COUNT(seeds); i++)
        assert_int_equal(results[i], tangle(seeds[i]));
}

static void barrier_in_a_helper_between_divergent_branches(void **state) {
    size_t group = group_up_to(*state, 44), items = 3 * group;
    uint32_t results[3 * 44][2];
    run_source(*state, SOURCE(
        __attribute__((noinline)) uint mirror(local uint *shared, uint value) {
            shared[get_local_id(0)] = value;
            barrier(CLK_LOCAL_MEM_FENCE);
            return shared[get_local_size(0) - 1 - get_local_id(0)];
        }
        kernel void test(global uint2 *results, local uint *shared) {
            uint me = get_global_id(0);
            volatile uint kept[3] = {0, 0, 0};
            if (me % 3)
                for (uint i = 0; i < me % 5; i++)
                    kept[me % 3] += me;
            uint other = mirror(shared, me * me);
            if (me % 2)
                kept[0] = 1000;
            results[get_global_id(0)] = (uint2)(other, kept[0] + kept[1] + kept[2]);
        }), RANGE(items, group), ARGUMENTS(ARRAY(results), LOCAL(4 * group)));
    for (size_t i = 0; i < items; i++) {
        size_t other = i - i % group + group - 1 - i % group;
        assert_int_equal(results[i][0], other * other);
        assert_int_equal(results[i][1], (i % 3 ? i % 5 * i : 0) + i % 2 * 1000);
    }
}

/* OpenCL leaves this undefined, but kernels written for GPUs rely on it. */
static void work_items_that_returned_do_not_hold_a_barrier(void **state) {
    const uint32_t active = 11;
    uint32_t results[64] = {0};
    run_source(*state, SOURCE(
        kernel void test(global uint *results, uint active) {
            local uint shared[64];
            uint me = get_local_id(0);
            if (me >= active)
                return;
            shared[me] = me + 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            results[me] = shared[active - 1 - me];
        }), RANGE(group_up_to(*state, 64), group_up_to(*state, 64)), ARGUMENTS(ARRAY(results), VALUE(active)));
    for (uint32_t i = 0; i < WEFT_COUNT(results); i++)
        assert_int_equal(results[i], i < active ? active - i : 0);
}

static void plain_inline_helper_and_a_kernel_that_calls_a_kernel(void **state) {
    cl_program program = build_program(*state, SOURCE(
        inline int triple(int x) { return 3 * x; }
        kernel void inner(global int *values) { values[get_global_id(0)] = triple(values[get_global_id(0)]); }
        kernel void outer(global int *values) {
            inner(values);
            values[get_global_id(0)] += 1;
        }), NULL);
    int values[] = {1, 2, 3}, expected[] = {12, 21, 30};
    const char *const names[] = {"outer", "inner"};
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        run_kernel_named(*state, program, names[i], RANGE(WEFT_COUNT(values), 0), ARGUMENTS(ARRAY(values)));
    assert_memory_equal(values, expected, sizeof values);
    assert_cl(clReleaseProgram(program));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_that_agree_all_stay_busy),
        cmocka_unit_test(lanes_reconverge_after_a_branch_in_a_loop),
        cmocka_unit_test(switches_and_jumps_into_loops),
        cmocka_unit_test(barrier_in_a_helper_between_divergent_branches),
        cmocka_unit_test(work_items_that_returned_do_not_hold_a_barrier),
        cmocka_unit_test(plain_inline_helper_and_a_kernel_that_calls_a_kernel),
    };
    return run_on_device(tests);
}

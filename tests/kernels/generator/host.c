/* Runs generated kernels on the host, with a coroutine for each work-item of a group. */
#include "tests/kernels/generator/host.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <ucontext.h>

static struct generated_run run;
static size_t kernel, group, item;
static ucontext_t scheduler, items[GENERATED_MOST_GROUP];
static bool group_is_done;

size_t get_global_id(int dimension) {
    return dimension ? 0 : group * run.group_size + item;
}

size_t get_local_id(int dimension) {
    return dimension ? 0 : item;
}

size_t get_group_id(int dimension) {
    return dimension ? 0 : group;
}

size_t get_local_size(int dimension) {
    return dimension ? 1 : run.group_size;
}

void barrier(int flags) {
    (void)flags;
    swapcontext(&items[item], &scheduler);
}

static void run_item(void) {
    host_kernels[kernel](run.output, run.input);
    group_is_done = true;
}

/* All work-items pass the same barriers, and so end in the same round. */
static void run_group(void) {
    static char stacks[GENERATED_MOST_GROUP][1 << 17];
    for (item = 0; item < run.group_size; item++) {
        getcontext(&items[item]);
        items[item].uc_stack = (stack_t){.ss_sp = stacks[item], .ss_size = sizeof stacks[item]};
        items[item].uc_link = &scheduler;
        makecontext(&items[item], run_item, 0);
    }
    for (group_is_done = false; !group_is_done;)
        for (item = 0; item < run.group_size; item++)
            swapcontext(&scheduler, &items[item]);
}

int main(void) {
    for (; fread(&run, sizeof run, 1, stdin); kernel++) {
        for (group = 0; group < GENERATED_GROUPS; group++)
            run_group();
        fwrite(&run, sizeof run, 1, stdout);
    }
    return 0;
}

typedef unsigned __int128 wide_bits;

static wide_bits pattern(int type, wide a) {
    return a & (((wide)1 << abs(type)) - 1);
}

static wide limited(wide a, wide least, wide most) {
    return a < least ? least : a > most ? most : a;
}

static wide ones_in(wide_bits bits) {
    return bits ? (wide)(bits & 1) + ones_in(bits >> 1) : 0;
}

static wide length_of(wide_bits bits) {
    return bits ? 1 + length_of(bits >> 1) : 0;
}

#define DEFINE(name, parameters, result)                                                                     \
    wide host_##name parameters {                                                                            \
        (void)type;                                                                                          \
        return result;                                                                                       \
    }
#define UNARY(name, result) DEFINE(name, (int type, wide a), result)
#define BINARY(name, result) DEFINE(name, (int type, wide a, wide b), result)
#define TERNARY(name, result) DEFINE(name, (int type, wide a, wide b, wide c), result)

UNARY(abs, a < 0 ? -a : a)
UNARY(clz, abs(type) - length_of(pattern(type, a)))
UNARY(popcount, ones_in(pattern(type, a)))
UNARY(saturate, type > 0 ? limited(a, 0, ((wide)1 << type) - 1)
                         : limited(a, -((wide)1 << ~type), ((wide)1 << ~type) - 1))
BINARY(abs_diff, host_abs(type, a - b))
BINARY(add_sat, host_saturate(type, a + b))
BINARY(sub_sat, host_saturate(type, a - b))
BINARY(hadd, (a + b) >> 1)
BINARY(rhadd, (a + b + 1) >> 1)
BINARY(min, a < b ? a : b)
BINARY(max, a < b ? b : a)
BINARY(rotate, (pattern(type, a) << abs(type) | pattern(type, a)) << (b & (abs(type) - 1)) >> abs(type))
BINARY(mul_hi, ((wide_bits)a * b) >> abs(type))
BINARY(upsample, ((wide)1 << abs(type) / 2) * a + b)
TERNARY(clamp, limited(a, b, c))
TERNARY(mad_hi, host_mul_hi(type, a, b) + c)
TERNARY(mad_sat, host_saturate(type, type > 0 && host_mul_hi(type, a, b) ? (wide)1 << 64 : c + a * b))
TERNARY(mad24, c + a * b)
TERNARY(bitselect, (a & ~c) | (b & c))

uint32_t host_atomic_add(int type, uint32_t *place, uint32_t value) {
    (void)type;
    return (*place += value) - value;
}

static wide to_integer(double whole) {
    return isnan(whole) ? 0 : (wide)fmin(fmax(whole, -0x1p70), 0x1p70);
}

/* Steps from the nearest value towards `goal`, if it lies on the other side of `a`. */
static double round_towards(int type, long double a, double goal) {
    double nearest = host_real_rte(type, a);
    if (!(nearest > a && goal < a) && !(nearest < a && goal > a))
        return nearest;
    return type == 32 ? nextafterf((float)nearest, (float)goal) : nextafter(nearest, goal);
}

#define ROUNDING(mode, whole, real)                                                                          \
    wide whole_##mode(double a) {                                                                            \
        return to_integer(whole(a));                                                                         \
    }                                                                                                        \
    double host_real_##mode(int type, long double a) {                                                       \
        return real;                                                                                         \
    }

ROUNDING(rte, rint, type == 32 ? (float)a : (double)a)
ROUNDING(rtz, trunc, round_towards(type, a, 0))
ROUNDING(rtp, ceil, round_towards(type, a, INFINITY))
ROUNDING(rtn, floor, round_towards(type, a, -INFINITY))

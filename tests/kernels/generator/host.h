/* What a generated kernel needs to run on the host. The built-in functions are written from OpenCL's
   specification, in arithmetic so wide that it cannot overflow, and share nothing with the device's. */
#ifndef WEFT_TEST_GENERATOR_HOST_H
#define WEFT_TEST_GENERATOR_HOST_H

#include "tests/kernels/generator/generator.h"

enum {
    GENERATED_GROUPS = 2
};

/* The host's program reads one of these for each kernel in turn, runs the kernel, and writes it back. */
struct generated_run {
    uint32_t group_size;
    uint32_t input[GENERATED_INPUT_WORDS];
    uint32_t output[GENERATED_GROUPS * GENERATED_MOST_GROUP * GENERATED_OUTPUT_WORDS];
};

typedef void host_kernel(uint32_t *output, const uint32_t *input);
extern host_kernel *const host_kernels[];

size_t get_global_id(int dimension), get_local_id(int dimension), get_group_id(int dimension),
    get_local_size(int dimension);
void barrier(int flags);

/* `type` is the result's size in bits, negated for a signed integer. The caller cuts the result to that. */
typedef __int128 wide;
typedef wide unary(int type, wide a), binary(int type, wide a, wide b),
    ternary(int type, wide a, wide b, wide c);
unary host_abs, host_clz, host_popcount, host_saturate;
binary host_abs_diff, host_add_sat, host_sub_sat, host_hadd, host_rhadd, host_min, host_max, host_rotate,
    host_mul_hi, host_upsample;
ternary host_clamp, host_mad_hi, host_mad_sat, host_mad24, host_bitselect;
uint32_t host_atomic_add(int type, uint32_t *place, uint32_t value);

/* Rounds to an integer, which is 0 for a NaN, and past every type's range for an infinity. */
wide whole_rte(double a), whole_rtz(double a), whole_rtp(double a), whole_rtn(double a);
typedef double rounding(int type, long double a);
rounding host_real_rte, host_real_rtz, host_real_rtp, host_real_rtn;

#endif

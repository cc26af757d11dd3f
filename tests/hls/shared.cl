/* Kernels that are far larger than the budget which test_tasks.c gives them. */

static constant uchar turns[] = {3, 7, 11, 19};

static uint scramble(uint x, uint key) {
#pragma unroll
    for (int round = 0; round < 6; round++)
        x = (rotate(x, (uint)turns[x & 3]) + key) ^ x * 77;
    return x;
}

#define FOUR(x) scramble(scramble(scramble(scramble(x, 1), get_local_id(0)), 3), 4)

kernel void curve(global float *out, global const float *in) {
    float x = in[get_global_id(0)], sum = 0;
    for (int i = 1; i < 5 + (get_global_id(0) & 1); i++)
        sum += exp(x / i) * exp(-x) + exp(0.5f * x) / sqrt(x * x + i) + exp(sum / 1024);
    out[get_global_id(0)] = sum + (FOUR(FOUR(FOUR(as_uint(x)))) >> 24);
}

kernel void filter(global float *restrict out, global const float *restrict in, int count) {
    float samples[24] = {0};
    for (int n = 0; n < count; n++) {
        float sum = 0;
#pragma unroll
        for (int i = 23; i >= 0; i--) {
            samples[i] = i ? samples[i - 1] : in[n];
            sum += samples[i] * (i + 0.25f);
        }
        out[n] = sum;
    }
}

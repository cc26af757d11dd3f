/* Single work-items in the styles that FPGA kernels are written in. Each loop should take an item a cycle. */

kernel void shifted_sum(global float *restrict out, global const float *restrict in, int count) {
    float parts[9] = {0}, sum = 0;
    for (int i = 0; i < count; i++) {
        parts[8] = parts[0] + in[i];
#pragma unroll
        for (int j = 0; j < 8; j++)
            parts[j] = parts[j + 1];
    }
#pragma unroll
    for (int j = 0; j < 8; j++)
        sum += parts[j];
    *out = sum;
}

/* One array is read and then written in one place, and the other at places that the data chooses. */
kernel void line_buffers(global uint *restrict out, global const uint *restrict in, int count) {
    uint line[100] = {0};
    uchar seen[64] = {0};
    for (int i = 0, x = 0; i < count; i++, x = x == 99 ? 0 : x + 1) {
        uint value = in[i], above = line[x];
        line[x] = value;
        seen[value & 63] = i;
        out[i] = above + seen[value >> 8 & 63];
    }
}

kernel void wide(global uint16 *restrict out, global const uchar16 *restrict in, int count) {
    local uint16 table[32];
    for (int i = 0; i < count; i++) {
        table[i & 31] = convert_uint16(in[i]) * i;
        out[i] = table[(i & 31) / 2];
    }
}

kernel void banked(global int *restrict out, global const int *restrict in, int count) {
    int rows[4][48] __attribute__((xcl_array_partition(complete, 1)));
    int bins[4] __attribute__((register)) = {0};
#pragma loop_coalesce
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < min(count, 48); column++)
            rows[row][column] = in[48 * row + column];
    __attribute__((xcl_pipeline_loop(1))) columns : for (int i = 0; i < count; i++) {
        int column = (in[i] & 255) % 48, sum = 0;
        for (int row = 0; row < 4; row++)
            sum += rows[row][column];
        out[i] = sum + bins[sum & 3]++;
    }
}

static void fetch(global const int *in, int *to, int count) {
    for (int i = 0; i < count; i++)
        to[i] = in[i];
}

static int scale(const int *from, int *to, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += to[i] = 5 * from[i] + from[i & ~1];
    return sum;
}

static void put(global int *out, const int *from, int count) {
    for (int i = 0; i < count; i++)
        out[i] = from[i];
}

__attribute__((xcl_dataflow)) static int in_stages(global int *out, global const int *in, int count) {
    int raw[4096], scaled[4096];
    fetch(in, raw, count);
    int sum = scale(raw, scaled, count);
    put(out, scaled, count);
    return sum;
}

kernel void dataflow(global int *out, global const int *in, int count) {
    int half_count = count / 2, sum = 0;
#pragma nounroll
    for (int part = 0; part < 2; part++)
        sum += in_stages(out + part * half_count, in + part * half_count, half_count);
    out[0] = sum;
}

kernel void independent(global int *data, global const int *restrict in, int count) {
#pragma ivdep array(data)
    for (int i = 0; i < count; i++)
        data[i * 5 % 4096] += in[i];
}

/* These cannot overlap their iterations. */
kernel void recurrences(global int *restrict out, global const uint *restrict in, int count) {
    int counts[16] = {0};
    uint next = 0;
    for (int i = 0; i < count; i++) {
        next = in[next % 4096];
        out[i] = counts[next & 15] += i;
    }
    for (int i = 0; in[i] % 61; i++)
        out[i + 1] ^= out[i];
}

kernel void doubles(global double *restrict out, global const int *restrict in, int count) {
    for (int i = 0; i < count; i++) {
        double x = in[i] * 1e-7, y = sqrt(fabs(x)) / (x + 0.5);
        out[i] = x < y ? fma(x, y, floor(y)) : fmin((float)x - 1.0 * (long)(1e9 * y), (uint)fabs(x) * rint(y));
    }
}

static void turn(const int *from, int *to) {
    for (int i = 0; i < 256; i++)
        to[i % 16 * 16 + i / 16] = from[255 - i] + 1;
}

/* Each stage needs the whole tile of the one before it. */
__attribute__((xcl_dataflow)) kernel void tiles(global int *out, global const int *in, int count) {
    for (int first = 0; first < count; first += 256) {
        int raw[256], turned[256];
        fetch(in + first, raw, 256);
        turn(raw, turned);
        put(out + (first + 256) % count, turned, 256);
    }
}

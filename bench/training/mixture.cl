/* A little of everything that the SIMT unit does. `part` chooses what. */
#define WORDS 32768

static uint integers(uint x) {
    ulong wide = x;
    for (int i = 0; i < 12; i++) {
        x = rotate(x, 7u) * 5 + (x >> 3 ^ i) - min(x, 99999u);
        wide = wide * x + (wide >> 13);
    }
    return x + (uint)(wide >> 32) + convert_uchar_sat((int)x >> 22);
}

static uint floats(uint bits) {
    float x = bits % 1000 * 0.01f + 1, sum = 0;
    for (int i = 0; i < 12; i++)
        sum = fmin(sum * 0.5f + x * i, 400) - (sum > x ? x : 1);
    return sum + cos(x) * log2(x) + sqrt(x) / sum;
}

static uint doubles(uint bits) {
    double x = bits;
    return (x * 0.3 + 2) * x / (x + 7) - x * 0.1;
}

static uint branches(uint x, global const uint *in) {
    uint count = 0;
    for (uint left = x % 23; left > 2; left--) {
        if (x & 1 << left)
            count += in[left];
        else
            x = x / 3 + count % left;
    }
    return count;
}

kernel void mixture(global uint *out, global const uint *in, int part) {
    local uint shared[64];
    uint item = get_global_id(0), own = get_local_id(0), x = in[item];
    if (part == 0) {
        x = integers(x);
    } else if (part == 1) {
        x = floats(x);
    } else if (part == 2) {
        x = doubles(x);
    } else if (part == 3) {
        x = branches(x, in);
    } else if (part == 4) {
        for (int row = 0; row < 24; row++)
            x += in[(row * 1024 + item) % WORDS] * in[row];
    } else if (part == 5) {
        for (int i = 0; i < 4; i++)
            x = in[x % WORDS] + in[item * 12 + i];
        out[WORDS / 2 + item * 33 % (WORDS / 2)] = x;
        ((global uchar *)out)[WORDS + item] = ((global const uchar *)in)[item];
    } else if (part == 6) {
        atomic_add(&out[WORDS / 4 + x % 700], x);
    } else if (part == 7) {
        for (uint step = 1; step < 64; step *= 2) {
            shared[own] = x;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (own >= step)
                x += shared[own - step];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        atomic_inc(&shared[x % get_local_size(0)]);
    } else if (part == 8 && item == 0) {
        for (int i = 0; i < 1500; i++)
            x = in[i] > x ? x * 3 + (x >> 5) : x ^ in[i] >> 2;
    }
    out[item] = x;
}

kernel void copy(global int *to, global const int *from, int shift) { // The tests know the lines' numbers.
    int i = get_global_id(0);
    int value = from[i + shift];
    to[i] = value;
}

kernel void poke(global char *bytes, int index) {
    bytes[index] = 1;
}

kernel void count(global int *counters, int index) {
    atomic_inc(&counters[index]);
}

kernel void neighbours(global int *out, local int *given, local int *other, int a, int b) {
    local int first[16], second[16];
    int i = get_local_id(0);
    first[i + a] = i;
    second[i] = i;
    given[i + b] = i;
    other[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = first[15 - i] + second[15 - i] + given[15 - i] + other[15 - i];
}

kernel void leave(global int *out, int leaver) {
    if (get_global_id(0) == leaver)
        return;
    out[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] += 1;
}

kernel void rounds(global int *out, int odd_one) {
    int rounds = get_global_id(0) == odd_one ? 1 : 2;
    for (int round = 0; round < rounds; round++) {
        out[get_global_id(0)] += round;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[get_global_id(0)] *= 3;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] += 1;
}

constant int table[4] = {2, 3, 5, 7};

kernel void harmless(global float3 *out, int n) {
    int scratch[8];
    for (int i = 0; i < 8; i++)
        scratch[(i + n) % 8] = table[i % 4];
    out[get_global_id(0)] = (float3)(scratch[get_global_id(0) % 8]);
    if (get_global_id(0) == 0)
        printf("%d\n", n);
}

kernel void spin(global uint *out, int steps) {
    uint x = get_global_id(0);
    for (int i = 0; i < steps; i++)
        x = (x ^ x >> 7) * 2654435761u + (x << 3 ^ 99);
    if (get_global_id(0) % 2)
        out[get_global_id(0)] = x / (x % 7 + 1);
}

kernel void soften(global float *x) {
    size_t me = get_global_id(0);
    x[me] = x[me] / 0.3 + 0.1;
}

/* Kernels that go where they should not. test_strays.c knows their lines. */
#define LANES(n) __attribute__((num_simd_work_items(n)))

LANES(2) kernel void shift(global uchar *to, int by, global const uchar *from, int from_by) {
    if (get_global_id(0) == by - 1000) __builtin_trap();
    int i = get_global_id(0) + get_global_size(0) * get_global_id(1);
    uchar value = from[i + from_by];
    to[i + by] = value;
}

kernel void count(global int *ones, global int *größe, int n, int counter) {
    for (int i = 0; i < n; i++)
        ones[i] = 1;
    atomic_inc((global int *)((global char *)größe + counter));
}

/* It reads each array before it writes it. */
LANES(2) kernel void remember(global int *out, local int *given, int value, int at, int given_at) {
    volatile local int shared[200];
    volatile int left[5], right[3];
    int i = get_local_id(0);
    volatile int *own = value & 1 ? left : right;
    int old = shared[i] | own[i % 3] | ((volatile local int *)given)[i + given_at];
    shared[i] = given[i] = value;
    own[i % 3 + at] = value;
    out[get_global_id(0)] = old | (shared[i] ^ own[i % 3] ^ 1);
}

kernel void draw(global int *tickets, global int *counters, int apart) {
    int i = get_global_id(0);
    tickets[i] = atomic_inc(&counters[i % 2 * apart]);
}

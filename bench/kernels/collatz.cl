/* Counts the steps of the 3n + 1 map down to 1, which differ widely between neighbours. */
kernel void collatz(global uint *steps) {
    size_t i = get_global_id(0);
    uint count = 0;
    for (uint n = i + 1; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    steps[i] = count;
}

/* Rounds of 64-bit multiplies and shifts, and then a remainder. */
kernel void mix64(global ulong *mixed, global const ulong *seeds, int rounds) {
    size_t i = get_global_id(0);
    ulong state = seeds[i];
    for (int round = 0; round < rounds; round++)
        state = (state ^ state >> 29) * 0x9fb21c651e98df25ul + (state << 17);
    mixed[i] = state % (seeds[i] >> 24 | 1);
}

/* The first place in a sorted table whose entry is not below the key. */
kernel void search(global uint *places, global const uint *keys, global const uint *table, int count) {
    size_t i = get_global_id(0);
    uint key = keys[i], low = 0, high = count;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (table[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}

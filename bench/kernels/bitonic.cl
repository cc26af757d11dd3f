/* Each work-group sorts its 256 keys in local memory. */
kernel void bitonic(global uint *sorted, global const uint *unsorted) {
    local uint keys[256];
    uint own = get_local_id(0);
    keys[own] = unsorted[get_global_id(0)];
    for (uint run = 2; run <= 256; run *= 2) {
        for (uint distance = run / 2; distance; distance /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = own ^ distance;
            if (other > own && (keys[own] > keys[other]) == !(own & run)) {
                uint key = keys[own];
                keys[own] = keys[other];
                keys[other] = key;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sorted[get_global_id(0)] = keys[own];
}

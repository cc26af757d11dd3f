/* Rounds of adds, rotations and exclusive ors on four words. */
kernel void hash(global uint4 *digests, global const uint4 *blocks, int rounds) {
    size_t i = get_global_id(0);
    uint4 v = blocks[i];
    for (int round = 0; round < rounds; round++) {
        v.x += v.y + round;
        v.w = rotate(v.w ^ v.x, 11u);
        v.z += v.w;
        v.y = rotate(v.y ^ v.z, 6u);
    }
    digests[i] = v;
}

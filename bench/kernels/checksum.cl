/* Fletcher's two running sums, by one work-item. */
kernel void checksum(global uint *sums, global const uchar *bytes, int count) {
    uint low = 1, high = 0;
    for (int i = 0; i < count; i++) {
        low = (low + bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    *sums = high << 16 | low;
}

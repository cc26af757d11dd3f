/* Reads along rows and writes down columns, with no tile between. */
kernel void transpose(global float *out, global const float *in, int n) {
    size_t x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

/* Relaxed maths lets it add in any order. */
kernel void total(global float *restrict out, global const float *restrict in, int count) {
    float sum = 1;
    for (int i = 0; i < count; i++)
        if (in[i] > -3)
            sum += 2 * in[i];
    *out = sum;
}

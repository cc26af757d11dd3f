/* Six of the maths functions, in single precision. */
kernel void functions(global float *y, global const float *xs) {
    size_t i = get_global_id(0);
    float x = xs[i];
    y[i] = sin(x) * exp(-x) + log(x + 1) * tanh(x) + pow(x, 0.7f) + atan(x);
}

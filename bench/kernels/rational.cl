/* A polynomial over another, in double precision. */
kernel void rational(global float *y, global const double *xs) {
    size_t i = get_global_id(0);
    double x = xs[i];
    y[i] = (float)(((0.125 * x + 0.75) * x + 1.5) / (x + 3.25));
}

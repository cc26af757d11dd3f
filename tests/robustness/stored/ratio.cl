/* The source of the stored binaries that compute in double. In float, each result would be 0. */
kernel void ratio(global uint *result, uint wanted) {
    double step = wanted / 0x1p40;
    *result = rint((sqrt(fma(step, 2.0, 1.0)) - 1) * 0x1p44);
    printf("%.12f\n", 1 + step);
}

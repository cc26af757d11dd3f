/* Each work-item takes a row, so neighbours read a whole row apart. */
kernel void matvec(global float *y, global const float *matrix, global const float *x, int n) {
    size_t row = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += matrix[row * n + i] * x[i];
    y[row] = sum;
}

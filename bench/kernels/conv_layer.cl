/* A layer of a convolutional network: 3 x 3 filters over padded planes, then a rectifier. */
#define SIDE 16

kernel void conv_layer(global float *out, global const float *in, constant float *weights, int channels) {
    int i = get_global_id(0), x = i % SIDE, y = i / SIDE % SIDE, filter = i / (SIDE * SIDE);
    float sum = 0;
    for (int channel = 0; channel < channels; channel++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                if (x + dx >= 0 && x + dx < SIDE && y + dy >= 0 && y + dy < SIDE)
                    sum += in[(channel * SIDE + y + dy) * SIDE + x + dx] *
                           weights[(filter * channels + channel) * 9 + 3 * dy + dx + 4];
    out[i] = fmax(sum, 0);
}

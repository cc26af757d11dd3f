/* The assignment step of k-means: the nearest centre of each point. Points are stored feature by feature. */
#define FEATURES 16

kernel void kmeans(global int *labels, global const float *points, global const float *centres, int count) {
    size_t point = get_global_id(0), stride = get_global_size(0);
    float least = INFINITY;
    int label = 0;
    for (int centre = 0; centre < count; centre++) {
        float square = 0;
        for (int feature = 0; feature < FEATURES; feature++) {
            float offset = points[feature * stride + point] - centres[centre * FEATURES + feature];
            square += offset * offset;
        }
        if (square < least) {
            least = square;
            label = centre;
        }
    }
    labels[point] = label;
}

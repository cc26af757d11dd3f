/* The pipeline in version1-streams.img and version1-pipeline.bin. */
constant float weights[] = {1.5f, 2.5f, 3.5f, 5.5f};

kernel void tally(global uint *result, uint wanted) {
    uint before = *result;
    atomic_add(result, before + (uint)(weights[wanted % 4] * 2));
}

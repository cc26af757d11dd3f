/* The source of the stored binaries: the RTL kernel `lookup`, in OpenCL C. */
constant uint entries[] = {3, 5, 7, 11};

kernel void lookup(global uint *result, uint wanted) {
    local uint shared[4];
    shared[wanted % 4] = entries[wanted % 4];
    barrier(CLK_LOCAL_MEM_FENCE);
    *result = shared[wanted % 4] * 10;
    printf("entry %u of %s\n", wanted, "four");
}

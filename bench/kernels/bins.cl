/* A histogram that goes straight to global memory. */
kernel void bins(global uint *totals, global const uint *values) {
    atomic_inc(&totals[values[get_global_id(0)] % 512]);
}

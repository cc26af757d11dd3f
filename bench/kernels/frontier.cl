/* One level of a breadth-first search: marks the unvisited neighbours of the nodes at depth 1. */
kernel void frontier(global uchar *next, global const uint *starts, global const uint *edges,
                     global const uint *depths) {
    size_t node = get_global_id(0);
    if (depths[node] != 1)
        return;
    for (uint edge = starts[node]; edge < starts[node + 1]; edge++)
        if (depths[edges[edge]] > 1)
            next[edges[edge]] = 1;
}

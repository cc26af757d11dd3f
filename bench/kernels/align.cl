/* Each work-group scores the global alignment of two sequences, along the table's anti-diagonals. */
#define LENGTH 32

kernel void align(global int *scores, global const uint *across, global const uint *down) {
    local int table[LENGTH + 1][LENGTH + 1];
    int row = get_local_id(0) + 1;
    size_t first = get_group_id(0) * LENGTH;
    table[row][0] = table[0][row] = -2 * row;
    if (row == 1)
        table[0][0] = 0;
    for (int diagonal = 2; diagonal <= 2 * LENGTH; diagonal++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int column = diagonal - row;
        if (column >= 1 && column <= LENGTH) {
            int match = down[first + row - 1] == across[first + column - 1] ? 3 : -1;
            table[row][column] =
                max(table[row - 1][column - 1] + match, max(table[row - 1][column], table[row][column - 1]) - 2);
        }
    }
    if (row == LENGTH)
        scores[get_group_id(0)] = table[LENGTH][LENGTH];
}

/* Kernels that talk to each other, in both vendors' dialects. */
#pragma OPENCL EXTENSION cl_intel_channels : enable

typedef struct {
    int value;
    uchar tags[3];
    bool is_last;
} packet;

channel packet hops[5] __attribute__((depth(4)));

__attribute__((max_global_work_dim(0))) kernel void send_packets(global const int *in, int count) {
    for (int i = 0; i < count; i++)
        write_channel_intel(hops[0], (packet){in[i], {i, i >> 8, 0}, i == count - 1});
}

__attribute__((autorun, max_global_work_dim(0), num_compute_units(2, 2))) kernel void relay(void) {
    int unit = 2 * get_compute_id(0) + get_compute_id(1);
    packet next = read_channel_intel(hops[unit]);
    next.value = 3 * next.value + unit;
    next.tags[2]++;
    write_channel_intel(hops[unit + 1], next);
}

kernel void receive_packets(global int *out) {
    for (;;) {
        packet next = read_channel_intel(hops[4]);
        out[next.tags[0] | next.tags[1] << 8] = next.value + next.tags[2];
        if (next.is_last)
            break;
    }
}

channel uint queue __attribute__((depth(20)));

kernel void offer(global uint *taken, uint count) {
    uint sent = 0;
    for (uint i = 0; i < count; i++)
        sent += write_channel_nb_intel(queue, sent);
    *taken = sent;
}

kernel void poll(global uint *out, uint tries) {
    uint got = 0;
    for (uint i = 0; i < tries; i++) {
        bool is_valid;
        uint value = read_channel_nb_intel(queue, &is_valid);
        if (is_valid)
            out[1 + got++] = value;
    }
    out[0] = got;
}

channel int lanes[3];

/* Each work-item sends as many items as its id says, before the next sends any. */
kernel void deal(void) {
    int id = get_global_id(0);
    for (int i = 0; i <= id % 4; i++)
        write_channel_intel(lanes[id % 3], 10 * id + i);
}

kernel void collect(global int *out, int items) {
    for (int id = 0; id < items; id++)
        for (int i = 0; i <= id % 4; i++)
            *out++ = read_channel_intel(lanes[id % 3]);
}

pipe short2 pairs __attribute__((xcl_reqd_pipe_depth(32)));

__attribute__((reqd_work_group_size(16, 1, 1))) kernel void reverse_groups(global const short *in) {
    local short tile[16];
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    short2 pair = {tile[15 - get_local_id(0)], get_global_id(0)};
    write_pipe_block(pairs, &pair);
}

kernel void store_pairs(global short2 *out) {
    read_pipe_block(pairs, &out[get_global_id(0)]);
}

channel int requests, answers;

kernel void ask(global int *mailbox, int rounds) {
    int value = 1;
    for (int i = 0; i < rounds; i++) {
        mailbox[0] = value;
        mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_CHANNEL_MEM_FENCE);
        write_channel_intel(requests, i);
        value = read_channel_intel(answers);
    }
    mailbox[1] = value;
}

kernel void answer(global const int *mailbox, int rounds) {
    while (rounds--) {
        int round = read_channel_intel(requests);
        mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_CHANNEL_MEM_FENCE);
        write_channel_intel(answers, 3 * mailbox[0] + round);
    }
}

channel int unwritten;

kernel void starve(global int *out) {
    *out = read_channel_intel(unwritten);
}

/* A kernel with a mailbox each way. It adds up bytes. */
extern "C" void tally(const unsigned char *data, int words, int factor, int &sum) {
#pragma HLS interface ap_ctrl_chain port = return
#pragma HLS interface s_axilite port = sum
    int total = 0;
    for (int i = 0; i < 4 * words; i += 4)
        total += data[i] + data[i + 1] + data[i + 2] + data[i + 3];
    sum = total * factor;
}

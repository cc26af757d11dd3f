// A pre-emphasis filter for sound: out[n] = gain * (in[n] - 15/16 * in[n - 1]), at one sample a cycle.
#include "emphasis.h"

#include <hls_stream.h>

static void load(const sample *memory, hls::stream<sample> &samples, unsigned count) {
    for (unsigned n = 0; n < count; n++) {
#pragma HLS pipeline II = 1
        samples.write(memory[n]);
    }
}

static void filter(hls::stream<sample> &in, hls::stream<sample> &out, factor gain, unsigned count) {
    const ap_ufixed<4, 0> memory = 0.9375;
    sample last = 0;
    for (unsigned n = 0; n < count; n++) {
#pragma HLS pipeline II = 1
        sample next = in.read();
        out.write(gain * (next - memory * last));
        last = next;
    }
}

static void store(hls::stream<sample> &samples, sample *memory, unsigned count) {
    for (unsigned n = 0; n < count; n++) {
#pragma HLS pipeline II = 1
        memory[n] = samples.read();
    }
}

extern "C" void emphasis(const sample *in, sample *out, factor gain, unsigned count) {
#pragma HLS interface m_axi port = in bundle = gmem0
#pragma HLS interface m_axi port = out bundle = gmem1
#pragma HLS dataflow
    hls::stream<sample> loaded, filtered;
    load(in, loaded, count);
    filter(loaded, filtered, gain, count);
    store(filtered, out, count);
}

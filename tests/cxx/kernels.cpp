// Each kernel packs many cases, as a link is slow.
#include "kernels.h"

#include <ap_axi_sdata.h>
#include <ap_int.h>
#include <assert.h>
#include <hls_fence.h>
#include <hls_stream.h>
#include <hls_streamofblocks.h>
#include <hls_task.h>
#include <math.h>
#include <string.h>

template <int Taps> class Filter {
    uint32_t window[Taps] = {};

  public:
    Filter(){
#pragma HLS array_partition variable = window complete
    } uint32_t
    operator()(uint32_t sample) {
        uint32_t sum = 0;
        for (int i = Taps - 1; i > 0; i--)
#pragma HLS UNROLL
            sum += i * (window[i] = window[i - 1]);
        return sum + (window[0] = sample);
    }
};

struct Seeded {
    uint32_t value;
    Seeded(uint32_t seed) : value(seed) {
        for (uint32_t i = 0; i < seed; i++)
            value = value * 3 + i;
    }
};

static Seeded seeded(1000);

static void exchange(uint32_t &a, uint32_t *b) {
    uint32_t old = a;
    a = *b;
    *b = old;
}

void language(const uint32_t *in, uint32_t *out, pair pair, char letter, table table, int64_t wide) {
    static Filter<4> filter;
    static Seeded local(2);
    static uint16_t calls = 7, history[40];
    static bool is_odd;
    uint32_t copy[32];
    memcpy(copy, in, sizeof copy);
    exchange(copy[calls], &copy[letter & 31]);
    history[calls++] = letter;
    is_odd = !is_odd;
    for (int i = 0; i < 32; i++) {
#pragma HLS pipeline II = 1
        out[i] = filter(copy[i]) + history[i] + table.bytes[i % 21];
    }
    // The pragma is true enough for Vitis, as an element's turn comes only every sixth cycle.
    for (int i = 0; i < 32; i++) {
#pragma HLS pipeline
#pragma HLS dependence variable = copy inter false
        copy[i * 5 % 6] += copy[i * 5 % 6] >> 3 ^ in[i];
    }
    ap_uint<96> dividend = (ap_uint<96>(in[0]) << 64) + wide, divisor = (ap_uint<96>(letter) << 62) + 1;
    ap_uint<96> rest = dividend % divisor;
    out[32] = dividend / divisor;
    out[33] = rest >> (letter & 63);
    out[34] = pair.low + pair.high + int(fabsf(pair.scale) * 8) + is_odd;
    out[35] = seeded.value++ + local.value++ + copy[letter % 6];
}

typedef hls::stream<uint32_t> Words;

template <int Step> static void stage(Words &from, Words &to, int count) {
    for (int i = 0; i < count; i++)
        to << from.read() * 3 + Step;
}

static void drain(Words &from, uint32_t *out, int count) {
    for (int i = 0; i < count; i++)
        out[i] = from.read();
}

// It sorts out what it has put in a queue of its own.
static void reflect(Words &from, Words &to) {
    Words own;
    hls::stream_of_blocks<uint32_t[2][2], 3> blocks;
    uint32_t item = 5, sum = own.read_nb(item);
    for (int i = 0; i < 3; i++)
        if (!own.full())
            own.write(from.read());
    while (!own.empty())
        sum = sum * 2 + own.read();
    {
        hls::write_lock<uint32_t[2][2]> block(blocks);
        for (int i = 0; i < 4; i++)
            block[i % 2][i / 2] = sum + i;
    }
    hls::read_lock<uint32_t[2][2]> block(blocks);
    hls::fence({own}, {to});
    to.write(block[sum % 2][1] + item);
}

// Loops, calls and a lone statement are all processes, and the buffers may be the same.
void network(const uint32_t *in, uint32_t *out, int count) {
#pragma HLS INTERFACE mode = m_axi port = in bundle = samples
#pragma HLS interface ap_ctrl_chain port = return
#pragma HLS dataflow
    Words chain[3], few, one;
    hls::stream<uint32_t, ITEMS> bypass;
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        chain[0].write(in[i]);
        bypass.write(i);
    }
    for (int i = 0; i < 3; i++)
        few.write(count + i);
    reflect(few, one);
    for (int i = 0; i < 2; i++) {
#pragma HLS unroll
        stage<5>(chain[i], chain[i + 1], count);
    }
    drain(chain[2], out, count - 1);
    uint32_t last = chain[2].read();
    for (int i = 0; i < count; i++)
        sum += bypass.read();
    out[count - 1] = last + sum + one.read();
}

static void accumulate(Words &from, Words &to) {
    static uint32_t total = 1;
    to.write(total += from.read());
}

static void add_pairs(Words &from, Words &to) {
    uint32_t first = from.read();
    to.write(first + 2 * from.read());
}

static void feed(const uint32_t *in, Words &to, int count) {
    for (int i = 0; i < count; i++)
        to.write(in[i]);
}

void tasks(const uint32_t *in, uint32_t *out, int count) {
#pragma HLS dataflow
    hls_thread_local Words raw, totals, sums;
    feed(in, raw, count);
    hls_thread_local hls::task first(accumulate, raw, totals);
    hls_thread_local hls::task second(add_pairs, totals, sums);
    drain(sums, out, count / 2);
}

void faulty(uint32_t *out, int count) {
    Words narrow;
    assert(count > 0);
    for (int i = 0; i < count; i++)
        narrow.write(i);
    drain(narrow, out, count);
}

// Three kernels, joined by their ports.
typedef ap_axiu<512, 3, 0, 2> Packet;

void send(const ap_uint<512> *in, hls::stream<Packet> &to, int count) {
    for (int i = 0; i < count; i++) {
        Packet packet;
        packet.data = in[i];
        packet.keep = packet.strb = -1;
        packet.user = i;
        packet.dest = 2;
        packet.last = i == count - 1;
        to.write(packet);
    }
}

void stamp(hls::stream<Packet> &input, hls::stream<Packet> &output) {
#pragma HLS interface ap_ctrl_none port = return
#pragma HLS pipeline
    static uint32_t number = 100;
    Packet packet = input.read();
    packet.data.range(511, 480) = number++;
    output.write(packet);
}

void receive(hls::stream<Packet> &from, ap_uint<512> *out) {
    for (Packet packet; packet = from.read(), true; out++) {
        packet.data.range(31, 0) = packet.user + 8 * packet.dest;
        *out = packet.data;
        if (packet.last)
            break;
    }
}

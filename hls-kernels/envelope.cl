/* The envelope of a signal of 16-bit samples, as a dataflow design: four processes run at once, joined by channels,
   and each takes a sample a cycle. */
#pragma OPENCL EXTENSION cl_intel_channels : enable

#define WINDOW 64

channel short raw_samples __attribute__((depth(16)));
channel int centred_samples __attribute__((depth(16)));
channel ushort levels __attribute__((depth(16)));

static void read_samples(global const short *input, int count) {
    for (int i = 0; i < count; i++)
        write_channel_intel(raw_samples, input[i]);
}

/* Follows the mean with a time constant of 256 samples, and takes it off. */
static void remove_offset(int count) {
    int scaled_mean = 0;
    for (int i = 0; i < count; i++) {
        int centred = read_channel_intel(raw_samples) - (scaled_mean >> 8);
        scaled_mean += centred;
        write_channel_intel(centred_samples, centred);
    }
}

/* The mean magnitude of the last WINDOW samples. */
static void average_magnitudes(int count) {
    uint window[WINDOW] = {0}, sum = 0;
    for (int i = 0; i < count; i++) {
        uint magnitude = abs(read_channel_intel(centred_samples));
        sum += magnitude - window[i % WINDOW];
        window[i % WINDOW] = magnitude;
        write_channel_intel(levels, sum / WINDOW);
    }
}

static void write_levels(global ushort *output, int count) {
    for (int i = 0; i < count; i++)
        output[i] = read_channel_intel(levels);
}

__attribute__((xcl_dataflow)) kernel void envelope(global ushort *restrict output, global const short *restrict input,
                                                   int count) {
    read_samples(input, count);
    remove_offset(count);
    average_magnitudes(count);
    write_levels(output, count);
}

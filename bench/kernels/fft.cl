/* Each work-group takes the Fourier transform of 128 complex numbers in local memory, by radix 2. */
#define BITS 7
#define HALF (1 << (BITS - 1))

static uint reversed(uint index) {
    uint result = 0;
    for (int bit = 0; bit < BITS; bit++)
        result |= (index >> bit & 1) << (BITS - 1 - bit);
    return result;
}

kernel void fft(global float2 *spectra, global const float2 *signals) {
    local float2 values[2 * HALF];
    uint own = get_local_id(0);
    size_t first = get_group_id(0) * 2 * HALF;
    values[reversed(own)] = signals[first + own];
    values[reversed(own + HALF)] = signals[first + own + HALF];
    for (uint span = 1; span <= HALF; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint phase = own & (span - 1), low = 2 * own - phase;
        float angle = -M_PI_F * phase / span, c = cos(angle), s = sin(angle);
        float2 even = values[low], odd = values[low + span];
        odd = (float2)(odd.x * c - odd.y * s, odd.x * s + odd.y * c);
        values[low] = even + odd;
        values[low + span] = even - odd;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    spectra[first + own] = values[own];
    spectra[first + own + HALF] = values[own + HALF];
}

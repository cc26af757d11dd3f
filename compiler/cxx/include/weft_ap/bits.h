// Vectors of bits, and what is done with them in the same way on a host and in a circuit.
#pragma once

#include "common.h"

#if WEFT_AP_CIRCUIT
#include "bits_circuit.h"
#else
#include "bits_host.h"
#endif

namespace weft_ap {

template <int Width> WEFT_AP_FUNCTION bits<Width> zeros() {
    return from_word<Width>(0);
}

template <int Width> WEFT_AP_FUNCTION bits<Width> ones() {
    return ~zeros<Width>();
}

template <int Width> WEFT_AP_FUNCTION bool all_zero(bits<Width> value) {
    return value == zeros<Width>();
}

// These shifts take any count.
template <int Width> WEFT_AP_FUNCTION bits<Width> shift_left(bits<Width> value, unsigned count) {
    return count < Width ? value << count : zeros<Width>();
}

template <bool Signed, int Width>
WEFT_AP_FUNCTION bits<Width> shift_right(bits<Width> value, unsigned count) {
    if (Signed)
        return signed_shift_right<Width>(value, count < Width ? count : Width - 1);
    return count < Width ? value >> count : zeros<Width>();
}

template <int Width> WEFT_AP_FUNCTION bits<Width> low_ones(unsigned count) {
    return ~shift_left(ones<Width>(), count);
}

template <int Width> WEFT_AP_FUNCTION bool bit_at(bits<Width> value, unsigned index) {
    return low_word(shift_right<false>(value, index)) & 1;
}

template <bool Signed, int Width> WEFT_AP_FUNCTION bool is_negative(bits<Width> value) {
    return Signed && signed_less<Width>(value, zeros<Width>());
}

// Replaces `length` bits of the value, from `low` up, with the low bits of the field.
template <int Width>
WEFT_AP_FUNCTION bits<Width> with_field(bits<Width> value, unsigned low, unsigned length, bits<Width> field) {
    bits<Width> field_ones = low_ones<Width>(length);
    return (value & ~shift_left(field_ones, low)) | shift_left(field & field_ones, low);
}

template <int Width> WEFT_AP_FUNCTION bits<Width> with_bit(bits<Width> value, unsigned index, bool bit) {
    return with_field(value, index, 1, from_word<Width>(bit));
}

// The functions below halve a wide vector until it fits a word, so a circuit gets a tree and no loop.
template <int Width> WEFT_AP_FUNCTION bits<Width / 2> low_half(bits<Width> value) {
    return resize<Width / 2, false>(value);
}

template <int Width> WEFT_AP_FUNCTION bits<Width - Width / 2> high_half(bits<Width> value) {
    return resize<Width - Width / 2, false>(value >> Width / 2);
}

template <int Width, only_if<(Width <= 64)> = 0> WEFT_AP_FUNCTION int leading_zeros(bits<Width> value) {
    return all_zero(value) ? Width : __builtin_clzll(low_word(value)) - (64 - Width);
}

template <int Width, only_if<(Width > 64)> = 0> WEFT_AP_FUNCTION int leading_zeros(bits<Width> value) {
    int high = leading_zeros(high_half(value)), low = leading_zeros(low_half(value));
    return all_zero(high_half(value)) ? Width - Width / 2 + low : high;
}

template <int Width, only_if<(Width <= 64)> = 0> WEFT_AP_FUNCTION bool parity(bits<Width> value) {
    return __builtin_popcountll(low_word(value)) & 1;
}

template <int Width, only_if<(Width > 64)> = 0> WEFT_AP_FUNCTION bool parity(bits<Width> value) {
    return parity(high_half(value) ^ resize<Width - Width / 2, false>(low_half(value)));
}

template <int Width, only_if<(Width <= 64)> = 0> WEFT_AP_FUNCTION bits<Width> reversed(bits<Width> value) {
    return from_word<Width>(reverse_word(low_word(value)) >> (64 - Width));
}

template <int Width, only_if<(Width > 64)> = 0> WEFT_AP_FUNCTION bits<Width> reversed(bits<Width> value) {
    return resize<Width, false>(reversed(low_half(value))) << (Width - Width / 2) |
           resize<Width, false>(reversed(high_half(value)));
}

} // namespace weft_ap

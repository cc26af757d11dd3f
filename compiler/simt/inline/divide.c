/* 64-bit division. The back end inlines it, with constants for all but the first two arguments. */
#include <stdint.h>

#define INLINE __attribute__((always_inline))

struct result {
    uint64_t quotient, remainder;
};

static INLINE uint64_t high_product(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
}

/* For a quotient that is right or one too low. */
static INLINE struct result correct(uint64_t quotient, uint64_t rest, uint64_t b) {
    return (struct result){quotient + (rest >= b), rest >= b ? rest - b : rest};
}

static INLINE struct result divide_by_inverse(uint64_t a, uint64_t b, uint64_t inverse) {
    uint64_t quotient = high_product(a, inverse);
    if (b >> 31)
        return correct(quotient, a - quotient * b, b);
    uint32_t rest = (uint32_t)(a - quotient * b), less = rest - (uint32_t)b;
    return (struct result){quotient + (rest >= b), less < rest ? less : rest};
}

static INLINE float approximate(uint64_t value) {
#pragma STDC FP_CONTRACT ON
    return (float)(uint32_t)(value >> 32) * 0x1p32f + (float)(uint32_t)value;
}

/* Once the quotient is known to fit in a word, floats find 20 of its bits at a time. An estimate has six
   roundings, which add less than the 2^-21 that it is made to fall short by. */
static INLINE struct result divide_unsigned(uint64_t a, uint64_t b) {
    /* Most divisions are of a size_t that holds a small number. */
    if (!((a | b) >> 32)) {
        uint32_t quotient = (uint32_t)a / (uint32_t)b;
        return (struct result){quotient, (uint32_t)a - quotient * (uint32_t)b};
    }
    uint32_t upper = 0;
    if (!(b >> 32)) {
        upper = (uint32_t)(a >> 32) / (uint32_t)b;
        a = (uint64_t)((uint32_t)(a >> 32) - upper * (uint32_t)b) << 32 | (uint32_t)a;
    }
    float inverse = (1 - 0x1p-21f) / approximate(b);
    uint32_t first = (uint32_t)(approximate(a) * inverse);
    a -= first * b;
    uint32_t second = (uint32_t)(approximate(a) * inverse);
    return correct((uint64_t)upper << 32 | (first + second), a - second * b, b);
}

/* Negates the value if `sign` is all ones. */
static INLINE uint64_t with_sign(uint64_t value, uint64_t sign) {
    return (value ^ sign) - sign;
}

/* `inverse` is UINT64_MAX divided by the size of b, or 0 if that is not known. */
INLINE uint64_t divide_wide(uint64_t a, uint64_t b, uint64_t inverse, int is_signed, int wants_remainder) {
    uint64_t a_sign = is_signed ? -(a >> 63) : 0, b_sign = is_signed ? -(b >> 63) : 0;
    a = with_sign(a, a_sign);
    b = with_sign(b, b_sign);
    struct result result = inverse ? divide_by_inverse(a, b, inverse) : divide_unsigned(a, b);
    return wants_remainder ? with_sign(result.remainder, a_sign)
                           : with_sign(result.quotient, a_sign ^ b_sign);
}

/* Single-precision arithmetic, on the operators that the SIMT unit uses. */
#include "compiler/hls/graph/arithmetic.h"

#include <string.h>

/* RISC-V's numbers, which weft_float_misc takes. */
enum rounding {
    NEAREST_EVEN,
    TOWARD_ZERO,
    DOWNWARD,
    UPWARD,
    NEAREST_AWAY,
};

enum {
    FRACTION_BITS = 23,
    BIAS = 127
};

void refuse_precision(void) {
    refuse(cursor.location,
           "this computes in double precision, or calls a built-in that does, and pipelines have only "
           "float; write constants as 1.0f, or build with -cl-single-precision-constant");
}

static struct node *single(struct node *a) {
    if (a->width != 32)
        refuse_precision();
    return a;
}

struct node *float_fma(const char *op, struct node *a, struct node *b, struct node *c) {
    return make(OP_FMA, 32, op, single(a), b, c ? c : like(a, 0));
}

struct node *float_divide(const char *op, struct node *a, struct node *b) {
    return make(OP_DIVIDE, 32, op, single(a), b, NULL);
}

/* A predicate's bits are the orders that satisfy it. */
struct node *float_compare(LLVMRealPredicate predicate, struct node *a, struct node *b) {
    struct node *order = make(OP_ORDER, 4, NULL, single(a), b, NULL);
    return compare(LLVMIntNE, binary(OP_AND, order, like(order, predicate)), like(order, 0));
}

static struct node *convert(const char *op, struct node *a, enum rounding rounding) {
    return make(OP_FLOAT, 32, op, single(a), like(a, 0), constant(3, rounding));
}

static struct node *exponent_of(struct node *a) {
    return slice(a, FRACTION_BITS, 8);
}

struct node *float_to_integer(struct node *a, unsigned width, bool is_signed) {
    if (width <= 32)
        return slice(convert(is_signed || width < 32 ? "FloatToInt" : "FloatToUint", a, TOWARD_ZERO), 0,
                     width);
    struct node *exponent = exponent_of(single(a)), *bias = like(exponent, BIAS);
    struct node *fixed =
        resize(join(constant(1, 1), slice(a, 0, FRACTION_BITS)), width + FRACTION_BITS, false);
    struct node *whole = slice(binary(OP_SHL, fixed, binary(OP_SUB, exponent, bias)), FRACTION_BITS, width);
    return choose(binary(OP_BELOW, exponent, bias), like(whole, 0), negate_if(sign_of(a), whole));
}

/* A wide integer is cut to its top 32 bits, of which the lowest remembers all that was lost. */
static struct node *wide_to_float(struct node *a) {
    struct node *excess = binary(OP_SUB, constant(32, 32), leading_zeros(slice(a, 32, 32)));
    struct node *top = binary(OP_SHR, a, excess);
    struct node *inexact = compare(LLVMIntNE, binary(OP_SHL, top, excess), a);
    struct node *word = binary(OP_OR, slice(top, 0, 32), resize(inexact, 32, false));
    return binary(OP_ADD, convert("FloatFromUint", word, NEAREST_EVEN), shift_left(excess, FRACTION_BITS));
}

static struct node *with_sign(struct node *sign, struct node *a) {
    return splice(a, a->width - 1, sign);
}

struct node *integer_to_float(struct node *a, unsigned width, bool is_signed) {
    if (width != 32)
        refuse_precision();
    if (is_signed && a->width <= 32)
        return convert("FloatFromInt", resize(a, 32, true), NEAREST_EVEN);
    if (significant_bits(a) <= 32)
        return convert("FloatFromUint", resize(a, 32, false), NEAREST_EVEN);
    if (a->width > 64)
        refuse(cursor.location, "conversions are limited to 64 bits");
    a = resize(a, 64, is_signed);
    return is_signed ? with_sign(sign_of(a), wide_to_float(negate_if(sign_of(a), a))) : wide_to_float(a);
}

static struct node *round_to_whole(struct node *a, enum rounding rounding) {
    struct node *whole = convert("FloatFromInt", convert("FloatToInt", a, rounding), NEAREST_EVEN);
    struct node *has_fraction = binary(OP_BELOW, exponent_of(a), constant(8, BIAS + FRACTION_BITS));
    return choose(has_fraction, with_sign(sign_of(a), whole), a);
}

struct node *float_intrinsic(const char *name, unsigned width, struct node **operands) {
    static const struct {
        const char *name;
        enum rounding rounding;
    } roundings[] = {{"floor.", DOWNWARD},        {"ceil.", UPWARD},       {"trunc.", TOWARD_ZERO},
                     {"round.", NEAREST_AWAY},    {"rint.", NEAREST_EVEN}, {"nearbyint.", NEAREST_EVEN},
                     {"roundeven.", NEAREST_EVEN}};
    struct node *a = operands[0], *b = operands[1];
    for (size_t i = 0; i < WEFT_COUNT(roundings); i++)
        if (starts_with(name, roundings[i].name))
            return round_to_whole(a, roundings[i].rounding);
    if (starts_with(name, "fabs."))
        return with_sign(constant(1, 0), a);
    if (starts_with(name, "copysign."))
        return with_sign(sign_of(b), a);
    if (starts_with(name, "fma.") || starts_with(name, "fmuladd."))
        return float_fma("FmaMadd", a, b, operands[2]);
    if (starts_with(name, "sqrt."))
        return float_divide("DivSqrt", a, like(a, 0));
    if (starts_with(name, "minnum.") || starts_with(name, "maxnum."))
        return make(OP_FLOAT, 32, name[1] == 'i' ? "FloatMin" : "FloatMax", single(a), b, constant(3, 0));
    if (width == 32 && (starts_with(name, "fptosi.sat.") || starts_with(name, "fptoui.sat."))) {
        struct node *word = float_to_integer(a, width, starts_with(name, "fptosi"));
        return choose(float_compare(LLVMRealORD, a, a), word, like(word, 0));
    }
    if (strstr(name, "f64"))
        refuse_precision();
    return NULL;
}

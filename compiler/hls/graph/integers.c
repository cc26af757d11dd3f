/* Integer multiplication, division and intrinsics, at any width. */
#include "compiler/hls/graph/arithmetic.h"

#include <string.h>

struct node *negate_if(struct node *condition, struct node *a) {
    return choose(condition, binary(OP_SUB, like(a, 0), a), a);
}

static struct node *word_product(const char *op, struct node *a, struct node *b) {
    if (is_constant(a, 0) || is_constant(b, 0))
        return constant(32, 0);
    return make(OP_MUL, 32, op, resize(a, 32, false), resize(b, 32, false), NULL);
}

static struct node *multiply_by_shifts(struct node *a, uint64_t factor) {
    uint64_t lowest = factor & -factor, raised = (factor + lowest) & all_ones(a->width);
    if (!factor)
        return like(a, 0);
    struct node *low = shift_left(a, __builtin_ctzll(factor));
    if (__builtin_popcountll(factor) <= 2)
        return binary(OP_ADD, multiply_by_shifts(a, factor - lowest), low);
    if (a->width <= 64 && __builtin_popcountll(raised) <= 1 && factor + lowest > factor)
        return binary(OP_SUB, multiply_by_shifts(a, raised), low);
    return NULL;
}

static struct node *signed_word(struct node *a) {
    if (a->op == OP_EXTEND && a->operands[0]->width <= 32)
        return slice(a, 0, 32);
    return a->op == OP_CONSTANT && a->number + 0x80000000 <= UINT32_MAX ? slice(a, 0, 32) : NULL;
}

struct node *multiply(struct node *a, struct node *b) {
    unsigned width = a->width;
    if (a->op == OP_CONSTANT && b->op != OP_CONSTANT)
        return multiply(b, a);
    if (a->op == OP_CONSTANT && width <= 64)
        return like(a, a->number * b->number);
    struct node *shifted = b->op == OP_CONSTANT ? multiply_by_shifts(a, b->number) : NULL;
    if (shifted)
        return shifted;
    if (width <= 32 || significant_bits(a) + significant_bits(b) <= 32)
        return resize(word_product("MulLow", a, b), width, false);

    struct node *low_a = slice(a, 0, 32), *low_b = slice(b, 0, 32),
                *low = word_product("MulLow", low_a, low_b);
    if (width == 64 && signed_word(a) && signed_word(b))
        return join(word_product("MulHigh", low_a, low_b), low);
    struct node *high = resize(word_product("MulHighUnsigned", low_a, low_b), width - 32, false);
    high = binary(OP_ADD, high, multiply(slice(a, 32, width - 32), slice(b, 0, width - 32)));
    return join(binary(OP_ADD, high, multiply(resize(low_a, width - 32, false), slice(b, 32, width - 32))),
                low);
}

/* By the reciprocal, rounded up to 33 bits, of which the top one is added separately. */
static struct node *divide_word_by(struct node *a, uint64_t divisor) {
    unsigned bits = bits_for(divisor);
    uint64_t reciprocal = (((UINT64_C(1) << bits) - divisor) << 32) / divisor + 1;
    struct node *part = word_product("MulHighUnsigned", a, constant(32, reciprocal));
    return resize(shift_right(binary(OP_ADD, resize(part, 33, false), resize(a, 33, false)), bits, false), 32,
                  false);
}

/* Long division, for what is too wide for an operator. */
static struct node *divide_bit_by_bit(struct node *a, struct node *b, bool wants_remainder) {
    unsigned width = significant_bits(b) + 1;
    struct node *divisor = resize(b, width, false), *remainder = constant(width, 0),
                *quotient = constant(1, 0);
    for (unsigned bit = significant_bits(a); bit--;) {
        remainder = binary(OP_OR, shift_left(remainder, 1), resize(slice(a, bit, 1), width, false));
        struct node *is_less = binary(OP_BELOW, remainder, divisor);
        remainder = choose(is_less, remainder, binary(OP_SUB, remainder, divisor));
        quotient = join(quotient, invert(is_less));
    }
    return resize(wants_remainder ? remainder : quotient, a->width, false);
}

static struct node *divide_unsigned(struct node *a, struct node *b, bool wants_remainder) {
    unsigned width = a->width;
    if (b->op == OP_CONSTANT && __builtin_popcountll(b->number) == 1)
        return wants_remainder ? binary(OP_AND, a, like(a, b->number - 1))
                               : shift_right(a, bits_for(b->number), false);
    if (significant_bits(a) > 64 || significant_bits(b) > 64)
        return divide_bit_by_bit(a, b, wants_remainder);
    if (significant_bits(a) > 32) {
        struct node *both = make(OP_DIVIDE64, 128, NULL, resize(a, 64, false), resize(b, 64, false), NULL);
        return resize(slice(both, wants_remainder ? 64 : 0, 64), width, false);
    }
    struct node *x = resize(a, 32, false), *y = resize(b, 32, false), *result = NULL;
    if (y->op == OP_CONSTANT && y->number) {
        result = divide_word_by(x, y->number);
        result = wants_remainder ? binary(OP_SUB, x, multiply(result, y)) : result;
    } else {
        result = make(OP_DIVIDE, 32, wants_remainder ? "RemUnsigned" : "DivUnsigned", x, y, NULL);
    }
    if (significant_bits(b) > 32)
        result = choose(binary(OP_BELOW, like(b, UINT32_MAX), b), wants_remainder ? x : like(x, 0), result);
    return resize(result, width, false);
}

static struct node *magnitude(struct node *a) {
    return a->op == OP_EXTEND ? resize(magnitude(a->operands[0]), a->width, false) : negate_if(sign_of(a), a);
}

struct node *divide(struct node *a, struct node *b, bool is_signed, bool wants_remainder) {
    if (!is_signed)
        return divide_unsigned(a, b, wants_remainder);
    if (a->width == 32 && b->op != OP_CONSTANT)
        return make(OP_DIVIDE, 32, wants_remainder ? "RemSigned" : "DivSigned", a, b, NULL);
    struct node *negative = wants_remainder ? sign_of(a) : binary(OP_XOR, sign_of(a), sign_of(b));
    struct node *dividend = magnitude(a);
    return negate_if(negative, divide_unsigned(dividend, magnitude(b), wants_remainder));
}

struct node *compare(LLVMIntPredicate predicate, struct node *a, struct node *b) {
    static const struct {
        enum op op;
        bool swapped, inverted;
    } forms[] = {
        [LLVMIntEQ] = {OP_EQUAL, false, false},  [LLVMIntNE] = {OP_EQUAL, false, true},
        [LLVMIntULT] = {OP_BELOW, false, false}, [LLVMIntUGE] = {OP_BELOW, false, true},
        [LLVMIntUGT] = {OP_BELOW, true, false},  [LLVMIntULE] = {OP_BELOW, true, true},
        [LLVMIntSLT] = {OP_LESS, false, false},  [LLVMIntSGE] = {OP_LESS, false, true},
        [LLVMIntSGT] = {OP_LESS, true, false},   [LLVMIntSLE] = {OP_LESS, true, true},
    };
    bool swapped = forms[predicate].swapped;
    struct node *holds = binary(forms[predicate].op, swapped ? b : a, swapped ? a : b);
    return forms[predicate].inverted ? invert(holds) : holds;
}

struct node *leading_zeros(struct node *a) {
    unsigned width = a->width;
    if (width < 32)
        return slice(leading_zeros(join(a, constant(32 - width, UINT64_MAX))), 0, width);
    struct node *top = slice(a, width - 32, 32);
    struct node *zeros = resize(make(OP_ZEROS, 6, NULL, top, NULL, NULL), width, false);
    if (width == 32)
        return zeros;
    struct node *rest = resize(leading_zeros(slice(a, 0, width - 32)), width, false);
    return choose(binary(OP_EQUAL, top, like(top, 0)), binary(OP_ADD, rest, like(a, 32)), zeros);
}

static struct node *count_ones(struct node *a) {
    unsigned half = a->width / 2, width = bits_for(a->width + 1);
    if (!half)
        return a;
    struct node *low = resize(count_ones(slice(a, 0, half)), width, false);
    return binary(OP_ADD, low, resize(count_ones(slice(a, half, a->width - half)), width, false));
}

static struct node *reverse(struct node *a, unsigned unit) {
    struct node *result = NULL;
    for (unsigned end = a->width; end; end -= unit)
        result = join(slice(a, end - unit, unit), result);
    return result;
}

static struct node *funnel_shift(struct node *a, struct node *b, struct node *distance, bool left) {
    distance = divide(distance, like(a, a->width), false, true);
    return slice(binary(left ? OP_SHL : OP_SHR, join(a, b), distance), left ? a->width : 0, a->width);
}

/* Such as sadd.sat and umul.with.overflow: computed exactly, and then fitted. */
static struct node *checked(const char *name, unsigned width, struct node *a, struct node *b) {
    bool is_signed = name[0] == 's', subtracts = starts_with(name + 1, "sub");
    unsigned wide = starts_with(name + 1, "mul") ? 2 * a->width : a->width + 1;
    struct node *x = resize(a, wide, is_signed), *y = resize(b, wide, is_signed);
    struct node *exact =
        starts_with(name + 1, "mul") ? multiply(x, y) : binary(subtracts ? OP_SUB : OP_ADD, x, y);
    struct node *result = slice(exact, 0, a->width);
    struct node *overflows = compare(LLVMIntNE, exact, resize(result, wide, is_signed));
    if (strstr(name, ".with.overflow."))
        return resize(join(overflows, resize(result, width / 2, false)), width, false);
    struct node *limit = is_signed ? join(sign_of(exact), resize(invert(sign_of(exact)), width, true))
                                   : resize(constant(1, !subtracts), width + 1, true);
    return choose(overflows, slice(limit, 1, width), result);
}

struct node *integer_intrinsic(const char *name, unsigned width, struct node **operands) {
    struct node *a = operands[0], *b = operands[1];
    if (starts_with(name + 1, "min.") || starts_with(name + 1, "max.")) {
        struct node *less = binary(name[0] == 's' ? OP_LESS : OP_BELOW, a, b);
        return name[2] == 'i' ? choose(less, a, b) : choose(less, b, a);
    }
    if (strstr(name, ".with.overflow.") || starts_with(name + 1, "add.sat.") ||
        starts_with(name + 1, "sub.sat."))
        return checked(name, width, a, b);
    if (starts_with(name, "abs."))
        return magnitude(a);
    if (starts_with(name, "ctlz."))
        return leading_zeros(a);
    if (starts_with(name, "cttz."))
        return leading_zeros(reverse(a, 1));
    if (starts_with(name, "ctpop."))
        return resize(count_ones(a), width, false);
    if (starts_with(name, "bswap.") || starts_with(name, "bitreverse."))
        return reverse(a, name[1] == 's' ? 8 : 1);
    if (starts_with(name, "fshl.") || starts_with(name, "fshr."))
        return funnel_shift(a, b, operands[2], name[3] == 'l');
    return NULL;
}

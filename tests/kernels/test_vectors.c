/* Built-ins that move the elements of vectors: shuffles, and loads and stores of halves.
   usage: test_kernels_vectors [all]
   Without `all`, each type, width and rounding mode has a turn, but not each combination of them. */
#include "base/bytes.h"
#include "tests/kernels/reals.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST = 16,
    ITEMS = 8,
};

static bool tries_all;

static void run_and_free(const struct fixture *fixture, struct weft_writer source, size_t items,
                         const struct argument *arguments) {
    run_source(fixture, (const char *)source.data, RANGE(items, 0), arguments);
    free(source.data);
}

static const struct element {
    const char *type, *mask;
    size_t bytes;
} elements[] = {{"char", "uchar", 1},  {"uchar", "uchar", 1}, {"short", "ushort", 2}, {"ushort", "ushort", 2},
                {"int", "uint", 4},    {"uint", "uint", 4},   {"float", "uint", 4},   {"long", "ulong", 8},
                {"ulong", "ulong", 8}, {"double", "ulong", 8}};

struct shuffle {
    const struct element *element;
    unsigned from, to; /* widths */
};

/* The optimiser sees these masks. All their upper bits are set, and must be ignored. */
#define FIXED_MASKS -1, -32, -17, -16, -3, -30, -9, -8, -21, -12, -5, -28, -2, -19, -26, -15
#define QUOTED(...) SOURCE(__VA_ARGS__)

enum {
    SHUFFLE_FORMS = 4, /* of one vector and of two, by a mask in memory and by the fixed one */
};

/* Each work-item has 16 masks, and room for 16 results of each form. */
static void add_shuffle(struct weft_writer *source, struct shuffle shuffle, size_t index) {
    weft_print(
        source,
        "{ const %2$s fixed[] = {" QUOTED(
            FIXED_MASKS) "};\n"
                         "  %1$s%3$u x = vload%3$u(0, (global %1$s *)in), y = vload%3$u(1, (global %1$s "
                         "*)in);\n"
                         "  %2$s%4$u m = vload%4$u(0, (global %2$s *)masks[me]), f = vload%4$u(0, fixed);\n"
                         "  global %1$s *to = (global %1$s *)out[%5$zu * get_global_size(0) + me];\n"
                         "  vstore%4$u(shuffle(x, m), 0, to); vstore%4$u(shuffle2(x, y, m), 1, to);\n"
                         "  vstore%4$u(shuffle(x, f), 2, to); vstore%4$u(shuffle2(x, y, f), 3, to); }\n",
        shuffle.element->type, shuffle.element->mask, shuffle.from, shuffle.to, index);
}

static void check_shuffle(struct shuffle shuffle, const uint8_t *in, const uint8_t *masks,
                          const uint8_t *out) {
    static const int8_t fixed[WIDEST] = {FIXED_MASKS};
    size_t bytes = shuffle.element->bytes;
    for (unsigned form = 0; form < SHUFFLE_FORMS; form++)
        for (unsigned i = 0; i < shuffle.to; i++) {
            unsigned mask = form < 2 ? masks[i * bytes] : (uint8_t)fixed[i],
                     chosen = mask % (shuffle.from << form % 2);
            if (memcmp(out + (form * shuffle.to + i) * bytes, in + chosen * bytes, bytes) != 0)
                fail_msg("form %u of %s%u to %u: element %u is not element %u", form, shuffle.element->type,
                         shuffle.from, shuffle.to, i, chosen);
        }
    assert_true(shuffle.to == WIDEST || !out[bytes * SHUFFLE_FORMS * shuffle.to]);
}

/* The data are random bits, with a signalling NaN of each size, and must arrive unchanged. */
static void check_shuffles(const struct fixture *fixture, const struct shuffle *shuffles, size_t count) {
    uint64_t in[2 * WIDEST], masks[ITEMS][WIDEST],
        (*out)[SHUFFLE_FORMS * WIDEST] = test_calloc(count * ITEMS, sizeof *out);
    struct random random = {count};
    random_fill(&random, in, sizeof in);
    random_fill(&random, masks, sizeof masks);
    in[0] = 0x7ff00000ff800001;
    struct weft_writer source = {0};
    weft_print(&source,
               "kernel void test(global ulong (*out)[%d], global ulong *in, global ulong (*masks)[%d]) {\n"
               "size_t me = get_global_id(0);\n",
               SHUFFLE_FORMS * WIDEST, WIDEST);
    for (size_t i = 0; i < count; i++)
        add_shuffle(&source, shuffles[i], i);
    weft_print(&source, "}\n");
    run_and_free(fixture, source, ITEMS,
                 ARGUMENTS(MEMORY(out, count * ITEMS * sizeof *out), ARRAY(in), ARRAY(masks)));
    for (size_t i = 0; i < count * ITEMS; i++)
        check_shuffle(shuffles[i / ITEMS], (uint8_t *)in, (uint8_t *)masks[i % ITEMS], (uint8_t *)out[i]);
    test_free(out);
}

static void shuffles_use_only_the_low_bits_of_their_masks(void **state) {
    for (size_t round = 0; round < (tries_all ? WEFT_COUNT(elements) : 1); round++) {
        struct shuffle shuffles[4 * 4];
        for (size_t i = 0; i < WEFT_COUNT(shuffles); i++)
            shuffles[i] =
                (struct shuffle){&elements[(round + i) % WEFT_COUNT(elements)], 2U << i / 4, 2U << i % 4};
        check_shuffles(*state, shuffles, WEFT_COUNT(shuffles));
    }
}

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_EXPONENT = -24, /* of the least denormal */
    UNTOUCHED = 0x5555,
    NUMBERS = 12 * WIDEST, /* a multiple of every width */
};

static double value_of_half(uint16_t half) {
    int size = half & ~HALF_SIGN, exponent = size >> HALF_FRACTION_BITS, scale = exponent ? exponent - 1 : 0;
    double value = size > HALF_INFINITY ? NAN
                   : size == HALF_INFINITY
                       ? INFINITY
                       : ldexp(size - (scale << HALF_FRACTION_BITS), scale + HALF_LEAST_EXPONENT);
    return half & HALF_SIGN ? -value : value;
}

/* Finds the number's two neighbours among the halves, and lets the mode choose. */
static uint16_t half_of(double number, int mode) {
    uint16_t sign = signbit(number) ? HALF_SIGN : 0, below = 0;
    double size = fabs(number);
    for (int bit = HALF_SIGN / 2; bit; bit /= 2)
        below |= value_of_half(below | bit) <= size ? bit : 0;
    if (value_of_half(below) == size)
        return sign | below;
    double middle = (value_of_half(below) + fmin(value_of_half(below + 1), 0x1p16)) / 2;
    bool goes_up = mode == FE_TONEAREST ? size > middle || (size == middle && below % 2)
                                        : mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | (below + goes_up);
}

static const struct form {
    const char *aligned, *suffix;
    unsigned width, stride;
} forms[] = {{"", "", 1, 1},   {"", "2", 2, 2},    {"", "3", 3, 3},    {"", "4", 4, 4},
             {"", "8", 8, 8},  {"", "16", 16, 16}, {"a", "2", 2, 2},   {"a", "3", 3, 4},
             {"a", "4", 4, 4}, {"a", "8", 8, 8},   {"a", "16", 16, 16}};

static const struct mode {
    const char *suffix;
    int host;
} modes[] = {{"", FE_TONEAREST},
             {"_rte", FE_TONEAREST},
             {"_rtz", FE_TOWARDZERO},
             {"_rtp", FE_UPWARD},
             {"_rtn", FE_DOWNWARD}};

static void halves_load_exactly(void **state) {
    uint16_t halves[NUMBERS] = {0,      HALF_SIGN, 1,      0x83ff, 0x400, 0x7bff, HALF_INFINITY,
                                0xfc00, 0x7c01,    0xffff, 0x200,  0x3c00};
    float out[WEFT_COUNT(forms)][NUMBERS] = {0};
    random_fill(&(struct random){1}, halves + 12, sizeof halves - 12 * sizeof *halves);
    struct weft_writer source = {0};
    weft_print(&source, "kernel void test(global float (*out)[%d], global half *in) {\n", NUMBERS);
    for (size_t i = 0; i < WEFT_COUNT(forms); i++)
        weft_print(&source,
                   "for (uint i = get_global_id(0); i < %1$u; i += get_global_size(0)) {\n"
                   "  float%2$s x = vload%3$s_half%2$s(i, in);\n"
                   "  for (int j = 0; j < %4$u; j++) out[%5$zu][i * %6$u + j] = ((float *)&x)[j]; }\n",
                   NUMBERS / forms[i].stride, forms[i].suffix, forms[i].aligned, forms[i].width, i,
                   forms[i].stride);
    weft_print(&source, "}\n");
    run_and_free(*state, source, ITEMS, ARGUMENTS(ARRAY(out), ARRAY(halves)));
    for (size_t i = 0; i < WEFT_COUNT(forms); i++)
        for (size_t j = 0; j < NUMBERS; j++)
            if (j % forms[i].stride < forms[i].width &&
                error_in_ulps(&floats, out[i][j], value_of_half(halves[j])) != 0)
                fail_msg("vload%s_half%s of %#x is %a", forms[i].aligned, forms[i].suffix, halves[j],
                         out[i][j]);
}

/* Edges, and then halves and the ties between them, each as it is or moved by a double's or a float's last
 * bit. */
static void draw_near_halves(const struct format *format, void *numbers) {
    static const double edges[] = {0,           INFINITY,       NAN,     65504,    65519.99,
                                   65520,       65536,          1e30,    1e300,    0x1p-24,
                                   0x1p-25,     0x1.000002p-25, 0x1p-26, 0x1p-149, 0x1p-1074,
                                   0x1.ffcp-15, 0x1.ffep-15,    0x1p-14, 0x1.ffep0};
    struct random random = {format->digits};
    for (size_t i = 0; i < NUMBERS; i++) {
        uint16_t half = random_below(&random, i % 3 ? HALF_INFINITY - 1 : 2 << HALF_FRACTION_BITS);
        double size = (value_of_half(half) + value_of_half(half + random_below(&random, 2))) / 2;
        size *= 1 + ldexp((int)random_below(&random, 3) - 1, 1 - format->digits);
        set_number(format, numbers, i,
                   copysign(i / 2 < WEFT_COUNT(edges) ? edges[i / 2] : size, i % 2 ? -1 : 1));
    }
    /* This NaN's payload lies wholly in the bits that a half lacks. */
    if (format->wide)
        memcpy((double *)numbers + NUMBERS - 2, &(uint64_t){0x7ff0000000000001}, sizeof(double));
    else
        memcpy((float *)numbers + NUMBERS - 2, &(uint32_t){0x7f800001}, sizeof(float));
}

static void check_stores(const struct fixture *fixture, const struct format *format, size_t round) {
    double numbers[NUMBERS] = {0};
    uint16_t out[WEFT_COUNT(forms)][NUMBERS];
    memset(out, (uint8_t)UNTOUCHED, sizeof out);
    draw_near_halves(format, numbers);
    struct weft_writer source = {0};
    weft_print(&source, "kernel void test(global half *out, global %s *in) {\n", format->name);
    for (size_t i = 0; i < WEFT_COUNT(forms); i++)
        weft_print(&source,
                   "for (uint i = get_global_id(0); i < %1$u; i += get_global_size(0)) {\n"
                   "  %2$s%3$s x;\n"
                   "  for (int j = 0; j < %4$u; j++) ((%2$s *)&x)[j] = in[i * %5$u + j];\n"
                   "  vstore%6$s_half%3$s%7$s(x, i, out + %8$zu); }\n",
                   NUMBERS / forms[i].stride, format->name, forms[i].suffix, forms[i].width, forms[i].stride,
                   forms[i].aligned, modes[(round + i) % WEFT_COUNT(modes)].suffix, i * NUMBERS);
    weft_print(&source, "}\n");
    run_and_free(fixture, source, ITEMS, ARGUMENTS(ARRAY(out), ARRAY(numbers)));

    int failures = 0;
    for (size_t i = 0; i < WEFT_COUNT(forms) * NUMBERS; i++) {
        const struct form *form = &forms[i / NUMBERS];
        const struct mode *mode = &modes[(round + i / NUMBERS) % WEFT_COUNT(modes)];
        double number = (double)number_at(format, numbers, i % NUMBERS);
        uint16_t seen = out[i / NUMBERS][i % NUMBERS];
        bool is_gap = i % form->stride >= form->width;
        if (is_gap          ? seen == UNTOUCHED
            : isnan(number) ? isnan(value_of_half(seen))
                            : seen == half_of(number, mode->host))
            continue;
        print_error("vstore%s_half%s%s of the %s %a stored %#x\n", form->aligned, form->suffix, mode->suffix,
                    format->name, number, seen);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void halves_are_rounded_once_in_each_mode(void **state) {
    for (size_t round = 0; round < (tries_all ? WEFT_COUNT(modes) : 1); round++) {
        check_stores(*state, &floats, round);
        check_stores(*state, &doubles, round);
    }
}

int main(int argc, char **argv) {
    tries_all = argc > 1 && strcmp(argv[1], "all") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shuffles_use_only_the_low_bits_of_their_masks),
        cmocka_unit_test(halves_load_exactly),
        cmocka_unit_test(halves_are_rounded_once_in_each_mode),
    };
    return run_on_device(tests);
}

/* Every integer instruction, in random straight-line programs, against a C model of a lane; and the float
   instructions that the operators' own test leaves out. */
#include "tests/rtl/bench.h"

#include <math.h>
#include <string.h>

enum {
    ITEMS = 61,
    REGISTERS = 30, /* x30 points to the item's registers in memory */
    BASE = 30,
    STRIDE = 32,
};

static const uint32_t corners[] = {0,          1,          2,          31,         32,
                                   0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff};

static uint32_t base_operation(uint32_t funct3, bool alternative, uint32_t a, uint32_t b) {
    switch (funct3) {
    case 0:
        return alternative ? a - b : a + b;
    case 1:
        return a << b % 32;
    case 2:
        return (int32_t)a < (int32_t)b;
    case 3:
        return a < b;
    case 4:
        return a ^ b;
    case 5:
        return alternative ? (uint32_t)((int32_t)a >> b % 32) : a >> b % 32;
    case 6:
        return a | b;
    default:
        return a & b;
    }
}

static uint32_t multiply_or_divide(uint32_t funct3, uint32_t a, uint32_t b) {
    int64_t signed_a = (int32_t)a, signed_b = (int32_t)b;
    const uint32_t results[] = {
        a * b,
        signed_a * signed_b >> 32,
        signed_a * (int64_t)b >> 32,
        (uint64_t)a * b >> 32,
        b ? signed_a / signed_b : -1,
        b ? a / b : UINT32_MAX,
        b ? signed_a % signed_b : a,
        b ? a % b : a,
    };
    return results[funct3];
}

/* In the order of funct3 for min and max, and for branches. */
static bool less(bool is_unsigned, uint32_t a, uint32_t b) {
    return is_unsigned ? a < b : (int32_t)a < (int32_t)b;
}

enum family {
    BASE_REGISTER,
    BASE_IMMEDIATE,
    MULTIPLY,
    SHIFT_ADD,
    MIN_MAX,
    SELECT,
    SELECT_BIT,
    TERNARY,
    COMPOUND,
    COUNT,
    INDEXED,
    UPPER,
    SKIP,
    FAMILIES
};

struct instruction {
    enum family family;
    uint32_t funct2, funct3, funct7, rd, rs1, rs2, rs3, upper, address;
    int32_t immediate;
    bool alternative;
};

static struct instruction draw(struct random *random, uint32_t address) {
    struct instruction in = {.family = random_below(random, FAMILIES), .address = address};
    in.funct3 = random_below(random, 8);
    in.funct2 = random_below(random, 4);
    in.funct7 = random_below(random, 128);
    in.rd = random_below(random, REGISTERS);
    in.rs1 = random_below(random, REGISTERS);
    in.rs2 = random_below(random, REGISTERS);
    in.rs3 = random_below(random, REGISTERS);
    in.upper = random_u32(random) & 0xfffff000;
    in.immediate = (int32_t)random_below(random, 4096) - 2048;
    in.alternative = random_chance(random, 50);
    if (in.family == BASE_REGISTER || in.family == BASE_IMMEDIATE)
        in.alternative &= in.funct3 == 5 || (in.funct3 == 0 && in.family == BASE_REGISTER);
    if (in.family == BASE_IMMEDIATE && in.funct3 % 4 == 1)
        in.immediate = (in.immediate & 31) | in.alternative << 10;
    if (in.family == SHIFT_ADD)
        in.funct3 = 2 * random_between(random, 1, 3);
    if (in.family == MIN_MAX || (in.family == SKIP && in.funct3 >= 2))
        in.funct3 |= 4;
    if (in.family == TERNARY) {
        in.funct3 = random_between(random, WEFT_TERNARY_ADD, WEFT_TERNARY_CLAMP);
        in.funct2 %= in.funct3 == WEFT_TERNARY_ADD ? 4 : in.funct3 == WEFT_TERNARY_CLAMP ? 1 : 2;
    }
    if (in.family == COMPOUND && in.funct3 == WEFT_COMPOUND_ADD)
        in.funct7 %= 32;
    if (in.family == INDEXED)
        in.funct3 = RANDOM_PICK(random, ((uint32_t[]){BYTE, HALF, WORD, BYTE | UNSIGNED, HALF | UNSIGNED}));
    return in;
}

/* Stores rs1 in the item's last word, and loads it again. One of the two accesses is indexed. */
static void assemble_indexed(struct program *program, const struct instruction *in) {
    enum {
        INDEX = 31,
        PLACE = 120
    };
    emit_addi(program, INDEX, ZERO, PLACE >> in->funct2);
    if (in->alternative) {
        emit_r(program, WEFT_OPCODE_INDEXED, WEFT_INDEXED_STORE + in->funct2, in->funct3 % 4, in->rs1, INDEX,
               BASE);
        emit_i(program, LOAD, in->funct3, in->rd, BASE, PLACE);
    } else {
        emit_store(program, WORD, in->rs1, BASE, PLACE);
        emit_r(program, WEFT_OPCODE_INDEXED, in->funct2, in->funct3, in->rd, INDEX, BASE);
    }
    emit_store(program, WORD, ZERO, BASE, PLACE);
}

static void assemble(struct program *program, const struct instruction *in) {
    static const uint32_t funct7[] = {[MULTIPLY] = 0x01, [SHIFT_ADD] = 0x10, [MIN_MAX] = 0x05};
    if (in->family == BASE_REGISTER) {
        emit_r(program, REGISTER, in->alternative ? 0x20 : 0, in->funct3, in->rd, in->rs1, in->rs2);
    } else if (in->family == BASE_IMMEDIATE) {
        emit_i(program, IMMEDIATE, in->funct3, in->rd, in->rs1, in->immediate);
    } else if (in->family == SELECT) {
        emit_r(program, WEFT_OPCODE_TERNARY, in->rs3 << 2, 0, in->rd, in->rs1, in->rs2);
    } else if (in->family == SELECT_BIT || in->family == TERNARY) {
        emit_r(program, in->family == TERNARY ? WEFT_OPCODE_TERNARY : WEFT_OPCODE_SELECT_BIT,
               in->rs3 << 2 | in->funct2, in->funct3, in->rd, in->rs1, in->rs2);
    } else if (in->family == COMPOUND) {
        emit_r(program, WEFT_OPCODE_COMPOUND, in->funct7, in->funct3, in->rd, in->rs1, in->rs2);
    } else if (in->family == COUNT) {
        emit_i(program, IMMEDIATE, SHIFT_LEFT, in->rd, in->rs1, in->alternative ? 0x602 : 0x600);
    } else if (in->family == INDEXED) {
        assemble_indexed(program, in);
    } else if (in->family == UPPER) {
        emit(program, in->upper | in->rd << 7 | (in->alternative ? AUIPC : LUI));
    } else if (in->family == SKIP) {
        emit_branch(program, in->funct3, in->rs1, in->rs2, 2);
        emit_addi(program, in->rd, in->rd, in->immediate);
    } else {
        emit_r(program, REGISTER, funct7[in->family], in->funct3, in->rd, in->rs1, in->rs2);
    }
}

static uint32_t ternary(const struct instruction *in, uint32_t a, uint32_t b, uint32_t c) {
    uint64_t both = (uint64_t)c << 32 | a;
    uint32_t distance = in->funct2 ? in->rs2 : b % 32;
    switch (in->funct3) {
    case WEFT_TERNARY_ADD:
        return (a << in->funct2) + b + c;
    case WEFT_TERNARY_MULTIPLY_ADD:
        return ((uint64_t)a * b + c) >> 32 * in->funct2;
    case WEFT_TERNARY_FUNNEL_LEFT:
        return both << distance >> 32;
    case WEFT_TERNARY_FUNNEL_RIGHT:
        return both >> distance;
    default:
        a = (int32_t)a < 0 ? 0 : a;
        return less(false, a, b) ? a : b;
    }
}

static uint32_t compound(const struct instruction *in, uint32_t a, uint32_t b) {
    if (in->funct3 >= WEFT_COMPOUND_ADD_CONSTANT)
        return (a << in->funct3 % 4) + b + (in->funct7 ^ 64) - 64;
    uint32_t distance = in->funct7 % 32;
    const uint32_t shifts[] = {a << distance, a >> distance, (int32_t)a >> distance,
                               a >> distance | a << -distance % 32};
    uint32_t shifted = shifts[in->funct7 / 32];
    const uint32_t results[] = {shifted ^ b, shifted + b, shifted | b, shifted & b};
    return results[in->funct3];
}

static uint32_t model(const struct instruction *in, const uint32_t *x) {
    uint32_t a = x[in->rs1], b = x[in->rs2];
    switch (in->family) {
    case BASE_REGISTER:
        return base_operation(in->funct3, in->alternative, a, b);
    case BASE_IMMEDIATE:
        return base_operation(in->funct3, in->alternative, a, in->immediate);
    case MULTIPLY:
        return multiply_or_divide(in->funct3, a, b);
    case SHIFT_ADD:
        return (a << in->funct3 / 2) + b;
    case MIN_MAX:
        return less(in->funct3 & 1, a, b) != (in->funct3 >= 6) ? a : b;
    case SELECT:
        return a ? b : x[in->rs3];
    case SELECT_BIT:
        return a >> (8 * in->funct2 + in->funct3) & 1 ? b : x[in->rs3];
    case TERNARY:
        return ternary(in, a, b, x[in->rs3]);
    case COMPOUND:
        return compound(in, a, b);
    case COUNT:
        return in->alternative ? __builtin_popcount(a) : a ? __builtin_clz(a) : 32;
    case INDEXED:
        return (uint32_t[]){(int8_t)a, (int16_t)a, a, 0, (uint8_t)a, (uint16_t)a}[in->funct3];
    case UPPER:
        return in->upper + (in->alternative ? in->address : 0);
    default: {
        bool holds = in->funct3 & 4 ? less(in->funct3 & 2, a, b) : a == b;
        return x[in->rd] + (holds != (in->funct3 & 1) ? 0 : in->immediate);
    }
    }
}

/* Programs are short, so that few results are overwritten unseen and the corner values survive. */
static void check_program(struct bench *bench, struct random *random) {
    static uint32_t expected[ITEMS][STRIDE], seen[ITEMS][STRIDE];
    static struct program program;
    for (int item = 0; item < ITEMS; item++)
        for (int r = 1; r < REGISTERS; r++)
            expected[item][r] = random_chance(random, 50) ? RANDOM_PICK(random, corners)
                                                          : random_u32(random) >> random_below(random, 32);
    uint32_t registers = bench_buffer(bench, expected, sizeof expected);

    program.count = 0;
    emit_element(&program, BASE, 0, 7);
    for (int r = 1; r < REGISTERS; r++)
        emit_i(&program, LOAD, WORD, r, BASE, 4 * r);
    for (int step = 0; step < 24; step++) {
        struct instruction instruction = draw(random, WEFT_ADDRESS_PROGRAM + 4 * program.count);
        assemble(&program, &instruction);
        for (int item = 0; item < ITEMS && instruction.rd != ZERO; item++)
            expected[item][instruction.rd] = model(&instruction, expected[item]);
    }
    for (int r = 0; r < REGISTERS; r++)
        emit_store(&program, WORD, r, BASE, 4 * r);
    emit_exit(&program);

    struct bench_launch launch;
    bench_prepare(bench, &launch, &program, ITEMS, 1);
    launch.arguments[0] = registers;
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);
    bench_read(bench, registers, seen, sizeof seen);
    assert_memory_equal(seen, expected, sizeof seen);
}

static void random_programs_match_the_model(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    struct random random = {1};
    for (int round = 0; round < 250; round++)
        check_program(&bench, &random);
    bench_close(&bench);
}

enum {
    OP_FLOAT = 0x53,
    TO_WORD = 0x60,
    FROM_WORD = 0x68,
    CLASSIFY = 0x70,
};

/* Replaces each word by what one instruction of OP_FLOAT makes of it. */
static void apply(struct bench *bench, uint32_t funct7, uint32_t funct3, uint32_t rs2, uint32_t *words,
                  uint32_t count) {
    static struct program program;
    uint32_t float_in = funct7 == FROM_WORD ? 0 : WEFT_INDEXED_FLOAT;
    program.count = 0;
    emit_id(&program, 1, WEFT_ITEM_GLOBAL_ID);
    emit_argument(&program, 2, 0);
    emit_r(&program, WEFT_OPCODE_INDEXED, float_in + 2, WORD, 3, 1, 2);
    emit_r(&program, OP_FLOAT, funct7, funct3, 4, 3, rs2);
    emit_r(&program, WEFT_OPCODE_INDEXED, WEFT_INDEXED_STORE + WEFT_INDEXED_FLOAT - float_in + 2, WORD, 4, 1,
           2);
    emit_exit(&program);
    struct bench_launch launch;
    bench_prepare(bench, &launch, &program, count, 1);
    launch.arguments[0] = bench_buffer(bench, words, count * sizeof *words);
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);
    bench_read(bench, launch.arguments[0], words, count * sizeof *words);
}

/* No kernel of the other tests compiles to fclass.s. RISC-V's manual numbers the classes in this order. */
static void floats_are_classified(void **state) {
    (void)state;
    uint32_t words[] = {0xff800000, 0xbf800000, 0x80000001, 0x80000000, 0,
                        0x007fffff, 0x00800000, 0x7f800000, 0x7f800001, 0x7fc00000};
    struct bench bench = bench_open(0);
    apply(&bench, CLASSIFY, 1, 0, words, WEFT_COUNT(words));
    for (uint32_t kind = 0; kind < WEFT_COUNT(words); kind++)
        assert_int_equal(words[kind], 1U << kind);
    bench_close(&bench);
}

static void floats_saturate_at_each_width(void **state) {
    (void)state;
    static const float sizes[] = {0,       0x1p-149F, 0.25F,    0.5F,     1.5F,  254.5F,   254.75F,
                                  255,     255.25F,   255.5F,   255.75F,  256,   300,      511.5F,
                                  65534.5, 65535,     65535.25, 65535.5F, 65536, 131071.5, 0x1.fffffep30F,
                                  0x1p31F, 0x1p32F,   1e30F,    INFINITY, NAN};
    static const double ranges[][2] = {
        {INT32_MIN, INT32_MAX}, {0, UINT32_MAX}, {0, UINT16_MAX}, {0, UINT8_MAX}};
    double (*const roundings[])(double) = {rint, trunc, floor, ceil, round};
    float values[2 * WEFT_COUNT(sizes)];
    uint32_t words[WEFT_COUNT(values)];
    for (size_t i = 0; i < WEFT_COUNT(values); i++)
        values[i] = copysignf(sizes[i / 2], i % 2 ? -1 : 1);
    struct bench bench = bench_open(0);
    for (uint32_t type = 0; type < WEFT_COUNT(ranges); type++) {
        for (uint32_t mode = 0; mode < WEFT_COUNT(roundings); mode++) {
            memcpy(words, values, sizeof words);
            apply(&bench, TO_WORD, mode, WEFT_CONVERT_TO_INT + type, words, WEFT_COUNT(words));
            for (size_t i = 0; i < WEFT_COUNT(words); i++) {
                double whole = fmin(fmax(roundings[mode](values[i]), ranges[type][0]), ranges[type][1]);
                assert_int_equal(words[i], isnan(values[i]) ? 0 : (uint32_t)(int64_t)whole);
            }
        }
    }
    bench_close(&bench);
}

static void every_byte_becomes_a_float(void **state) {
    (void)state;
    uint32_t words[256];
    float values[WEFT_COUNT(words)];
    struct bench bench = bench_open(0);
    for (uint32_t place = 0; place < 4; place++) {
        for (uint32_t i = 0; i < WEFT_COUNT(words); i++) {
            words[i] = ~((i ^ 255) << 8 * place);
            values[i] = (float)i;
        }
        apply(&bench, FROM_WORD, 0, WEFT_CONVERT_FROM_BYTE + place, words, WEFT_COUNT(words));
        assert_memory_equal(words, values, sizeof words);
    }
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_classified), cmocka_unit_test(floats_saturate_at_each_width),
        cmocka_unit_test(every_byte_becomes_a_float), cmocka_unit_test(random_programs_match_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every integer instruction, in random straight-line programs, against a C model of a lane. */
#include "tests/rtl/bench.h"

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
    UPPER,
    SKIP,
    FAMILIES
};

struct instruction {
    enum family family;
    uint32_t funct3, rd, rs1, rs2, rs3, upper, address;
    int32_t immediate;
    bool alternative;
};

static struct instruction draw(struct random *random, uint32_t address) {
    struct instruction in = {.family = random_below(random, FAMILIES), .address = address};
    in.funct3 = random_below(random, 8);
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
    return in;
}

static void assemble(struct program *program, const struct instruction *in) {
    static const uint32_t funct7[] = {[MULTIPLY] = 0x01, [SHIFT_ADD] = 0x10, [MIN_MAX] = 0x05};
    if (in->family == BASE_REGISTER) {
        emit_r(program, REGISTER, in->alternative ? 0x20 : 0, in->funct3, in->rd, in->rs1, in->rs2);
    } else if (in->family == BASE_IMMEDIATE) {
        emit_i(program, IMMEDIATE, in->funct3, in->rd, in->rs1, in->immediate);
    } else if (in->family == SELECT) {
        emit_r(program, WEFT_OPCODE_SELECT, in->rs3 << 2, 0, in->rd, in->rs1, in->rs2);
    } else if (in->family == UPPER) {
        emit(program, in->upper | in->rd << 7 | (in->alternative ? AUIPC : LUI));
    } else if (in->family == SKIP) {
        emit_branch(program, in->funct3, in->rs1, in->rs2, 2);
        emit_addi(program, in->rd, in->rd, in->immediate);
    } else {
        emit_r(program, REGISTER, funct7[in->family], in->funct3, in->rd, in->rs1, in->rs2);
    }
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
    for (int round = 0; round < 150; round++)
        check_program(&bench, &random);
    bench_close(&bench);
}

/* No kernel of the other tests compiles to fclass.s. RISC-V's manual numbers the classes in this order. */
static void floats_are_classified(void **state) {
    (void)state;
    enum {
        OP_FLOAT = 0x53,
        MOVE_TO_FLOAT = 0x78,
        CLASSIFY = 0x70,
        CLASSES = 10
    };
    uint32_t words[CLASSES] = {0xff800000, 0xbf800000, 0x80000001, 0x80000000, 0,
                               0x007fffff, 0x00800000, 0x7f800000, 0x7f800001, 0x7fc00000};
    static struct program program;
    emit_element(&program, 2, 0, 2);
    emit_i(&program, LOAD, WORD, 3, 2, 0);
    emit_r(&program, OP_FLOAT, MOVE_TO_FLOAT, 0, 1, 3, 0);
    emit_r(&program, OP_FLOAT, CLASSIFY, 1, 3, 1, 0);
    emit_store(&program, WORD, 3, 2, 0);
    emit_exit(&program);
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    bench_prepare(&bench, &launch, &program, CLASSES, 1);
    launch.arguments[0] = bench_buffer(&bench, words, sizeof words);
    bench_run(&bench, &launch.job, WEFT_FAULT_NONE);
    bench_read(&bench, launch.arguments[0], words, sizeof words);
    for (uint32_t kind = 0; kind < CLASSES; kind++)
        assert_int_equal(words[kind], 1U << kind);
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(floats_are_classified),
                                       cmocka_unit_test(random_programs_match_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

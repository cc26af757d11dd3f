/* The rules of the instructions for doubles that no compiled kernel would break. */
#include "tests/rtl/bench.h"

enum {
    LOW = 3,
    HIGH,
    MARK,
    ADDRESS,
};

static void emit_double(struct program *program, uint32_t code, uint32_t rd, uint32_t rs1, uint32_t rs2,
                        uint32_t rs3) {
    emit_r(program, WEFT_OPCODE_DOUBLE, rs3 << 2 | code / 8, code % 8, rd, rs1, rs2);
}

static bool has_double(const struct bench *bench) {
    return weft_driver_shape(bench->driver)->features & WEFT_FEATURE_DOUBLE;
}

static void check_legality(struct bench *bench, uint32_t code, uint32_t rs3, bool legal) {
    static struct program program;
    program.count = 0;
    emit_double(&program, code, ZERO, ZERO, ZERO, rs3);
    emit_exit(&program);
    struct bench_launch launch;
    bench_prepare(bench, &launch, &program, 1, 1);
    bench_run(bench, &launch.job,
              legal && has_double(bench) ? WEFT_FAULT_NONE : WEFT_FAULT_ILLEGAL_INSTRUCTION);
}

static void only_the_listed_codes_are_legal_and_only_with_the_hardware(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    for (uint32_t code = 0; code < 32; code++)
        check_legality(&bench, code, 0,
                       code <= WEFT_DOUBLE_TO_ULONG || code == WEFT_DOUBLE_HOLD ||
                           code == WEFT_DOUBLE_UPPER || code > WEFT_DOUBLE_HOLD_FLOATS);
    check_legality(&bench, WEFT_DOUBLE_TO_INT, 4, true);
    check_legality(&bench, WEFT_DOUBLE_TO_INT, 5, false);
    check_legality(&bench, WEFT_DOUBLE_ADD, 1, false);
    bench_close(&bench);
}

/* Returns the bitwise or, over all work-items, of the last result's high word and of 0 + b. It leaves `mark`
   as the high word of both. */
static uint32_t swap_remains(struct bench *bench, uint32_t owner, uint32_t mark) {
    static struct program program;
    program.count = 0;
    emit_double(&program, WEFT_DOUBLE_UPPER, LOW, ZERO, ZERO, 0);
    emit_double(&program, WEFT_DOUBLE_ADD, ZERO, ZERO, ZERO, 0);
    emit_double(&program, WEFT_DOUBLE_UPPER, HIGH, ZERO, ZERO, 0);
    emit_r(&program, REGISTER, 0, OR, HIGH, HIGH, LOW);
    emit_element(&program, ADDRESS, 0, 2);
    emit_store(&program, WORD, HIGH, ADDRESS, 0);
    emit_constant(&program, MARK, mark);
    emit_double(&program, WEFT_DOUBLE_HOLD, ZERO, ZERO, MARK, ZERO);
    emit_double(&program, WEFT_DOUBLE_ADD, ZERO, ZERO, ZERO, 0);
    emit_exit(&program);
    return bench_or_of_items(bench, &program, owner);
}

static void a_new_owner_finds_no_operand_and_no_result(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    if (has_double(&bench)) {
        assert_int_equal(swap_remains(&bench, 1, 0x11), 0);
        assert_int_equal(swap_remains(&bench, 1, 0x22), 0x11);
        assert_int_equal(swap_remains(&bench, 2, 0x44), 0);
    }
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_listed_codes_are_legal_and_only_with_the_hardware),
        cmocka_unit_test(a_new_owner_finds_no_operand_and_no_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

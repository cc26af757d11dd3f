/* Each fault of a unit is reported with its place, amid a busy launch, and the next launch works. */
#include "tests/rtl/bench.h"

enum {
    ITEMS = 600,
    CULPRIT = 341,
    LOCAL_BYTES = 64,
    PRIVATE_BYTES = 16,
};

enum reg {
    ID = 2,
    ELEMENT,
    ADDRESS,
    SCRATCH
};

#define EBREAK 0x00100073
#define LOAD_WORD (SCRATCH << 7 | WORD << 12 | ADDRESS << 15 | LOAD)
#define STORE_WORD (WORD << 12 | ADDRESS << 15 | STORE)
#define ATOMIC_WORD (WORD << 12 | ADDRESS << 15 | ATOMIC)

struct misdeed {
    uint32_t instruction, address, fault;
};

/* Every item loads, divides and stores its id; one then does `instruction`. Returns its address.
   A stray store is checked long after it has retired, and must still be reported before what follows it. */
static uint32_t write_program(struct program *program, const struct misdeed *misdeed) {
    program->count = 0;
    emit_id(program, ID, WEFT_ITEM_GLOBAL_ID);
    emit_element(program, ELEMENT, 0, 2);
    emit_i(program, LOAD, WORD, SCRATCH, ELEMENT, 0);
    emit_divu(program, SCRATCH, SCRATCH, ID);
    emit_store(program, WORD, ID, ELEMENT, 0);
    emit_constant(program, ADDRESS, misdeed->address);
    emit_addi(program, SCRATCH, ZERO, CULPRIT);
    emit_branch(program, NOT_EQUAL, ID, SCRATCH, 3);
    uint32_t pc = WEFT_ADDRESS_PROGRAM + 4 * program->count;
    emit(program, misdeed->instruction);
    emit(program, misdeed->fault == WEFT_FAULT_STORE_ADDRESS ? EBREAK : IMMEDIATE);
    emit_exit(program);
    return pc;
}

static void check(struct bench *bench, const struct misdeed *misdeed) {
    static struct program program;
    uint32_t pc = write_program(&program, misdeed), elements[ITEMS] = {0};
    struct bench_launch launch;
    bench_prepare(bench, &launch, &program, ITEMS / 8, 8);
    launch.job.launch.local_bytes = LOCAL_BYTES;
    launch.job.launch.private_bytes = PRIVATE_BYTES;
    launch.job.launch.max_cycles = 50000;
    launch.arguments[0] = bench_buffer(bench, elements, sizeof elements);
    bench_run(bench, &launch.job, misdeed->fault);

    const struct weft_outcome *outcome = &launch.job.outcome;
    if (misdeed->fault) {
        assert_int_equal(outcome->fault_item[0], CULPRIT);
        assert_int_equal(outcome->fault_item[1] | outcome->fault_item[2], 0);
        assert_int_equal(outcome->fault_pc, misdeed->fault == WEFT_FAULT_FETCH ? misdeed->address : pc);
        assert_int_equal(outcome->fault_address, misdeed->fault == WEFT_FAULT_FETCH ? 0 : misdeed->address);
    }
    bench_read(bench, launch.arguments[0], elements, sizeof elements);
    for (uint32_t item = 0; item < ITEMS; item++)
        assert_true(elements[item] == item || (misdeed->fault && !elements[item]));
}

static void faults_are_located_and_survived(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        struct bench bench = bench_open(seed);
        uint32_t end = weft_driver_shape(bench.driver)->memory_bytes;
        const struct misdeed misdeeds[] = {
            {LOAD_WORD, 0, WEFT_FAULT_LOAD_ADDRESS},
            {STORE_WORD, WEFT_ADDRESS_GLOBAL - 4, WEFT_FAULT_STORE_ADDRESS},
            {STORE_WORD, end - 4, WEFT_FAULT_NONE},
            {STORE_WORD, end, WEFT_FAULT_STORE_ADDRESS},
            {ATOMIC_WORD, end, WEFT_FAULT_STORE_ADDRESS},
            {LOAD_WORD, WEFT_ADDRESS_GLOBAL + 2, WEFT_FAULT_MISALIGNED},
            {STORE_WORD, WEFT_ADDRESS_LOCAL + 1, WEFT_FAULT_MISALIGNED},
            {STORE_WORD, WEFT_ADDRESS_LOCAL + LOCAL_BYTES - 4, WEFT_FAULT_NONE},
            {STORE_WORD, WEFT_ADDRESS_LOCAL + LOCAL_BYTES, WEFT_FAULT_LOCAL_ADDRESS},
            {STORE_WORD, WEFT_ADDRESS_STACK_TOP - PRIVATE_BYTES, WEFT_FAULT_NONE},
            {STORE_WORD, WEFT_ADDRESS_STACK_TOP - PRIVATE_BYTES - 4, WEFT_FAULT_PRIVATE_ADDRESS},
            {LOAD_WORD, WEFT_ADDRESS_STACK_TOP, WEFT_FAULT_PRIVATE_ADDRESS},
            {LOAD_WORD, WEFT_ADDRESS_PROGRAM, WEFT_FAULT_NONE},
            {STORE_WORD, WEFT_ADDRESS_PROGRAM, WEFT_FAULT_CONSTANT_ADDRESS},
            {LOAD_WORD, WEFT_ADDRESS_PROGRAM + 4096, WEFT_FAULT_CONSTANT_ADDRESS},
            {ADDRESS << 15 | JALR, WEFT_ADDRESS_PROGRAM + 4096, WEFT_FAULT_FETCH},
            {0, 0, WEFT_FAULT_ILLEGAL_INSTRUCTION},
            {2 << 27 | ATOMIC_WORD, 0, WEFT_FAULT_ILLEGAL_INSTRUCTION}, /* lr.w */
            {EBREAK, 0, WEFT_FAULT_TRAP},
            {JAL, 0, WEFT_FAULT_CYCLE_LIMIT},
            {IMMEDIATE, 0, WEFT_FAULT_NONE},
        };
        for (size_t i = 0; i < WEFT_COUNT(misdeeds); i++)
            check(&bench, &misdeeds[i]);
        bench_close(&bench);
    }
}

/* Returns the bitwise or of what registers 3 to 30 held in all work-items, and leaves `mark` in them. */
static uint32_t swap_registers(struct bench *bench, uint32_t owner, uint32_t mark) {
    static struct program program;
    program.count = 0;
    emit_addi(&program, LINK, ZERO, 0);
    for (uint32_t reg = 3; reg < 31; reg++) {
        emit_r(&program, REGISTER, 0, OR, LINK, LINK, reg);
        emit_constant(&program, reg, mark);
    }
    emit_element(&program, ID, 0, 2);
    emit_store(&program, WORD, LINK, ID, 0);
    emit_exit(&program);
    return bench_or_of_items(bench, &program, owner);
}

static void a_new_owner_finds_the_registers_erased(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    assert_int_equal(swap_registers(&bench, 1, 0x11), 0);
    assert_int_equal(swap_registers(&bench, 1, 0x22), 0x11);
    assert_int_equal(swap_registers(&bench, 2, 0x44), 0);
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(faults_are_located_and_survived),
                                       cmocka_unit_test(a_new_owner_finds_the_registers_erased)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

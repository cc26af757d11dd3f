/* The instruction formats of the RISC-V manual. */
#include "tests/rtl/bench.h"

void emit(struct program *program, uint32_t word) {
    assert_true(program->count < WEFT_COUNT(program->words));
    program->words[program->count++] = word;
}

void emit_r(struct program *program, uint32_t opcode, uint32_t funct7, uint32_t funct3, uint32_t rd,
            uint32_t rs1, uint32_t rs2) {
    emit(program, funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode);
}

void emit_i(struct program *program, uint32_t opcode, uint32_t funct3, uint32_t rd, uint32_t rs1,
            int32_t immediate) {
    emit(program, (uint32_t)immediate << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode);
}

void emit_store(struct program *program, uint32_t size, uint32_t value, uint32_t base, int32_t offset) {
    emit_r(program, STORE, (uint32_t)offset >> 5 & 0x7f, size, offset & 0x1f, base, value);
}

void emit_branch(struct program *program, uint32_t condition, uint32_t rs1, uint32_t rs2, int32_t distance) {
    uint32_t offset = distance * 4;
    emit_r(program, BRANCH, (offset >> 12 & 1) << 6 | (offset >> 5 & 0x3f), condition,
           (offset & 0x1e) | (offset >> 11 & 1), rs1, rs2);
}

void emit_jump(struct program *program, uint32_t rd, int32_t distance) {
    uint32_t offset = distance * 4;
    emit(program, (offset >> 20 & 1) << 31 | (offset >> 1 & 0x3ff) << 21 | (offset >> 11 & 1) << 20 |
                      (offset & 0xff000) | rd << 7 | JAL);
}

void emit_addi(struct program *program, uint32_t rd, uint32_t rs1, int32_t immediate) {
    emit_i(program, IMMEDIATE, 0, rd, rs1, immediate);
}

void emit_add(struct program *program, uint32_t rd, uint32_t rs1, uint32_t rs2) {
    emit_r(program, REGISTER, 0, 0, rd, rs1, rs2);
}

void emit_shift_add(struct program *program, uint32_t rd, uint32_t rs1, uint32_t shift, uint32_t rs2) {
    emit_r(program, REGISTER, 0x10, 2 * shift, rd, rs1, rs2);
}

void emit_mul(struct program *program, uint32_t rd, uint32_t rs1, uint32_t rs2) {
    emit_r(program, REGISTER, 1, 0, rd, rs1, rs2);
}

void emit_divu(struct program *program, uint32_t rd, uint32_t rs1, uint32_t rs2) {
    emit_r(program, REGISTER, 1, 5, rd, rs1, rs2);
}

void emit_constant(struct program *program, uint32_t rd, uint32_t value) {
    emit(program, ((value + 0x800) & 0xfffff000) | rd << 7 | LUI);
    emit_addi(program, rd, rd, (int32_t)(value & 0xfff));
}

void emit_atomic(struct program *program, uint32_t funct5, uint32_t rd, uint32_t address, uint32_t operand) {
    emit_r(program, ATOMIC, funct5 << 2, WORD, rd, address, operand);
}

void emit_argument(struct program *program, uint32_t rd, uint32_t argument) {
    emit_i(program, WEFT_OPCODE_WEFT, WEFT_FUNCT_PARAMETER, rd, ZERO, WEFT_PARAM_ARGUMENTS + argument);
}

void emit_id(struct program *program, uint32_t rd, uint32_t which) {
    emit_i(program, WEFT_OPCODE_WEFT, WEFT_FUNCT_ITEM, rd, ZERO, which);
}

void emit_element(struct program *program, uint32_t rd, uint32_t argument, uint32_t shift) {
    emit_id(program, 31, WEFT_ITEM_GLOBAL_ID);
    emit_i(program, IMMEDIATE, SHIFT_LEFT, 31, 31, shift);
    emit_argument(program, rd, argument);
    emit_add(program, rd, rd, 31);
}

void emit_barrier(struct program *program) {
    emit_i(program, WEFT_OPCODE_WEFT, WEFT_FUNCT_BARRIER, ZERO, ZERO, 0);
}

void emit_exit(struct program *program) {
    emit_i(program, WEFT_OPCODE_WEFT, WEFT_FUNCT_EXIT, ZERO, ZERO, 0);
}

/* Writes RISC-V instructions by their fields, so that the RTL's tests depend on no compiler. */
#ifndef WEFT_TEST_ASSEMBLER_H
#define WEFT_TEST_ASSEMBLER_H

#include <stdint.h>

struct program {
    uint32_t count;
    uint32_t words[16384];
};

enum opcode {
    LOAD = 0x03,
    IMMEDIATE = 0x13,
    AUIPC = 0x17,
    STORE = 0x23,
    ATOMIC = 0x2f,
    REGISTER = 0x33,
    LUI = 0x37,
    BRANCH = 0x63,
    JALR = 0x67,
    JAL = 0x6f,
};

/* Values of funct3. */
enum {
    BYTE = 0,
    HALF = 1,
    WORD = 2,
    UNSIGNED = 4,
    EQUAL = 0,
    NOT_EQUAL = 1,
    LESS_UNSIGNED = 6,
    SHIFT_LEFT = 1,
    OR = 6,
    AND = 7,
};

/* Values of an atomic's funct5. */
enum {
    ATOMIC_ADD = 0,
    ATOMIC_SWAP = 1,
    ATOMIC_COMPARE_SWAP = 5,
};

enum {
    ZERO = 0,
    LINK = 1
};

void emit(struct program *program, uint32_t word);
void emit_r(struct program *program, uint32_t opcode, uint32_t funct7, uint32_t funct3, uint32_t rd,
            uint32_t rs1, uint32_t rs2);
void emit_i(struct program *program, uint32_t opcode, uint32_t funct3, uint32_t rd, uint32_t rs1,
            int32_t immediate);
void emit_store(struct program *program, uint32_t size, uint32_t value, uint32_t base, int32_t offset);
/* Distances count instructions from the branch or jump itself. */
void emit_branch(struct program *program, uint32_t condition, uint32_t rs1, uint32_t rs2, int32_t distance);
void emit_jump(struct program *program, uint32_t rd, int32_t distance);

void emit_addi(struct program *program, uint32_t rd, uint32_t rs1, int32_t immediate);
void emit_add(struct program *program, uint32_t rd, uint32_t rs1, uint32_t rs2);
/* rd = (rs1 << shift) + rs2, for a shift of 1 to 3. */
void emit_shift_add(struct program *program, uint32_t rd, uint32_t rs1, uint32_t shift, uint32_t rs2);
void emit_mul(struct program *program, uint32_t rd, uint32_t rs1, uint32_t rs2);
void emit_divu(struct program *program, uint32_t rd, uint32_t rs1, uint32_t rs2);
/* Always two instructions. */
void emit_constant(struct program *program, uint32_t rd, uint32_t value);
void emit_atomic(struct program *program, uint32_t funct5, uint32_t rd, uint32_t address, uint32_t operand);
void emit_argument(struct program *program, uint32_t rd, uint32_t argument);
void emit_id(struct program *program, uint32_t rd, uint32_t which);
/* rd = the argument + (global id << shift). Overwrites x31. */
void emit_element(struct program *program, uint32_t rd, uint32_t argument, uint32_t shift);
void emit_barrier(struct program *program);
void emit_exit(struct program *program);

#endif

/* Finds a kernel's deepest stack by reading the linked machine code, which also holds the calls that the code
   generator added and the routines of libgcc. */
#include "compiler/simt/emit/stack.h"

#include "compiler/middle/limits.h"
#include "compiler/middle/program.h"
#include "protocol/protocol.h"

#include <stdlib.h>
#include <string.h>

enum {
    OP_IMM = 0x13,
    AUIPC = 0x17,
    OP = 0x33,
    LUI = 0x37,
    JALR = 0x67,
    JAL = 0x6f,
    FUNCT3_ADD = 0,
    FUNCT3_SHIFT_LEFT = 1,
    FUNCT3_AND = 7,
    SUBTRACT = 1 << 30,
    SP = 2,
    NOP = OP_IMM,
};

#define IN_PROGRESS SIZE_MAX

struct fields {
    uint32_t word, opcode, rd, funct3, rs1, rs2;
    int32_t immediate;
};

static struct fields decode(const struct executable *executable, uint32_t address) {
    uint32_t word = 0;
    memcpy(&word, executable->data + (address - WEFT_ADDRESS_PROGRAM), sizeof word);
    return (struct fields){word,
                           word & 0x7f,
                           word >> 7 & 31,
                           word >> 12 & 7,
                           word >> 15 & 31,
                           word >> 20 & 31,
                           (int32_t)word >> 20};
}

static uint32_t jump_offset(uint32_t word) {
    return (word >> 31 ? 0xfff00000 : 0) | (word & 0xff000) | (word >> 9 & 0x800) | (word >> 20 & 0x7fe);
}

/* By how much the instruction can lower the stack pointer, given the last constant put in each register. */
static uint32_t stack_growth(struct fields op, const uint32_t constants[32]) {
    int32_t change = 0;
    if (op.rd != SP)
        return 0;
    if (op.opcode == OP_IMM && op.funct3 == FUNCT3_SHIFT_LEFT)
        return 1u << op.rs2;
    if (op.opcode == OP_IMM && op.rs1 == SP && (op.funct3 == FUNCT3_ADD || op.funct3 == FUNCT3_AND))
        change = op.immediate;
    if (op.opcode == OP && op.rs1 == SP && op.funct3 == FUNCT3_ADD)
        change = (int32_t)(op.word & SUBTRACT ? -constants[op.rs2] : constants[op.rs2]);
    return change < 0 ? -(uint32_t)change : 0;
}

static void track_constant(struct fields op, uint32_t address, uint32_t constants[32]) {
    if (op.rd && (op.opcode == LUI || op.opcode == AUIPC))
        constants[op.rd] = (op.word & 0xfffff000) + (op.opcode == AUIPC ? address : 0);
    else if (op.rd && op.opcode == OP_IMM && op.funct3 == FUNCT3_ADD)
        constants[op.rd] = constants[op.rs1] + op.immediate;
}

static int compare_address(const void *key, const void *member) {
    uint32_t address = *(const uint32_t *)key;
    const struct routine *routine = member;
    return address < routine->address ? -1 : address - routine->address >= routine->bytes;
}

/* `depths` holds each routine's result plus 1. */
static uint64_t deepest_stack(const struct executable *executable, const struct routine *routine,
                              struct map *depths) {
    size_t known = map_get(depths, routine);
    if (known == IN_PROGRESS)
        fail(RECURSION_MESSAGE, source_name(routine->name));
    if (known)
        return known - 1;
    map_set(depths, routine, IN_PROGRESS);

    uint64_t frame = 0, below = 0;
    uint32_t constants[32] = {0};
    struct fields previous = {0};
    for (uint32_t address = routine->address; address < routine->address + routine->bytes; address += 4) {
        struct fields op = decode(executable, address);
        frame += stack_growth(op, constants);
        uint32_t target = op.opcode == JAL && op.rd != WEFT_LINK_EXIT ? address + jump_offset(op.word)
                          : op.opcode == JALR && previous.opcode == AUIPC && previous.rd == op.rs1
                              ? constants[op.rs1] + op.immediate
                              : 0;
        const struct routine *callee = target
                                           ? bsearch(&target, executable->routines, executable->routine_count,
                                                     sizeof *callee, compare_address)
                                           : NULL;
        if (callee && (op.rd || callee->address != routine->address)) {
            uint64_t depth = deepest_stack(executable, callee, depths);
            below = depth > below ? depth : below;
        }
        track_constant(op, address, constants);
        previous = op;
    }
    map_set(depths, routine, frame + below + 1);
    return frame + below;
}

static void prepend(struct executable *executable, struct weft_kernel_info *kernel, uint32_t instruction) {
    kernel->entry -= sizeof instruction;
    assert(decode(executable, kernel->entry).word == NOP); /* one of the ENTRY_PREFIX_WORDS */
    memcpy(executable->data + (kernel->entry - WEFT_ADDRESS_PROGRAM), &instruction, sizeof instruction);
}

void set_up_stack(struct executable *executable, LLVMValueRef entry, struct weft_kernel_info *kernel) {
    const struct routine *routine = executable->routines;
    const struct routine *end = routine + executable->routine_count;
    while (routine < end && strcmp(routine->name, ir_name(entry)) != 0)
        routine++;
    assert(routine < end);
    uint64_t frame = align_up(map_get(&executable->entry_frames, entry), 16);
    uint64_t bytes = frame + deepest_stack(executable, routine, &(struct map){0});
    check_private_bytes(kernel->name, bytes);
    kernel->private_bytes = bytes;
    kernel->entry = routine->address;
    if (!bytes)
        return;
    uint32_t pointer = WEFT_ADDRESS_STACK_TOP - frame;
    if (pointer & 0xfff)
        prepend(executable, kernel, pointer << 20 | SP << 15 | SP << 7 | OP_IMM);
    prepend(executable, kernel, ((pointer + 0x800) & 0xfffff000) | SP << 7 | LUI);
    EACH (struct weft_source_line, mark, executable->line_marks)
        if (mark->address == routine->address)
            mark->address = kernel->entry;
}

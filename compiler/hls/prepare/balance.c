/* Rebuilds a long chain of one integer operation as a balanced tree. What a loop carries joins it last, so an
   unrolled sum takes one addition from an iteration to the next. */
#include "compiler/hls/prepare/passes.h"

enum {
    LEAST_TERMS = 4
};

static bool is_associative(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMAdd || opcode == LLVMXor || opcode == LLVMOr || opcode == LLVMAnd;
}

/* Whether its only use is the same operation, in the same block. */
static bool is_link(LLVMValueRef value) {
    LLVMUseRef use = LLVMIsAInstruction(value) && is_associative(value) ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use) &&
           LLVMGetInstructionOpcode(LLVMGetUser(use)) == LLVMGetInstructionOpcode(value) &&
           LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(value);
}

static LLVMValueRef combine(LLVMValueRef root, void **terms, size_t count) {
    if (count == 1)
        return terms[0];
    LLVMValueRef left = combine(root, terms, count / 2),
                 right = combine(root, terms + count / 2, count - count / 2);
    return LLVMBuildBinOp(ir_before(root), LLVMGetInstructionOpcode(root), left, right, "");
}

static void balance(LLVMValueRef root) {
    struct list links = {0}, terms = {0}, late = {0};
    list_add(&links, root);
    for (size_t i = 0; i < links.count; i++)
        for (int j = 0; j < 2; j++) {
            LLVMValueRef operand = LLVMGetOperand(links.items[i], j);
            list_add(is_link(operand)                                      ? &links
                     : LLVMIsAPHINode(operand) || LLVMIsAConstant(operand) ? &late
                                                                           : &terms,
                     operand);
        }
    if (terms.count < LEAST_TERMS)
        return;
    list_add(&late, combine(root, terms.items, terms.count));
    LLVMReplaceAllUsesWith(root, combine(root, late.items, late.count));
    EACH (void, link, links)
        LLVMInstructionEraseFromParent(link);
}

void balance_chains(LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function)
        if (is_associative(instruction) && !is_link(instruction))
            balance(instruction);
}

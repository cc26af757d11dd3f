/* Keeps narrow vectors' elements apart in registers, and together in memory. */
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"

enum {
    MOST_STEPS = 48
};

static bool is_zero(LLVMValueRef value) {
    return value && LLVMIsNull(value);
}

/* Returns the value of that type which was packed at the offset, or NULL. `steps` bounds the search. */
static LLVMValueRef find_field(LLVMValueRef whole, uint64_t offset, LLVMTypeRef type, int *steps) {
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (LLVMTypeOf(whole) == type)
        return offset ? NULL : whole;
    if (LLVMIsAConstantInt(whole) && bits_of(whole) <= 64 && offset + bits <= bits_of(whole))
        return LLVMConstInt(type, LLVMConstIntGetZExtValue(whole) >> offset & ((1ull << bits) - 1), false);
    if (!LLVMIsAInstruction(whole) || !LLVMGetNumOperands(whole) || --*steps < 0)
        return NULL;
    LLVMValueRef first = LLVMGetOperand(whole, 0),
                 last = LLVMGetOperand(whole, LLVMGetNumOperands(whole) - 1);
    bool has_number = LLVMIsAConstantInt(last) && bits_of(last) <= 64;
    uint64_t number = has_number ? LLVMConstIntGetZExtValue(last) : 0;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(whole);
    if (opcode == LLVMInsertElement && has_number && LLVMTypeOf(LLVMGetOperand(whole, 1)) == type &&
        offset % bits == 0)
        return number * bits == offset ? LLVMGetOperand(whole, 1) : find_field(first, offset, type, steps);
    if (opcode == LLVMBitCast)
        return find_field(first, offset, type, steps);
    if (offset + bits > bits_of(whole))
        return NULL;
    if ((opcode == LLVMZExt && offset >= bits_of(first)) || (opcode == LLVMShl && offset + bits <= number))
        return LLVMConstNull(type);
    if (opcode == LLVMZExt || opcode == LLVMTrunc)
        return find_field(first, offset, type, steps);
    if (has_number && (opcode == LLVMLShr || (opcode == LLVMShl && offset >= number)))
        return find_field(first, opcode == LLVMShl ? offset - number : offset + number, type, steps);
    if (opcode != LLVMOr)
        return NULL;
    LLVMValueRef one = find_field(first, offset, type, steps), other = find_field(last, offset, type, steps);
    return is_zero(one) ? other : is_zero(other) ? one : NULL;
}

/* The host passes a uchar4 or a short4 to a function as one number. LLVM does not always see, once the call
   is inlined, that the function takes apart what its caller has just put together. */
void undo_packing(LLVMValueRef function) {
    EACH_INSTRUCTION (part, function) {
        bool extracts = LLVMIsAExtractElementInst(part) && LLVMIsAConstantInt(LLVMGetOperand(part, 1));
        if ((bits_of(part) != 8 && bits_of(part) != 16) || !(extracts || LLVMIsATruncInst(part)))
            continue;
        uint64_t offset = extracts ? LLVMConstIntGetZExtValue(LLVMGetOperand(part, 1)) * bits_of(part) : 0;
        LLVMValueRef field =
            find_field(LLVMGetOperand(part, 0), offset, LLVMTypeOf(part), &(int){MOST_STEPS});
        if (field && field != part)
            ir_replace(part, field);
    }
}

/* Returns the pointer that a constant is added to, if any is. */
static LLVMValueRef split_address(LLVMValueRef access, int64_t *offset) {
    LLVMValueRef address = LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
    *offset = 0;
    if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 2 ||
        !LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        return address;
    *offset =
        LLVMConstIntGetSExtValue(LLVMGetOperand(address, 1)) *
        (int64_t)LLVMABISizeOfType(ir_layout(ir_function_of(access)), LLVMGetGEPSourceElementType(address));
    return LLVMGetOperand(address, 0);
}

static bool is_plain_byte(LLVMValueRef access) {
    return ir_accessed_type(access) == LLVMInt8Type() && !LLVMGetVolatile(access) &&
           LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

static bool only_computes(LLVMValueRef instruction) {
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction);
}

/* Finds the accesses to the other bytes of an aligned word, which follow the first as a vector's do. */
static bool find_bytes(LLVMValueRef first, LLVMValueRef bytes[4]) {
    int64_t start = 0, offset = 0;
    if (!is_plain_byte(first) || LLVMGetAlignment(first) < 4)
        return false;
    LLVMValueRef base = split_address(first, &start), next = bytes[0] = first;
    for (int i = 1; i < 4; i++) {
        do
            next = LLVMGetNextInstruction(next);
        while (only_computes(next));
        if (LLVMGetInstructionOpcode(next) != LLVMGetInstructionOpcode(first) || !is_plain_byte(next) ||
            split_address(next, &offset) != base || offset != start + i)
            return false;
        bytes[i] = next;
    }
    return true;
}

/* A funnel shift takes in a byte with no need to clear the bits above it. */
static void merge_stores(LLVMValueRef stores[4]) {
    LLVMBuilderRef builder = ir_before(stores[3]);
    LLVMValueRef word = ir_word(0);
    for (int i = 0; i < 4; i++) {
        LLVMValueRef byte = LLVMGetOperand(stores[i], 0);
        byte = to_word(builder, LLVMIsATruncInst(byte) ? LLVMGetOperand(byte, 0) : byte, false);
        word = emit_operation(builder, OP_FUNNEL_RIGHT, (LLVMValueRef[]){word, ir_word(8), byte});
    }
    LLVMSetAlignment(LLVMBuildStore(builder, word, LLVMGetOperand(stores[0], 1)), 4);
    for (int i = 0; i < 4; i++)
        ir_replace(stores[i], NULL);
}

/* It pays only for floats, as a conversion can pick its byte out of a word. */
static void merge_loads(LLVMValueRef loads[4]) {
    for (int i = 0; i < 4; i++)
        EACH_USE (use, loads[i])
            if (!LLVMIsAUIToFPInst(LLVMGetUser(use)))
                return;
    LLVMBuilderRef builder = ir_before(loads[0]);
    LLVMValueRef word = LLVMBuildLoad2(builder, LLVMInt32Type(), LLVMGetOperand(loads[0], 0), "");
    for (int i = 0; i < 4; i++) {
        builder = ir_before(loads[i]);
        ir_replace(loads[i], LLVMBuildTrunc(builder, LLVMBuildLShr(builder, word, ir_word(8 * i), ""),
                                            LLVMInt8Type(), ""));
    }
}

void merge_byte_accesses(LLVMValueRef function) {
    struct list firsts = {0};
    LLVMValueRef bytes[4];
    EACH_INSTRUCTION (instruction, function)
        if (find_bytes(instruction, bytes))
            list_add(&firsts, instruction);
    EACH (struct LLVMOpaqueValue, first, firsts)
        if (find_bytes(first, bytes))
            (LLVMIsALoadInst(first) ? merge_loads : merge_stores)(bytes);
}

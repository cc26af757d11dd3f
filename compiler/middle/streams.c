/* Has streams take and give their items as words, so that the optimiser can keep those out of memory. */
#include "compiler/middle/streams.h"

#include <string.h>

enum {
    MOST_ITEM_BYTES = 4096
};

bool is_stream(LLVMValueRef value) {
    return LLVMIsAGlobalVariable(value) && starts_with(ir_name(value), STREAM_PREFIX);
}

bool moves_item(LLVMValueRef instruction) {
    return starts_with(ir_callee_name(instruction), STREAM_SEND) ||
           starts_with(ir_callee_name(instruction), STREAM_RECEIVE);
}

/* Points to a word of the item. The last may be short. */
static LLVMTypeRef word_at(LLVMBuilderRef builder, LLVMValueRef *address, unsigned bytes, unsigned index) {
    *address = ir_byte_offset(builder, *address, ir_word(4 * index));
    return LLVMIntType(bytes - 4 * index < 4 ? 8 * (bytes - 4 * index) : 32);
}

static LLVMValueRef lower_move(LLVMBuilderRef builder, LLVMValueRef call) {
    bool writes = !strcmp(ir_callee_name(call), STREAM_WRITE);
    if (!writes && strcmp(ir_callee_name(call), STREAM_READ) != 0)
        return NULL;
    LLVMValueRef item = LLVMGetOperand(call, 1), size = LLVMGetOperand(call, 2),
                 mode = LLVMGetOperand(call, 3);
    uint64_t bytes =
        LLVMIsAConstantInt(size) && LLVMIsAConstantInt(mode) ? LLVMConstIntGetZExtValue(size) : 0;
    if (!bytes || bytes > MOST_ITEM_BYTES)
        fail("line %u: an item of a channel has %llu bytes, and must have from 1 to %d",
             LLVMGetDebugLocLine(call), (unsigned long long)bytes, MOST_ITEM_BYTES);
    unsigned words = (bytes + 3) / 4;
    LLVMValueRef *operands = allocate(STREAM_FIRST_WORD + words, sizeof(LLVMValueRef));
    operands[STREAM_VARIABLE] = LLVMGetOperand(call, 0);
    operands[STREAM_BYTES] = size;
    operands[STREAM_MODE] = mode;
    for (unsigned i = 0; writes && i < words; i++) {
        LLVMValueRef address = item;
        LLVMTypeRef type = word_at(builder, &address, bytes, i);
        LLVMValueRef word = LLVMBuildLoad2(builder, type, address, "");
        LLVMSetAlignment(word, 1);
        operands[STREAM_FIRST_WORD + i] = LLVMBuildZExt(builder, word, LLVMInt32Type(), "");
    }
    LLVMValueRef move = ir_call(builder, format_text("%s%u", writes ? STREAM_SEND : STREAM_RECEIVE, words),
                                writes ? LLVMInt32Type() : LLVMArrayType(LLVMInt32Type(), words + 1),
                                operands, STREAM_FIRST_WORD + (writes ? words : 0));
    /* One call for both sides of a branch would choose its stream as the kernel runs. */
    ir_add_attribute(move, FUNCTION_ITSELF, "nomerge");
    /* Nor may a loop's first read move to the end of the iteration before. */
    ir_add_attribute(LLVMGetCalledValue(move), FUNCTION_ITSELF, "convergent");
    for (unsigned i = 0; !writes && i < words; i++) {
        LLVMValueRef address = item;
        LLVMTypeRef type = word_at(builder, &address, bytes, i);
        LLVMValueRef word = LLVMBuildTrunc(builder, LLVMBuildExtractValue(builder, move, i, ""), type, "");
        LLVMSetAlignment(LLVMBuildStore(builder, word, address), 1);
    }
    return mode == ir_word(STREAM_WAITS) ? ir_word(1)
           : writes                      ? move
                                         : LLVMBuildExtractValue(builder, move, words, "");
}

void lower_streams(LLVMModuleRef module) {
    if (LLVMGetNamedFunction(module, STREAM_READ) || LLVMGetNamedFunction(module, STREAM_WRITE))
        EACH_FUNCTION (function, module)
            ir_rewrite_each(function, lower_move);
}

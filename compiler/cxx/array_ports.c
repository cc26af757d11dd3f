/* A pointer or an array with an `axis` port is a stream, as in Vitis: each read takes the next item, and each
   write gives one, whatever its index. */
#include "compiler/cxx/ports.h"
#include "compiler/middle/streams.h"

enum {
    COPY_ALIGNMENT = 64
};

LLVMValueRef add_copy(LLVMValueRef function, const char *name, uint32_t bytes) {
    LLVMValueRef copy = LLVMBuildAlloca(ir_before(ir_first_instruction(function)),
                                        LLVMArrayType(LLVMInt64Type(), bytes / 8 + 1), name);
    LLVMSetAlignment(copy, COPY_ALIGNMENT);
    return copy;
}

static bool comes_from(LLVMValueRef pointer, const struct parameter *parameter) {
    struct list origins = origins_of(pointer);
    return origins.count == 1 && origins.items[0] == parameter->parts[0];
}

static void move_item(LLVMBuilderRef builder, LLVMValueRef stream, LLVMValueRef item, uint32_t bytes,
                      bool writes) {
    ir_call(builder, writes ? STREAM_WRITE : STREAM_READ, LLVMInt32Type(),
            (LLVMValueRef[]){stream, item, ir_word(bytes), ir_word(STREAM_WAITS)}, 4);
}

/* The access is led to a copy of the item. */
static void convert_access(LLVMValueRef access, unsigned operand, const struct parameter *parameter,
                           LLVMValueRef stream) {
    LLVMValueRef size =
        LLVMIsAMemIntrinsic(access)
            ? LLVMGetOperand(access, 2)
            : ir_long(LLVMABISizeOfType(ir_layout(ir_function_of(access)), ir_accessed_type(access)));
    if (!LLVMIsAConstantInt(size) || LLVMConstIntGetZExtValue(size) != parameter->bytes)
        fail("%s:%u: '%s' is an axis port, so each access must move one whole element; declare it an "
             "hls::stream",
             ir_file_of(access), LLVMGetDebugLocLine(access), parameter->name);
    bool writes = LLVMIsAStoreInst(access) || (LLVMIsAMemIntrinsic(access) && !operand);
    LLVMValueRef item = add_copy(ir_function_of(access), "item", parameter->bytes);
    LLVMSetOperand(access, operand, item);
    if (ir_accessed_type(access))
        LLVMSetVolatile(access, false);
    move_item(writes ? ir_after(access) : ir_before(access), stream, item, parameter->bytes, writes);
}

void convert_array_port(LLVMModuleRef module, const struct parameter *parameter, LLVMValueRef stream) {
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (access, function) {
            unsigned first = LLVMIsAStoreInst(access) != NULL;
            unsigned end = ir_accessed_type(access) ? first + 1 : LLVMIsAMemIntrinsic(access) ? 2 : 0;
            for (unsigned i = first; i < end; i++)
                if (comes_from(LLVMGetOperand(access, i), parameter))
                    convert_access(access, i, parameter, stream);
        }
    struct uses left = uses_of(parameter->parts[0]);
    if (left.reads || left.writes)
        fail("'%s' is an axis port, and shares a function or a pointer with another array; declare it an "
             "hls::stream",
             parameter->name);
}

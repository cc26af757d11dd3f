/* Refuses data that is past a limit on its own, before the code generator spends time and memory on it. The
   exact sizes are known, and checked again, after linking. */
#include "compiler/simt/passes.h"
#include "protocol/protocol.h"

static void check_variable(const struct program *program, const LLVMValueRef *entries,
                           LLVMValueRef variable) {
    uint64_t bytes =
        LLVMABISizeOfType(LLVMGetModuleDataLayout(program->module), LLVMGetAllocatedType(variable));
    if (bytes <= WEFT_LIMIT_PRIVATE_BYTES)
        return;
    struct map users = {0};
    ir_mark_users(variable, &users);
    for (uint32_t i = 0; i < program->kernel_count; i++)
        if (map_get(&users, entries[i]))
            check_private_bytes(program->kernels[i].name, bytes);
}

void check_data_sizes(const struct program *program, const LLVMValueRef *entries) {
    EACH_FUNCTION (function, program->module)
        EACH_INSTRUCTION (instruction, function)
            if (LLVMIsAAllocaInst(instruction))
                check_variable(program, entries, instruction);
    uint64_t bytes = 0;
    EACH_GLOBAL (global, program->module)
        if (!LLVMIsDeclaration(global))
            check_program_bytes(bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(program->module),
                                                           LLVMGlobalGetValueType(global)));
}

/* Refuses data that is past one of the device's limits, by that limit's name. */
#include "compiler/middle/limits.h"

#include "compiler/middle/program.h"
#include "protocol/protocol.h"

enum {
    MOST_LOCAL_BYTES = 1 << 24
};

void check_program_bytes(uint64_t bytes) {
    if (bytes > WEFT_LIMIT_PROGRAM_BYTES)
        fail("code and constant data take more than the device's %d MB; pass large tables in buffers",
             WEFT_LIMIT_PROGRAM_BYTES >> 20);
}

void check_private_bytes(const char *function, uint64_t bytes) {
    if (bytes > WEFT_LIMIT_PRIVATE_BYTES)
        fail("'%s' needs %llu bytes of private memory, and a work-item can have %d; move large arrays "
             "to global memory",
             function, (unsigned long long)bytes, WEFT_LIMIT_PRIVATE_BYTES);
}

void check_local_bytes(const char *variable, uint64_t bytes) {
    if (bytes > MOST_LOCAL_BYTES)
        fail("'%s' is far past any device's CL_DEVICE_LOCAL_MEM_SIZE; move it from local to global memory",
             variable);
}

/* An array that is only somewhat too large may yet be optimised away, and so is left to the back end. */
static void check_private_variables(LLVMValueRef function) {
    EACH_INSTRUCTION (variable, function) {
        uint64_t bytes = LLVMIsAAllocaInst(variable)
                             ? LLVMABISizeOfType(ir_layout(function), LLVMGetAllocatedType(variable))
                             : 0;
        if (bytes > WEFT_LIMIT_PROGRAM_BYTES)
            check_private_bytes(source_name(ir_name(function)), bytes);
    }
}

void check_variable_sizes(LLVMModuleRef module) {
    ir_for_each_function(module, check_private_variables);
    uint64_t used_bytes = 0;
    EACH_GLOBAL (global, module) {
        if (LLVMIsDeclaration(global))
            continue;
        uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
        if (!LLVMIsGlobalConstant(global))
            check_local_bytes(source_name(ir_name(global)), bytes);
        else
            check_program_bytes(LLVMGetFirstUse(global) ? used_bytes += bytes : bytes);
    }
}

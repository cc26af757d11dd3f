/* Holds variables to the device's limits, and gives each `local` one its address. */
#include "compiler/middle/limits.h"
#include "compiler/simt/passes.h"
#include "protocol/protocol.h"

#include <stdlib.h>

enum {
    GAP_BYTES = 64,
    GAPS_END = 32 << 10, /* a gap must not push a variable out of a full-profile device's memory */
};

typedef WEFT_VECTOR(struct weft_local_variable) variables;

static void check_private_variable(const struct program *program, const LLVMValueRef *entries,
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

/* This comes before the code generator lays out a frame that may not fit its offsets. The exact size of a
   stack is known, and checked again, after linking. */
void check_private_sizes(const struct program *program, const LLVMValueRef *entries) {
    EACH_FUNCTION (function, program->module)
        EACH_INSTRUCTION (instruction, function)
            if (LLVMIsAAllocaInst(instruction))
                check_private_variable(program, entries, instruction);
}

/* The address is a constant, clear of all other variables that some kernel uses along with this one. */
static void assign_address(struct program *program, const LLVMValueRef *entries, variables *by_kernel,
                           LLVMValueRef variable, bool with_gap) {
    struct map users = {0};
    ir_mark_users(variable, &users);
    uint64_t start = 0;
    for (uint32_t i = 0; i < program->kernel_count; i++)
        if (map_get(&users, entries[i]) && program->kernels[i].local_bytes > start)
            start = program->kernels[i].local_bytes;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(program->module);
    uint64_t bytes = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable));
    unsigned alignment = LLVMPreferredAlignmentOfGlobal(layout, variable);
    if (with_gap && start && align_up(start + GAP_BYTES, alignment) + bytes <= GAPS_END)
        start += GAP_BYTES;
    start = align_up(start, alignment);
    /* Clang names it "kernel.variable". */
    const char *name = format_text("%s", source_name(source_name(ir_name(variable))));
    check_local_bytes(name, start + bytes);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        if (!map_get(&users, entries[i]))
            continue;
        *APPEND(by_kernel[i]) = (struct weft_local_variable){name, start, bytes};
        program->kernels[i].local_variables = by_kernel[i].items;
        program->kernels[i].local_variable_count = by_kernel[i].count;
        program->kernels[i].local_bytes = start + bytes;
    }
    LLVMReplaceAllUsesWith(variable,
                           LLVMConstIntToPtr(ir_word(WEFT_ADDRESS_LOCAL + start), ir_pointer_type()));
    LLVMDeleteGlobal(variable);
    free(users.entries);
}

void allocate_local_variables(struct program *program, const LLVMValueRef *entries, bool with_gaps) {
    variables *by_kernel = allocate(program->kernel_count, sizeof *by_kernel);
    EACH_GLOBAL (global, program->module)
        if (starts_with(ir_name(global), LOCAL_PREFIX))
            assign_address(program, entries, by_kernel, global, with_gaps);
}

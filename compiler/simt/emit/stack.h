/* Gives each kernel a stack of the size that its deepest chain of calls needs. */
#ifndef WEFT_COMPILER_SIMT_EMIT_STACK_H
#define WEFT_COMPILER_SIMT_EMIT_STACK_H

#include "compiler/simt/emit/link.h"
#include "formats/binary.h"

#define RECURSION_MESSAGE "'%s' is recursive, which OpenCL C does not allow"

/* Room before each entry for the instructions that set its stack pointer. */
enum {
    ENTRY_PREFIX_WORDS = 2
};

/* Sets the kernel's entry and private_bytes, and writes the instructions that give it its stack. */
void set_up_stack(struct executable *executable, LLVMValueRef entry, struct weft_kernel_info *kernel);

#endif

/* An object has 64-bit pointers, and the device has 32-bit ones. These passes hide that from the program. */
#ifndef WEFT_COMPILER_MIDDLE_POINTERS_POINTERS_H
#define WEFT_COMPILER_MIDDLE_POINTERS_POINTERS_H

#include "compiler/ir/ir.h"

/* Computes all 64 bits of a pointer wherever the program can observe them. */
void keep_whole_pointers(LLVMModuleRef module);
/* Fixes every size and offset that a pointer's width decides. The module must still have the host's layout.
 */
void freeze_pointer_layouts(LLVMModuleRef module);

#endif

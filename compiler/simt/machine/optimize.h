/* The passes that improve the code generator's assembly. */
#ifndef WEFT_COMPILER_SIMT_MACHINE_OPTIMIZE_H
#define WEFT_COMPILER_SIMT_MACHINE_OPTIMIZE_H

#include "compiler/ir/ir.h"

/* Takes and returns lines of text. */
struct list optimize_assembly(LLVMModuleRef module, struct list lines);

#endif

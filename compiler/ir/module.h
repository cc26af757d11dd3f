/* Sets LLVM up for the device, and has it read, link, optimise and verify whole modules. */
#ifndef WEFT_COMPILER_IR_MODULE_H
#define WEFT_COMPILER_IR_MODULE_H

#include "compiler/ir/ir.h"

#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

/* The spelling of two passes depends on LLVM's version. Unless told not to, the first aborts where a second
 * round would have found more. */
#if LLVM_VERSION_MAJOR >= 18
#define INSTCOMBINE "instcombine<no-verify-fixpoint>"
#else
#define INSTCOMBINE "instcombine"
#endif

#if LLVM_VERSION_MAJOR >= 19
#define LOWER_SWITCH "lower-switch"
#else
#define LOWER_SWITCH "lowerswitch"
#endif

/* Many of LLVM's passes take time for the whole function at each of its loops. A function with more loops
   than this is kept away from them, so that the time to build grows only as the number of loops does. */
enum {
    MOST_OPTIMIZED_LOOPS = 128
};

/* Also routes LLVM's errors to the build log. */
void ir_initialize(void);
LLVMTargetMachineRef ir_machine(void);
void ir_set_target(LLVMModuleRef module);
/* If the pipeline has the scalarizer, loads and stores of vectors are split first. */
void ir_run_passes(LLVMModuleRef module, const char *pipeline);
/* The same, on the functions that are marked in `chosen`. */
void ir_run_passes_on(LLVMModuleRef module, const struct map *chosen, const char *pipeline);
void ir_verify(LLVMModuleRef module);
LLVMModuleRef ir_parse(const void *bitcode, size_t bytes);
/* Consumes `addition`. */
void ir_link(LLVMModuleRef module, LLVMModuleRef addition);

#endif

/* The passes whose spelling depends on LLVM's version. */
#ifndef WEFT_PASSES_H
#define WEFT_PASSES_H

#include <llvm/Config/llvm-config.h>

/* Unless told not to, it aborts where a second round would have found more. */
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

#endif

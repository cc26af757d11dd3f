/* The nodes that read and write memory. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_ACCESSES_H
#define WEFT_COMPILER_HLS_TRANSLATE_ACCESSES_H

#include "compiler/hls/translate/values.h"

/* Takes a load, a store or an atomic, and returns its value; NULL for a store. */
struct node *access_memory(struct translation *translation, LLVMValueRef instruction);

#endif

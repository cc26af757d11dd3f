/* The nodes that move an item through a stream. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_CHANNELS_H
#define WEFT_COMPILER_HLS_TRANSLATE_CHANNELS_H

#include "compiler/hls/translate/values.h"

/* Returns the value of the call. */
struct node *move_item(struct translation *translation, LLVMValueRef call);

#endif

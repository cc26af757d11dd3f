/* Accesses to neighbouring bytes. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_WIDEN_H
#define WEFT_COMPILER_HLS_TRANSLATE_WIDEN_H

#include "compiler/hls/graph/pipeline.h"

/* Makes one access of those that together cover an aligned word, or half of one. */
void widen_accesses(struct hyperblock *hyperblock);

#endif

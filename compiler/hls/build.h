/* One way to build a kernel. */
#ifndef WEFT_COMPILER_HLS_BUILD_H
#define WEFT_COMPILER_HLS_BUILD_H

#include "compiler/hls/prepare/prepare.h"

/* An object, and each preparation of it that has been needed. */
struct builder {
    LLVMModuleRef object;
    struct prepared *prepared[PREPARATIONS];
    struct list circuits[PREPARATIONS];
};

struct choice {
    unsigned how; /* a set of enum preparation */
    unsigned lanes, sharing;
};

const struct prepared *prepared_for(struct builder *builder, unsigned how);
/* Translates, schedules and plans the program's kernel of that index. */
struct pipeline *build_pipeline(struct builder *builder, size_t index, struct choice choice);

#endif

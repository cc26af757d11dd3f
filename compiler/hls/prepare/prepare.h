/* From an object to the IR that can be translated. Each kernel is then one function, apart from its processes
   and circuits, with no switch, no block copy and no loop of several entries. */
#ifndef WEFT_COMPILER_HLS_PREPARE_PREPARE_H
#define WEFT_COMPILER_HLS_PREPARE_PREPARE_H

#include "compiler/hls/prepare/marks.h"

enum preparation {
    PREPARE_ROLLED = 1,   /* only the loops that ask for it are unrolled */
    PREPARE_CIRCUITS = 2, /* a large function is a circuit that its calls share */
    PREPARE_WITHOUT_COALESCING = 4,
    PREPARE_STAGES = 8, /* the iterations of a loop around a fork overlap, through double buffers */
    PREPARATIONS = 16,
};

struct prepared {
    struct program program;
    /* For each kernel: a pipeline that has its function, its style and its verdicts, but no node yet. */
    struct pipeline *blanks;
    struct list circuits; /* functions */
};

/* Leaves the object as it is. `how` is a set of enum preparation. */
struct prepared *prepare(LLVMModuleRef object, unsigned how);

#endif

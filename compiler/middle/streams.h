/* Streams: queues from one kernel, or one process, to another.

   In an object, a stream or an array of them is an undefined variable whose name has STREAM_PREFIX. Both
   STREAM_READ and STREAM_WRITE are int (stream, item's address, int bytes, int mode), where the last two are
   constants, and return whether the item moved, or would have. A stream may also be any byte of another
   variable, which is then known by its address, and joins two places in one kernel. UNIT_ID is int (int
   dimension), for an autorun kernel.

   In a program, items are words. STREAM_RECEIVE is (stream, bytes, mode), and returns an array of the words
   and then the result. STREAM_SEND is int (stream, bytes, mode, words...). A number follows each name. */
#ifndef WEFT_COMPILER_MIDDLE_STREAMS_H
#define WEFT_COMPILER_MIDDLE_STREAMS_H

#include "compiler/ir/ir.h"

#define STREAM_PREFIX "stream."
#define STREAM_CALLS "__weft_stream_"
#define STREAM_READ STREAM_CALLS "read"
#define STREAM_WRITE STREAM_CALLS "write"
#define UNIT_ID "__weft_unit_id"
#define STREAM_RECEIVE "__weft_receive."
#define STREAM_SEND "__weft_send."

enum stream_mode {
    STREAM_TRIES,
    STREAM_WAITS,
    STREAM_PEEKS, /* nothing moves */
};

/* The operands of the last two. */
enum {
    STREAM_VARIABLE,
    STREAM_BYTES,
    STREAM_MODE,
    STREAM_FIRST_WORD,
};

bool is_stream(LLVMValueRef value);
/* In a program. */
bool moves_item(LLVMValueRef instruction);
void lower_streams(LLVMModuleRef module);

#endif

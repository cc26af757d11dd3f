/* Streams: queues from one kernel, or one process, to another.

   In an object, a stream or an array of them is an undefined variable whose name has STREAM_PREFIX. Both
   STREAM_READ and STREAM_WRITE are int (stream, item's address, int bytes, int waits), where the last two are
   constants, and return whether the item moved. UNIT_ID is int (int dimension), for an autorun kernel.

   In a program, items are words. STREAM_RECEIVE is (stream, bytes, waits), and returns an array of the words
   and then the result. STREAM_SEND is int (stream, bytes, waits, words...). A number follows each name. */
#ifndef WEFT_COMPILER_MIDDLE_STREAMS_H
#define WEFT_COMPILER_MIDDLE_STREAMS_H

#include "compiler/ir/ir.h"

#define STREAM_PREFIX "stream."
#define STREAM_READ "__weft_stream_read"
#define STREAM_WRITE "__weft_stream_write"
#define UNIT_ID "__weft_unit_id"
#define STREAM_RECEIVE "__weft_receive."
#define STREAM_SEND "__weft_send."

/* The operands of the last two. */
enum {
    STREAM_VARIABLE,
    STREAM_BYTES,
    STREAM_WAITS,
    STREAM_FIRST_WORD,
};

bool is_stream(LLVMValueRef value);
/* In a program. */
bool moves_item(LLVMValueRef instruction);
void lower_streams(LLVMModuleRef module);

#endif

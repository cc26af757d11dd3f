/* What the prepared IR says by names, attributes and metadata. */
#ifndef WEFT_COMPILER_HLS_PREPARE_MARKS_H
#define WEFT_COMPILER_HLS_PREPARE_MARKS_H

#include "compiler/hls/graph/pipeline.h"

#define PRINTF_BUFFER "__weft_printf_buffer"
/* void (bool): if it holds, the load that follows waits until all earlier iterations have stored. */
#define AWAIT_STORES "__weft_await_stores"
#define BUFFERS_ALIAS "__weft_buffers_alias"
/* A process's attribute: it runs on another iteration than its siblings may. */
#define MARK_STAGE "weft-stage"
/* An array's metadata: it has so many copies, and no two stages use one at once. */
#define MARK_COPIES "weft.copies"
/* Starts the name of a process's function. */
#define PROCESS_PREFIX "process."

bool starts_process(LLVMValueRef instruction);
const char *process_name(LLVMValueRef call);
/* The kernel's function, and those of its processes. */
struct list functions_of(LLVMValueRef kernel);

#endif

/* File descriptors that stand for buffers, as peer-to-peer programs pass them from one device to another. */
#ifndef WEFT_EXPORTS_H
#define WEFT_EXPORTS_H

#include "runtime/core/memory/buffer.h"

/* The program closes the descriptor. It does not keep the buffer alive. */
cl_int weft_buffer_export(cl_mem buffer, int *descriptor);
/* Finds the buffer, by that descriptor or a duplicate of it. */
cl_int weft_buffer_find_export(int descriptor, cl_mem *buffer);

#endif

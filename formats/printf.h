/* The printf buffer, in which kernels store formats and arguments for the host to format. */
#ifndef WEFT_PRINTF_H
#define WEFT_PRINTF_H

#include "formats/binary.h"
#include "formats/printf_buffer.h"

#include <stdio.h>

/* Writes the text of `bytes` bytes of records to `out`, each call's in one piece. Stops and returns false at
   a record that is damaged. */
bool weft_printf_render(const struct weft_binary *binary, const void *records, size_t bytes, FILE *out);

#endif

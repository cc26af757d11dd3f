/* Appends a record to the printf buffer. */
#include "compiler/builtins/library.h"
#include "formats/printf_buffer.h"

int __weft_printf(const uint *record, uint bytes) {
    volatile global uint *claimed = __weft_printf_buffer();
    /* A full buffer's count stays as it is, and so can never wrap around. */
    if (*claimed > WEFT_PRINTF_CAPACITY)
        return -1;
    uint start = atomic_add(claimed, bytes);
    global uint *place = __weft_printf_buffer() + (WEFT_PRINTF_HEADER_BYTES + start) / sizeof(uint);
    if (start + bytes > WEFT_PRINTF_CAPACITY) {
        if (start < WEFT_PRINTF_CAPACITY)
            *place = 0;
        return -1;
    }
#pragma nounroll
    for (uint i = 0; i < bytes / sizeof(uint); i++)
        place[i] = record[i];
    return 0;
}

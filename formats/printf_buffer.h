/* The layout of the printf buffer, for the host's C and the device's OpenCL C alike. */
#ifndef WEFT_PRINTF_BUFFER_H
#define WEFT_PRINTF_BUFFER_H

/* The host zeroes the header before a launch. Its first word then counts the bytes that records have claimed
   after it, which exceeds the capacity if some were dropped. */
enum {
    WEFT_PRINTF_HEADER_BYTES = 32,
    WEFT_PRINTF_CAPACITY = 1 << 20,
};

/* A record is whole words: its size in bytes, the address of its format, then for each argument its size in
   bytes and its value. A size of 0 ends the records early, where the next one did not fit. */

#endif

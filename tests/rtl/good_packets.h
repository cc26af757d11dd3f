/* A working packet for each engine, all on one block of global memory. */
#ifndef WEFT_TEST_GOOD_PACKETS_H
#define WEFT_TEST_GOOD_PACKETS_H

#include "tests/rtl/rig.h"

enum {
    DATA_ADDRESS = WEFT_ADDRESS_GLOBAL,
    DATA_WORDS = 48,
};

/* Copies the data between global memory and the start of `host`. */
struct weft_packet copy_packet(const struct weft_host_memory *host, bool to_host);

/* The first puts a program in place, which the second runs. It adds to each word of the data its index. */
struct weft_packet program_packet(void);
struct weft_packet launch_packet(const struct weft_device_shape *shape, uint32_t unit);

/* Gives the data for each buffer argument, and `scalar` for every other. */
struct weft_packet call_packet(const struct weft_device_image *image, uint32_t slot, uint32_t scalar);

#endif

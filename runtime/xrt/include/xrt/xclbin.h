/* With Weft an xclbin is an image that `weft link` wrote. It has none of the sections of AMD's format. */
#ifndef WEFT_XRT_XCLBIN_FORMAT_H
#define WEFT_XRT_XCLBIN_FORMAT_H

#include <stdint.h>
#include <stdlib.h>

/* Weft needs nothing of these, but hosts count on getting them from here. */
#if __has_include(<uuid/uuid.h>)
#include <uuid/uuid.h>
#endif
#ifdef __cplusplus
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#endif

typedef unsigned char xuid_t[16];

struct axlf_header {
    xuid_t uuid;
};

/* The start of the file. */
typedef struct axlf {
    char m_magic[8];
    struct axlf_header m_header;
} axlf;

enum MEM_TYPE {
    MEM_DDR3,
    MEM_DDR4,
    MEM_DRAM,
    MEM_STREAMING,
    MEM_PREALLOCATED_GLOB,
    MEM_ARE,
    MEM_HBM,
    MEM_BRAM,
    MEM_URAM,
    MEM_STREAMING_CONNECTION,
    MEM_HOST,
};

#endif

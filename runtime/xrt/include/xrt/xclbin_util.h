/* Reads the uuid from an xclbin's bytes. */
#ifndef WEFT_XRT_XCLBIN_UTIL_H
#define WEFT_XRT_XCLBIN_UTIL_H

#include "xclbin.h"

#include <errno.h>
#include <string.h>

static inline const axlf *xclbin_axlf_handle(const void *xclbin) {
    return memcmp(xclbin, "WEFTIMAG", 8) ? NULL : (const axlf *)xclbin;
}

static inline int xclbin_uuid(const void *xclbin, xuid_t out) {
    const axlf *top = xclbin_axlf_handle(xclbin);
    if (top)
        memcpy(out, top->m_header.uuid, sizeof(xuid_t));
    return top ? 0 : -EINVAL;
}

#endif

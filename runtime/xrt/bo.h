/* A buffer object. As on a card, the host's copy and the device's are apart until a sync, unless its flags
   make them one memory. */
#ifndef WEFT_XRT_BO_OBJECT_H
#define WEFT_XRT_BO_OBJECT_H

#include "runtime/xrt/call.h"

/* Wraps a buffer of the core's, which it holds. */
cl_int weft_xrt_bo_wrap(struct weft_xrt_device *device, cl_mem buffer, struct weft_xrt_bo **bo);

cl_int weft_xrt_bo_part(struct weft_xrt_bo *parent, size_t bytes, size_t offset, struct weft_xrt_bo **bo);

static inline struct weft_xrt_bo *weft_xrt_whole_of(struct weft_xrt_bo *bo) {
    return bo->whole ? bo->whole : bo;
}

cl_int weft_xrt_bo_fix_address(struct weft_xrt_bo *bo, uint64_t *address);
/* The whole that this address lies in, among those whose address the host has asked for; else NULL. */
struct weft_xrt_bo *weft_xrt_bo_at(const struct weft_xrt_device *device, uint64_t address);

/* Gives it its host's copy, if it has none yet. */
cl_int weft_xrt_bo_reserve_host(struct weft_xrt_bo *bo);

static inline bool weft_xrt_bo_is_one_memory(const struct weft_xrt_bo *bo) {
    return bo->flags & (XRT_BO_FLAGS_HOST_ONLY | XRT_BO_FLAGS_P2P);
}

cl_int weft_xrt_bo_check_range(const struct weft_xrt_bo *bo, size_t bytes, size_t offset);

#endif

/* The habits of Vitis host programs. */
#include "runtime/core/memory/vitis.h"

#include <CL/cl_ext_xilinx.h>

enum {
    INDEX_BITS = 0xffffff
};

struct weft_vitis_place weft_vitis_unwrap(cl_mem_flags *flags, void **host_pointer) {
    const cl_mem_ext_ptr_t *request = *host_pointer;
    if (!(*flags & CL_MEM_EXT_PTR_XILINX) || !request)
        return (struct weft_vitis_place){0};
    /* The vendor's header makes the flag a negative int, which sets all the bits above it too. */
    *flags &= CL_MEM_EXT_PTR_XILINX - 1;
    *host_pointer = request->obj;
    struct weft_vitis_place place = {.is_shared =
                                         request->flags & (XCL_MEM_EXT_HOST_ONLY | XCL_MEM_EXT_P2P_BUFFER),
                                     .index = request->flags & INDEX_BITS};
    if (weft_is(request->kernel, WEFT_KERNEL))
        place.kernel = request->kernel;
    else if (!(request->flags & XCL_MEM_TOPOLOGY) && place.index)
        place.index = (uint32_t)__builtin_ctz(place.index);
    return place;
}

bool weft_vitis_host_leads(cl_mem buffer) {
    return buffer->whole_write_maps && !buffer->storage->array;
}

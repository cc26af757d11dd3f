/* The habits of Vitis host programs. */
#include "runtime/core/memory/vitis.h"

#include <CL/cl_ext_xilinx.h>

bool weft_vitis_unwrap(cl_mem_flags *flags, void **host_pointer) {
    const cl_mem_ext_ptr_t *request = *host_pointer;
    if (!(*flags & CL_MEM_EXT_PTR_XILINX) || !request)
        return false;
    /* The vendor's header makes the flag a negative int, which sets all the bits above it too. */
    *flags &= CL_MEM_EXT_PTR_XILINX - 1;
    *host_pointer = request->obj;
    return request->flags & XCL_MEM_EXT_HOST_ONLY;
}

bool weft_vitis_host_leads(cl_mem buffer) {
    return buffer->whole_write_maps && !buffer->storage->array;
}

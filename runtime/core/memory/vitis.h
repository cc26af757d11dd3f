/* What host programs that were written for Vitis expect beyond OpenCL. */
#ifndef WEFT_VITIS_H
#define WEFT_VITIS_H

#include "runtime/core/memory/buffer.h"

/* Where a program wants a buffer. */
struct weft_vitis_place {
    bool is_shared;   /* the host's mapping and the device's copy are one memory */
    cl_kernel kernel; /* or NULL */
    uint32_t index;   /* of the kernel's argument, or else of a bank */
};

/* Turns a request with CL_MEM_EXT_PTR_XILINX into a plain one, and returns what else it asked for. */
struct weft_vitis_place weft_vitis_unwrap(cl_mem_flags *flags, void **host_pointer);

/* Whether a migration to the device must upload the host's copy, which the program keeps mapped and may have
   changed unannounced. */
bool weft_vitis_host_leads(cl_mem buffer);

#endif

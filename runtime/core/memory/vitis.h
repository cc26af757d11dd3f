/* What host programs that were written for Vitis expect beyond OpenCL. */
#ifndef WEFT_VITIS_H
#define WEFT_VITIS_H

#include "runtime/core/memory/buffer.h"

/* Turns a request with CL_MEM_EXT_PTR_XILINX into a plain one, and returns whether it is for host memory.
   There is one bank, so any other choice is dropped. */
bool weft_vitis_unwrap(cl_mem_flags *flags, void **host_pointer);

/* Whether a migration to the device must upload the host's copy, which the program keeps mapped and may have
   changed unannounced. */
bool weft_vitis_host_leads(cl_mem buffer);

#endif

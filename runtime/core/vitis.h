/* What host programs that were written for Vitis expect beyond OpenCL. */
#ifndef WEFT_VITIS_H
#define WEFT_VITIS_H

#include "runtime/core/buffer.h"

/* Whether the platform goes by the name that such programs look for. */
bool weft_vitis_expected(void);

/* Turns a request with CL_MEM_EXT_PTR_XILINX into a plain one. There is one bank, so the choice is dropped.
 */
void weft_vitis_unwrap(cl_mem_flags *flags, void **host_pointer);

/* Whether a migration to the device must upload the host's copy, which the program may have changed
   unannounced. */
bool weft_vitis_host_leads(cl_mem buffer);

#endif

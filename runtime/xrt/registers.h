/* The registers of a kernel that has one compute unit. */
#ifndef WEFT_XRT_REGISTERS_H
#define WEFT_XRT_REGISTERS_H

#include "runtime/xrt/call.h"

/* Both wait. */
cl_int weft_xrt_read_registers(const struct weft_xrt_kernel *kernel, size_t offset, size_t bytes,
                               void *values);
cl_int weft_xrt_write_registers(const struct weft_xrt_kernel *kernel, size_t offset, size_t bytes,
                                const void *values);
cl_int weft_xrt_change_bits(const struct weft_xrt_kernel *kernel, uint32_t offset, uint32_t bits, bool sets);

#endif

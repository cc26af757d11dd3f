/* Vitis hosts expect Xilinx's extensions among Khronos's. */
#ifndef WEFT_XRT_CL_EXT_H
#define WEFT_XRT_CL_EXT_H

#include_next <CL/cl_ext.h>

#include <CL/cl_ext_xilinx.h>

#endif

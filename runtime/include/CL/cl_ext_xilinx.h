/* As much of AMD/Xilinx's OpenCL extensions as lets Vitis host programs build and run with Weft. */
#ifndef WEFT_CL_EXT_XILINX_H
#define WEFT_CL_EXT_XILINX_H

#include <CL/cl_ext.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With this flag, clCreateBuffer's host_ptr points to a cl_mem_ext_ptr_t. */
#define CL_MEM_EXT_PTR_XILINX ((cl_mem_flags)1 << 31)

/* Weft reads only the pointer and XCL_MEM_EXT_HOST_ONLY: its devices have one bank of memory. */
typedef struct cl_mem_ext_ptr_t {
    union {
        unsigned int flags, argidx, banks;
    };
    union {
        void *obj, *host_ptr, *host_ptr_;
    };
    union {
        void *param;
        cl_kernel kernel;
    };
} cl_mem_ext_ptr_t;

#define XCL_MEM_DDR_BANK0 (1 << 0)
#define XCL_MEM_DDR_BANK1 (1 << 1)
#define XCL_MEM_DDR_BANK2 (1 << 2)
#define XCL_MEM_DDR_BANK3 (1 << 3)
#define XCL_MEM_EXT_HOST_ONLY (1 << 29)
#define XCL_MEM_EXT_P2P_BUFFER (1 << 30)
/* An int, as programs combine it with others in arrays of int. */
#define XCL_MEM_TOPOLOGY (-0x7fffffff - 1)

/* The helper library of Vitis programs needs this name to compile. clGetDeviceInfo refuses it. */
#define CL_DEVICE_PCIE_BDF 0x1120

/* Weft provides none of the functions below, and clGetExtensionFunctionAddressForPlatform gives NULL for
   them. The helper library that comes with most Vitis programs names their types, whether it uses them or
   not. */
typedef struct weft_absent_stream *cl_stream;
typedef struct cl_stream_xfer_req cl_stream_xfer_req;
typedef struct cl_streams_poll_req_completions cl_streams_poll_req_completions;

cl_stream clCreateStream(cl_device_id, cl_bitfield, cl_uint, cl_mem_ext_ptr_t *, cl_int *);
cl_int clReleaseStream(cl_stream);
cl_int clReadStream(cl_stream, void *, size_t, cl_stream_xfer_req *, cl_int *);
cl_int clWriteStream(cl_stream, const void *, size_t, cl_stream_xfer_req *, cl_int *);
cl_int clPollStreams(cl_device_id, cl_streams_poll_req_completions *, cl_int, cl_int, cl_int *, cl_int,
                     cl_int *);
cl_int xclGetComputeUnitInfo(cl_kernel, cl_uint, cl_uint, size_t, void *, size_t *);
cl_int xclGetMemObjectFd(cl_mem, int *);
cl_int xclGetMemObjectFromFd(cl_context, cl_device_id, cl_mem_flags, int, cl_mem *);

#ifdef __cplusplus
}
#endif

#endif

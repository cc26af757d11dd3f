/* As much of AMD/Xilinx's OpenCL extensions as lets Vitis host programs build and run with Weft. */
#ifndef WEFT_CL_EXT_XILINX_H
#define WEFT_CL_EXT_XILINX_H

#include <CL/cl_ext.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With this flag, clCreateBuffer's host_ptr points to a cl_mem_ext_ptr_t. */
#define CL_MEM_EXT_PTR_XILINX ((cl_mem_flags)1 << 31)

/* With a kernel, the first member is the index of one of its arguments. Else it has the flags below. */
typedef struct cl_mem_ext_ptr_t {
    union {
        unsigned int flags, argidx, banks;
    };
    union {
        void *obj, *host_ptr, *host_ptr_;
    };
    union {
        void *param, *unused1;
        cl_kernel kernel;
    };
} cl_mem_ext_ptr_t;

#define XCL_MEM_LEGACY 0
#define XCL_MEM_DDR_BANK0 (1 << 0)
#define XCL_MEM_DDR_BANK1 (1 << 1)
#define XCL_MEM_DDR_BANK2 (1 << 2)
#define XCL_MEM_DDR_BANK3 (1 << 3)
#define XCL_MEM_EXT_HOST_ONLY (1 << 29)
#define XCL_MEM_EXT_P2P_BUFFER (1 << 30)
/* The low bits are a bank's index. An int, as programs combine it with others in arrays of int. */
#define XCL_MEM_TOPOLOGY (-0x7fffffff - 1)

#define CL_XILINX_UNIMPLEMENTED (-20)

/* Names for clGetDeviceInfo. */
#define CL_DEVICE_PCIE_BDF 0x1120   /* char[], such as 0000:03:00.0 */
#define CL_DEVICE_HANDLE 0x1121     /* an xclDeviceHandle, for the XRT API */
#define CL_DEVICE_NODMA 0x1122      /* cl_bool */
#define CL_DEVICE_KDMA_COUNT 0x1123 /* cl_uint */

/* For clGetMemObjectInfo: an int. */
#define CL_MEM_BANK 0x1109

/* Names for clGetKernelInfo. */
#define CL_KERNEL_COMPUTE_UNIT_COUNT 0x1300    /* cl_uint */
#define CL_KERNEL_INSTANCE_BASE_ADDRESS 0x1301 /* a size_t for each compute unit */

/* For clGetKernelArgInfo: the offset of the argument's register, as a size_t. */
#define CL_KERNEL_ARG_OFFSET 0x1320

/* Names for xclGetComputeUnitInfo. */
typedef cl_uint xcl_compute_unit_info;
#define XCL_COMPUTE_UNIT_NAME 0x1320         /* char[] */
#define XCL_COMPUTE_UNIT_INDEX 0x1321        /* cl_uint, for xclRegRead and xclRegWrite */
#define XCL_COMPUTE_UNIT_CONNECTIONS 0x1322  /* a cl_ulong for each buffer argument, with its bank's bit */
#define XCL_COMPUTE_UNIT_BASE_ADDRESS 0x1323 /* size_t */

/* clGetExtensionFunctionAddressForPlatform finds the functions below. A program that calls them by name links
   with -lxilinxopencl. */
cl_int xclGetComputeUnitInfo(cl_kernel kernel, cl_uint cu_id, xcl_compute_unit_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret);
/* `address` has room for a cl_ulong, which `size` confirms. */
cl_int xclGetMemObjDeviceAddress(cl_mem mem, cl_device_id device, size_t size, void *address);
/* These pass a buffer to another context of the same process. */
cl_int xclGetMemObjectFd(cl_mem mem, int *fd);
cl_int xclGetMemObjectFromFd(cl_context context, cl_device_id device, cl_mem_flags flags, int fd,
                             cl_mem *mem);
/* The result serves as an xclDeviceHandle and as an xrtDeviceHandle. */
struct xrt_device *xclGetXrtDevice(cl_device_id device, cl_int *errcode_ret);

/* Streams between the host and a kernel. Weft has none: these functions say so, and fail. */
typedef struct weft_absent_stream *cl_stream;
typedef cl_bitfield cl_stream_flags;
typedef cl_uint cl_stream_attributes, cl_stream_xfer_req_type;

typedef struct cl_stream_xfer_req {
    cl_stream_xfer_req_type flags;
    char *cdh;
    cl_uint cdh_len;
    void *priv_data;
    cl_uint timeout;
    char reserved[64];
} cl_stream_xfer_req;

typedef struct cl_streams_poll_req_completions {
    char resv[64];
    void *priv_data;
    size_t nbytes;
    int err_code;
} cl_streams_poll_req_completions;

#define CL_STREAM_READ_ONLY (1 << 0)
#define CL_STREAM_WRITE_ONLY (1 << 1)
#define XCL_STREAM_WRITE_ONLY (1 << 0)
#define XCL_STREAM_READ_ONLY (1 << 1)
#define CL_STREAM (1 << 0)
#define CL_STREAM_EOT (1 << 0)
#define CL_STREAM_NONBLOCKING (1 << 2)
/* The value of an argument that is a stream between kernels. */
#define XCL_HW_STREAM NULL

cl_stream clCreateStream(cl_device_id device, cl_stream_flags flags, cl_stream_attributes attributes,
                         cl_mem_ext_ptr_t *ext, cl_int *errcode_ret);
cl_int clReleaseStream(cl_stream stream);
cl_int clReadStream(cl_stream stream, void *ptr, size_t size, cl_stream_xfer_req *request,
                    cl_int *errcode_ret);
cl_int clWriteStream(cl_stream stream, const void *ptr, size_t size, cl_stream_xfer_req *request,
                     cl_int *errcode_ret);
cl_int clPollStreams(cl_device_id device, cl_streams_poll_req_completions *completions, cl_int least,
                     cl_int most, cl_int *count, cl_int timeout, cl_int *errcode_ret);

#ifdef __cplusplus
}
#endif

#endif

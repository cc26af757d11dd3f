/* Weft's OpenCL extensions. */
#ifndef CL_EXT_WEFT_H
#define CL_EXT_WEFT_H

#include <CL/cl.h>

/* Names for clGetDeviceInfo. */
#define cl_weft_device_info 1
#define CL_DEVICE_SPEC_WEFT 0x4F80      /* char[]: its entry in WEFT_DEVICES */
#define CL_DEVICE_SIMULATED_WEFT 0x4F81 /* cl_bool */
#define CL_DEVICE_LANES_WEFT 0x4F82     /* cl_uint: work-items in a warp */
#define CL_DEVICE_WARPS_WEFT 0x4F83     /* cl_uint: warps in a compute unit */

/* Names for clGetEventProfilingInfo, each a cl_ulong that the hardware counted while a kernel ran. */
#define cl_weft_counters 1
#define CL_PROFILING_LANE_INSTRUCTIONS_WEFT 0x4F90 /* instructions completed, counted for each lane */
#define CL_PROFILING_WARP_INSTRUCTIONS_WEFT 0x4F91 /* instructions completed, counted for each warp */
#define CL_PROFILING_REPLAYS_WEFT 0x4F92           /* issue slots that did not complete an instruction */
#define CL_PROFILING_LINES_READ_WEFT 0x4F93        /* data lines read from global memory */
#define CL_PROFILING_LINES_WRITTEN_WEFT 0x4F94     /* line writes and atomics sent to global memory */
#define CL_PROFILING_LOAD_HITS_WEFT 0x4F95         /* loads that a warp completed without asking memory */
/* Cycles with no warp ready, by what the warps waited for. These four and the hits stop at 2^32 - 1 a unit.
 */
#define CL_PROFILING_STALL_FETCH_WEFT 0x4F96
#define CL_PROFILING_STALL_MEMORY_WEFT 0x4F97
#define CL_PROFILING_STALL_DIVIDE_WEFT 0x4F98
#define CL_PROFILING_STALL_BARRIER_WEFT 0x4F99
#define CL_LINE_BYTES_WEFT 32

/* Commands for one instance of an RTL kernel, which also work while it runs a call. Get each function from
   clGetExtensionFunctionAddressForPlatform, by its type's name without _fn. docs/kernel-contract.md explains
   them. */
#define cl_weft_registers 1
#define CL_COMMAND_READ_REGISTERS_WEFT 0x4FA0
#define CL_COMMAND_WRITE_REGISTERS_WEFT 0x4FA1
#define CL_COMMAND_WAIT_FOR_INTERRUPT_WEFT 0x4FA2
#define CL_COMMAND_RESET_KERNEL_WEFT 0x4FA3
#define CL_COMMAND_LEND_BUFFERS_WEFT 0x4FA4

/* The offset and the size are in bytes, and multiples of 4. A write copies its values before it returns. */
typedef cl_int(CL_API_CALL *clEnqueueReadRegistersWEFT_fn)(cl_command_queue queue, cl_kernel kernel,
                                                           cl_bool blocking, size_t offset, size_t size,
                                                           void *ptr, cl_uint wait_count,
                                                           const cl_event *waits, cl_event *event);
typedef cl_int(CL_API_CALL *clEnqueueWriteRegistersWEFT_fn)(cl_command_queue queue, cl_kernel kernel,
                                                            cl_bool blocking, size_t offset, size_t size,
                                                            const void *ptr, cl_uint wait_count,
                                                            const cl_event *waits, cl_event *event);

/* Ends when the kernel's interrupt is high, or after a timeout that is not 0. `raised` tells which, and may
 * be NULL. */
typedef cl_int(CL_API_CALL *clEnqueueWaitForInterruptWEFT_fn)(cl_command_queue queue, cl_kernel kernel,
                                                              cl_ulong timeout_ns, cl_bool *raised,
                                                              cl_uint wait_count, const cl_event *waits,
                                                              cl_event *event);

/* Its running calls fail, and so do those of all kernels that streams link it to. */
typedef cl_int(CL_API_CALL *clEnqueueResetKernelWEFT_fn)(cl_command_queue queue, cl_kernel kernel,
                                                         cl_uint wait_count, const cl_event *waits,
                                                         cl_event *event);

/* A task that the kernel repeats by itself: so many times, or with 0 until the second function stops it. */
typedef cl_int(CL_API_CALL *clEnqueueRestartingTaskWEFT_fn)(cl_command_queue queue, cl_kernel kernel,
                                                            cl_uint iterations, cl_uint wait_count,
                                                            const cl_event *waits, cl_event *event);
typedef cl_int(CL_API_CALL *clEnqueueStopRestartingWEFT_fn)(cl_command_queue queue, cl_kernel kernel,
                                                            cl_uint wait_count, const cl_event *waits,
                                                            cl_event *event);

/* Blocks. From then on the kernel's masters reach exactly these buffers, at `addresses`, with no call
 * running. */
typedef cl_int(CL_API_CALL *clLendBuffersWEFT_fn)(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                                                  const cl_mem *buffers, cl_ulong *addresses);

#endif

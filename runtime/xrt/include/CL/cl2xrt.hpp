/* XRT's view of OpenCL's objects. */
#ifndef WEFT_XRT_CL2XRT_HPP
#define WEFT_XRT_CL2XRT_HPP

#include "../xrt/xrt_kernel.h"

#include <CL/cl.h>

namespace xrt {
namespace opencl {

inline device get_xrt_device(cl_device_id on) {
    return device(static_cast<xclDeviceHandle>(on));
}

inline bo get_xrt_bo(cl_device_id on, cl_mem buffer) {
    return bo(detail::make("xrt::opencl::get_xrt_bo", weft_xrt_bo_from_opencl, on, buffer));
}

inline kernel get_xrt_kernel(cl_device_id on, cl_kernel original) {
    return kernel(detail::make("xrt::opencl::get_xrt_kernel", weft_xrt_kernel_from_opencl, on, original));
}

inline run get_xrt_run(cl_device_id on, cl_kernel original) {
    return run(detail::make("xrt::opencl::get_xrt_run", weft_xrt_run_from_opencl, on, original));
}

} // namespace opencl
} // namespace xrt

#endif

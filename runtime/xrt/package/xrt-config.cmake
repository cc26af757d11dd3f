# What find_package(XRT) gives: the targets and variables that XRT's own package has.
get_filename_component(XRT_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(XRT_INCLUDE_DIRS "${XRT_ROOT_DIR}/include")
set(XRT_LINK_DIRS "${XRT_ROOT_DIR}/lib")
set(XRT_CORE_LIBRARIES XRT::xrt_core)
set(XRT_COREUTIL_LIBRARIES XRT::xrt_coreutil)
set(XRT_OPENCL_LIBRARIES XRT::xilinxopencl)

foreach(xrt_library xrt_coreutil xrt_core xrt++ xilinxopencl)
  if(NOT TARGET XRT::${xrt_library})
    add_library(XRT::${xrt_library} UNKNOWN IMPORTED)
    set_target_properties(XRT::${xrt_library} PROPERTIES IMPORTED_LOCATION "${XRT_LINK_DIRS}/lib${xrt_library}.so"
                          INTERFACE_INCLUDE_DIRECTORIES "${XRT_INCLUDE_DIRS}")
  endif()
endforeach()

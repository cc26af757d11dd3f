# Lists the constants of the OpenCL headers for names.c, so that the log knows other vendors' queries too.

# list_constants(OUTPUT VALUE-PATTERN HEADER...) writes a row {value, "name"} for each macro with such a value.
function(list_constants output value_pattern)
  set(pattern "^#define +(CL_[A-Z0-9_]+) +(${value_pattern})( .*)?$")
  set(rows "")
  foreach(header IN LISTS ARGN)
    file(STRINGS "${header}" lines REGEX "${pattern}")
    list(TRANSFORM lines REPLACE "${pattern}" "{\\2, \"\\1\"},\n")
    string(APPEND rows ${lines})
  endforeach()
  file(GENERATE OUTPUT "${output}" CONTENT "${rows}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

set(khronos "${OpenCL_INCLUDE_DIR}/CL")
list_constants(generated/opencl_constants.inc "-[0-9]+|0x[0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f]"
               "${khronos}/cl.h" "${CMAKE_CURRENT_SOURCE_DIR}/include/CL/cl_ext_weft.h" "${khronos}/cl_ext.h"
               "${khronos}/cl_gl.h")
list_constants(generated/opencl_flags.inc "\\(1 << [0-9]+\\)|0xFFFFFFFF" "${khronos}/cl.h")
target_include_directories(weft_runtime PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

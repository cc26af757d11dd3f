# Builds weft_model twice: first to count its branches in bench/training, and then laid out for those counts.
include(CMakeDependentOption)
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_ID} ${CMAKE_BUILD_TYPE}" "GNU Release" is_gcc_release)
cmake_dependent_option(WEFT_PROFILE_GUIDED "Train the simulator while building it, which makes it faster" ON
  "is_gcc_release;NOT CMAKE_CROSSCOMPILING;NOT WEFT_SANITIZE;NOT WEFT_COVERAGE;NOT WEFT_CHECKED_RTL" OFF)
if(NOT WEFT_PROFILE_GUIDED)
  return()
endif()

# GCC looks for the counts beside the object that it writes.
set(WEFT_MODEL_COUNTS "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/weft_model.dir/weft_model.verilated/fast.cpp.gcda" PARENT_SCOPE)

add_library(weft_counting_model STATIC EXCLUDE_FROM_ALL)
foreach(property SOURCES COMPILE_DEFINITIONS INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES LINK_LIBRARIES
                 INTERFACE_LINK_LIBRARIES INTERFACE_LINK_OPTIONS)
  get_property(value TARGET weft_model PROPERTY ${property})
  set_property(TARGET weft_counting_model PROPERTY ${property} ${value})
endforeach()
target_link_options(weft_counting_model INTERFACE -fprofile-generate)

# The training has no RTL kernel, so what it never ran must not be taken for cold.
set(is_counting "$<STREQUAL:$<TARGET_PROPERTY:NAME>,weft_counting_model>")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/weft_model.verilated/fast.cpp" PROPERTIES COMPILE_OPTIONS
  "$<IF:${is_counting},-fprofile-generate,-fprofile-use>;-fprofile-partial-training;-fprofile-correction")

add_library(weft_workloads STATIC host.c workloads.c)
target_compile_definitions(weft_workloads PRIVATE "WEFT_BENCH_KERNELS=\"${CMAKE_CURRENT_SOURCE_DIR}/kernels\"")
target_link_libraries(weft_workloads PUBLIC OpenCL::OpenCL m)

add_executable(measure measure.c)
target_link_libraries(measure PRIVATE weft_headers weft_workloads)
set_target_properties(measure PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The baseline is the default device's, with code from LLVM 15.
set(shape "${WEFT_UNITS} ${WEFT_LANES} ${WEFT_WARPS}")
set(memories "${WEFT_LOCAL_BYTES} ${WEFT_CACHE_BYTES} ${WEFT_INSTRUCTION_CACHE_BYTES}")
if(shape STREQUAL "1 8 32" AND memories STREQUAL "32768 32768 16384" AND WEFT_LLVM_MAJOR EQUAL 15)
  weft_add_test(bench_cycles COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-cycles" $<TARGET_FILE:measure>)
endif()

add_library(weft_workloads STATIC classics.c host.c kinds.c problem.c programs.c workloads.c)
target_compile_definitions(weft_workloads PRIVATE "WEFT_BENCH_KERNELS=\"${CMAKE_CURRENT_SOURCE_DIR}/kernels\"")
target_link_libraries(weft_workloads PUBLIC weft_base OpenCL::OpenCL m)

add_executable(measure measure.c)
target_link_libraries(measure PRIVATE weft_headers weft_workloads)
set_target_properties(measure PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(rtl)

if(NOT WEFT_BUILT_SHAPE STREQUAL WEFT_SHAPE_default)
  weft_skip_test(bench_cycles "bench/cycles.tsv is for the default device, and this build has another shape")
elseif(NOT WEFT_LLVM_MAJOR EQUAL 15)
  weft_skip_test(bench_cycles "bench/cycles.tsv is for code from LLVM 15, and this build has LLVM ${WEFT_LLVM_MAJOR}")
else()
  weft_add_test(bench_cycles COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-cycles" $<TARGET_FILE:measure>)
endif()

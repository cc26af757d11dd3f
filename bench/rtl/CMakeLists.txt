# One RTL kernel, twice: linked into an image, and under a bare Verilator bench.
set(image "${CMAKE_CURRENT_BINARY_DIR}/churn.img")
add_custom_command(OUTPUT "${image}"
  COMMAND "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>
          link -o "${image}" churn.sv --kernel churn --arg data:buffer --arg words:uint --arg rounds:uint
  DEPENDS weft_cli "${PROJECT_BINARY_DIR}/lib/weft/region/digest" churn.sv
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Linking the benchmark's RTL kernel" VERBATIM)
add_executable(churn_linked linked.c "${image}")
target_link_libraries(churn_linked PRIVATE weft_headers weft_workloads)

weft_verilate(churn_model TOP churn SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/churn.sv" OPTIONS -Wall)
add_executable(churn_bare bare.cpp)
target_link_libraries(churn_bare PRIVATE weft_headers churn_model)

add_executable(churn_launches launches.cpp)
target_include_directories(churn_launches SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/lib/weft/xrt/include")
target_link_libraries(churn_launches PRIVATE weft_headers weft_workloads weft)
add_dependencies(churn_launches churn_linked)

set(programs churn_linked churn_bare churn_launches)
set_target_properties(${programs} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
if(NOT WEFT_TESTS)
  set_target_properties(${programs} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# They check their results.
weft_add_test(bench_rtl_bare COMMAND churn_bare 64 5)
weft_add_test(bench_rtl_linked COMMAND churn_linked 64 5 ENVIRONMENT "WEFT_DEVICES=sim:${image}")
weft_add_test(bench_rtl_launches COMMAND churn_launches xrt "${image}" 10)

add_library(weft_test_twins STATIC twins.c)
target_compile_definitions(weft_test_twins PUBLIC "WEFT_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(weft_test_twins PUBLIC weft_test_support weft_compiler_client)

foreach(name command hints)
  weft_add_cmocka_test(hls_${name} SOURCES test_${name}.c LIBRARIES weft_test_twins
                       ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:$ENV{PATH}" WEFT_DEVICES=sim
                                   "VERILATOR=${VERILATOR}" "SAXPY=$<TARGET_FILE:saxpy>")
endforeach()

# Each test runs again under random bus stalls, on the image that its first run left in the cache.
function(add_twin_test name devices)
  set(environment WEFT_MAX_CYCLES=20000000 "WEFT_DEVICES=${devices}")
  weft_add_cmocka_test(hls_${name} SOURCES test_${name}.c LIBRARIES weft_test_twins ${ARGN} ENVIRONMENT ${environment})
  weft_add_test(hls_${name}_stalled COMMAND test_hls_${name} ENVIRONMENT ${environment} WEFT_SIM_STALL_SEED=7)
  set_tests_properties(hls_${name}_stalled PROPERTIES DEPENDS hls_${name})
endfunction()

add_twin_test(features sim)
add_twin_test(tasks sim)
add_twin_test(channels sim)
set_property(TEST hls_channels hls_channels_stalled APPEND PROPERTY ENVIRONMENT WEFT_SLOT_DEADLOCK_CYCLES=10000)
add_twin_test(generated sim weft_kernel_generator)
add_twin_test(workloads sim weft_workloads)
add_twin_test(library "sim:${PROJECT_BINARY_DIR}/hls-kernels/hls-kernels.image")
add_dependencies(test_hls_library hls_kernels)

set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/core.bc")
add_custom_command(OUTPUT "${bitcode}" DEPENDS core.ll VERBATIM
                   COMMAND "${WEFT_CLANG}" -c -emit-llvm -w "${CMAKE_CURRENT_SOURCE_DIR}/core.ll" -o "${bitcode}")
weft_add_cmocka_test(hls_programs SOURCES test_programs.c "${bitcode}" LIBRARIES weft_test_support weft_formats
                     ENVIRONMENT WEFT_DEVICES=sim WEFT_MAX_CYCLES=1000000 "WEFT_BUILD_OPTIONS=-weft-hls -w -DADDED=42")
target_compile_definitions(test_hls_programs PRIVATE "CORE_BITCODE=\"${bitcode}\"")

set(image "${CMAKE_CURRENT_BINARY_DIR}/strays.image")
add_custom_command(OUTPUT "${image}" DEPENDS strays.cl weft_cli weft-compiler VERBATIM
                   COMMAND weft_cli compile "${CMAKE_CURRENT_SOURCE_DIR}/strays.cl" -weft-hls -o "${image}")
weft_add_cmocka_test(hls_strays SOURCES test_strays.c "${image}" LIBRARIES weft_test_support
                     ENVIRONMENT "WEFT_DEVICES=sim:${image}")
weft_add_test(hls_strays_checked COMMAND test_hls_strays ENVIRONMENT "WEFT_DEVICES=sim:${image}" WEFT_CHECK=1)
add_dependencies(test_hls_strays weft_watch)

weft_add_cmocka_test(hls_operations SOURCES test_operations.c LIBRARIES weft_test_support
                     ENVIRONMENT WEFT_DEVICES=sim WEFT_MAX_CYCLES=5000000)

add_executable(scene scene.c)
set_target_properties(scene PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(scene PRIVATE weft_base weft_test_support)

set(environment "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:${CMAKE_CURRENT_BINARY_DIR}:$ENV{PATH}" WEFT_DEVICES=sim
                "KERNELS=${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl")
foreach(topic budget check overwriting profile trace waves)
  weft_add_cmocka_test(observe_${topic} SOURCES test_${topic}.c LIBRARIES weft_test_support weft_cli_measure
                       ENVIRONMENT ${environment})
  add_dependencies(test_observe_${topic} scene weft weft_cli weft_watch)
endforeach()

weft_add_test(observe_example COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_example" "${PROJECT_SOURCE_DIR}"
                                      "${PROJECT_BINARY_DIR}")

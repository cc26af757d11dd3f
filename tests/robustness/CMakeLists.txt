# Weft under bad input, full disks and killed tools, and with the files that earlier releases stored.
add_executable(lookup_host lookup_host.c)
set_target_properties(lookup_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(lookup_host PRIVATE weft_base weft_test_support)

set(environment "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:${CMAKE_CURRENT_BINARY_DIR}:$ENV{PATH}" WEFT_DEVICES=sim
                "ROBUSTNESS=${CMAKE_CURRENT_SOURCE_DIR}")
foreach(topic disk endings limits settings stored text)
  weft_add_cmocka_test(robustness_${topic} SOURCES test_${topic}.c LIBRARIES weft_test_support weft_formats jansson
                       ENVIRONMENT ${environment})
  add_dependencies(test_robustness_${topic} lookup_host weft weft_cli)
endforeach()
# One at a time, these compile their shared model only once.
set_tests_properties(robustness_disk robustness_endings robustness_text PROPERTIES RESOURCE_LOCK lookup_model)

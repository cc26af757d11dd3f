# Shapes at run time. The stage `shapes` of CI runs more on them, and compare-with-build.
weft_add_cmocka_test(shapes_text SOURCES test_text.c LIBRARIES weft_base weft_test_support
                     ENVIRONMENT "KIT=${PROJECT_BINARY_DIR}/lib/weft/device" "VERILATOR=${VERILATOR}")
add_dependencies(test_shapes_text weft_device_kit)

foreach(topic models explore)
  weft_add_cmocka_test(shapes_${topic} SOURCES test_${topic}.c LIBRARIES weft_base weft_test_support jansson
                       ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:${PROJECT_BINARY_DIR}/examples:$ENV{PATH}"
                                   WEFT_DEVICES=sim "BUILD=${PROJECT_BINARY_DIR}" "SOURCE=${PROJECT_SOURCE_DIR}"
                                   "VERILATOR=${VERILATOR}" "COMPILER=${CMAKE_CXX_COMPILER}")
  add_dependencies(test_shapes_${topic} measure saxpy weft weft_cli weft_test_image weft_watch)
endforeach()

weft_add_cmocka_test(shapes_binaries SOURCES test_binaries.c LIBRARIES weft_runtime weft_driver weft_runtime_rig
                     ENVIRONMENT "WEFT_DEVICES=sim,sim")
target_link_options(test_shapes_binaries PRIVATE LINKER:--wrap=weft_sim_open LINKER:--wrap=weft_build)
add_dependencies(test_shapes_binaries weft weft_cli)

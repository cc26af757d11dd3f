foreach(name stand_ins example)
  weft_add_cmocka_test(vitis_${name} SOURCES test_${name}.c LIBRARIES weft_test_support
                       ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:/usr/bin:/bin" WEFT_DEVICES=sim
                                   "BUILD=${PROJECT_BINARY_DIR}")
  add_dependencies(test_vitis_${name} weft weft_cli)
endforeach()

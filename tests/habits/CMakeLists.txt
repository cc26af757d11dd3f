foreach(suite vhdl team)
  weft_add_cmocka_test(habits_${suite} SOURCES test_${suite}.c LIBRARIES weft_test_support weft_headers
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft_cli>" "FILES=${CMAKE_CURRENT_SOURCE_DIR}/${suite}"
                                   "CMAKE=${CMAKE_COMMAND}" "CTEST=${CMAKE_CTEST_COMMAND}" "PREFIX=${PROJECT_BINARY_DIR}")
  add_dependencies(test_habits_${suite} weft weft_cli)
endforeach()

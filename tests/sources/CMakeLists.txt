foreach(name habits packaging)
  weft_add_cmocka_test(sources_${name} SOURCES test_${name}.c LIBRARIES weft_test_support
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft_cli>" "SOURCES=${CMAKE_CURRENT_SOURCE_DIR}")
  add_dependencies(test_sources_${name} weft weft_cli)
endforeach()

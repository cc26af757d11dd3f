weft_add_cmocka_test(cli_match SOURCES test_match.c LIBRARIES weft_cli_match)
weft_add_cmocka_test(cli_frames SOURCES test_frames.c LIBRARIES weft_vm_frames weft_test_support TIMEOUT 60)

foreach(name help program terminal)
  weft_add_cmocka_test(cli_${name} SOURCES test_${name}.c LIBRARIES weft_cli_support weft_test_support
                       ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:/usr/bin:/bin" WEFT_DEVICES=sim
                                   "SHARE=${PROJECT_BINARY_DIR}/share")
endforeach()
target_compile_definitions(test_cli_help PRIVATE "WEFT_VERSION=\"${PROJECT_VERSION}\"")
add_dependencies(test_cli_help weft_help_forms)

set(page "${PROJECT_SOURCE_DIR}/docs/configuration.md")
add_executable(settings_table settings_table.c)
set_target_properties(settings_table PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(settings_table PRIVATE weft_cli_support)
weft_add_test(cli_settings_table COMMAND settings_table "${page}")
add_custom_target(update_settings_table COMMAND settings_table "${page}" --write VERBATIM)

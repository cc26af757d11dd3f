# `weft help`, and the man page and the Bash completion that it writes.
target_sources(weft_cli PRIVATE completion_table.c help.c man_page.c)

set(page "${PROJECT_BINARY_DIR}/share/man/man1/weft.1")
set(completion "${PROJECT_BINARY_DIR}/share/bash-completion/completions/weft")
add_custom_command(OUTPUT "${page}" "${completion}" DEPENDS weft_cli completion.bash
  COMMAND "${CMAKE_COMMAND}" "-DWEFT=$<TARGET_FILE:weft_cli>" "-DPAGE=${page}" "-DCOMPLETION=${completion}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteForms.cmake"
  COMMENT "Writing the man page and the Bash completion" VERBATIM)
add_custom_target(weft_help_forms ALL DEPENDS "${page}" "${completion}")
install(FILES "${page}" DESTINATION share/man/man1)
install(FILES "${completion}" DESTINATION share/bash-completion/completions)

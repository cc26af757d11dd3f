# Has the program WEFT write the man page PAGE, and the table at the end of the script COMPLETION.
execute_process(COMMAND "${WEFT}" help --man-page OUTPUT_VARIABLE page COMMAND_ERROR_IS_FATAL ANY)
file(WRITE "${PAGE}" "${page}")

execute_process(COMMAND "${WEFT}" help --completion-table OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
file(READ "${CMAKE_CURRENT_LIST_DIR}/completion.bash" functions)
file(WRITE "${COMPLETION}" "${functions}\n${table}")

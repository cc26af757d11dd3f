# The back end, and the parts that it copies into its output.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(weft-compiler PRIVATE ${sources})
target_link_libraries(weft-compiler PRIVATE weft_linker)

set(parts ${WEFT_HLS_SOURCES})
set(stamp "${CMAKE_CURRENT_BINARY_DIR}/parts.stamp")
add_custom_command(OUTPUT "${stamp}" DEPENDS ${parts} weft_protocol_package VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E make_directory "${data}/hls"
                   COMMAND "${CMAKE_COMMAND}" -E copy ${parts} "${data}/hls"
                   COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}")
add_custom_target(weft_hls_parts DEPENDS "${stamp}")
add_dependencies(weft-compiler weft_hls_parts weft_region_kit)
# The compile cache knows a toolchain by the program's date.
set_property(TARGET weft-compiler APPEND PROPERTY LINK_DEPENDS ${parts} "${PROJECT_BINARY_DIR}/lib/weft/region/digest")
install(FILES ${parts} DESTINATION share/weft/hls)

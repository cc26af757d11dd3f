# `weft compile`, `weft hls`, `weft package`, `weft link` and `weft model`.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(weft_cli PRIVATE ${sources})
target_link_libraries(weft_cli PRIVATE weft_cli_support weft_compiler_client weft_linker)
add_dependencies(weft_cli weft_device_kit weft_region_kit)

# The reader of packaging scripts.
find_program(WEFT_TCLSH tclsh REQUIRED)
target_compile_definitions(weft_linker PRIVATE "WEFT_TCLSH=\"${WEFT_TCLSH}\"")
file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/linker/read/tcl/*.tcl")
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME)
  configure_file("${script}" "${PROJECT_BINARY_DIR}/lib/weft/package/${name}" COPYONLY)
endforeach()

# The parts of a core's wrapper, as one file, which each image gets a copy of.
file(GLOB parts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rtl/core/*.sv")
list(PREPEND parts "${PROJECT_SOURCE_DIR}/rtl/common/weft_fifo.sv" "${PROJECT_SOURCE_DIR}/rtl/core/weft_core_pkg.sv")
list(REMOVE_DUPLICATES parts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
execute_process(COMMAND "${CMAKE_COMMAND}" -E cat ${parts} OUTPUT_FILE "${PROJECT_BINARY_DIR}/lib/weft/core_parts.sv"
                COMMAND_ERROR_IS_FATAL ANY)

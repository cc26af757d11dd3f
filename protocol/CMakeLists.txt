add_library(weft_protocol STATIC meaning.c)

add_executable(weft_protocol_generator generate.c)
set_target_properties(weft_protocol_generator PROPERTIES OUTPUT_NAME generate
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(package "${CMAKE_CURRENT_BINARY_DIR}/weft_protocol_pkg.sv")
add_custom_command(OUTPUT "${package}" COMMAND weft_protocol_generator sv > weft_protocol_pkg.sv
                   DEPENDS weft_protocol_generator)
add_custom_target(weft_protocol_package ALL DEPENDS "${package}")
set(WEFT_PROTOCOL_PACKAGE "${package}" PARENT_SCOPE)

weft_add_test(protocol_reference COMMAND sh -c "\"$0\" md | diff \"$1\" -"
              $<TARGET_FILE:weft_protocol_generator> "${PROJECT_SOURCE_DIR}/docs/protocol.md")

# The kit from which `weft model` builds the device in another shape: the sources of the two models above, and files
# with the very options that those are built with.
set(kit "${PROJECT_BINARY_DIR}/lib/weft/device")
set(recipes "${CMAKE_CURRENT_BINARY_DIR}/recipes")
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
file(GLOB contents CONFIGURE_DEPENDS model/*.h model/model.cpp model/model.map)

foreach(model weft_model weft_watch_model)
  get_target_property(options ${model} WEFT_VERILATOR_OPTIONS)
  get_target_property(verilog ${model} WEFT_VERILOG)
  get_target_property(shim ${model} SOURCES)
  list(APPEND contents ${verilog} "${recipes}/${model}.f" "${recipes}/${model}.cpp" "${recipes}/${model}.flags")

  list(REMOVE_ITEM options ${WEFT_BUILT_SHAPE})
  list(TRANSFORM verilog REPLACE ".*/" "device/")
  string(JOIN "\n" text ${options} ${verilog} "")
  file(CONFIGURE OUTPUT "${recipes}/${model}.f" CONTENT "${text}")

  list(FILTER shim EXCLUDE REGEX "\\.verilated/")
  list(TRANSFORM shim REPLACE ".*/([^/]+)$" "#include \"\\1\"")
  string(JOIN "\n" text "#define WEFT_LOADED 1" ${shim} "")
  file(CONFIGURE OUTPUT "${recipes}/${model}.cpp" CONTENT "${text}")

  set(definitions "$<TARGET_PROPERTY:${model},COMPILE_DEFINITIONS>")
  string(JOIN " " text "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions}, -D>>" "${CMAKE_CXX_FLAGS}"
         "${CMAKE_CXX_FLAGS_${type}}" "$<JOIN:$<TARGET_PROPERTY:${model},COMPILE_OPTIONS>, >\n")
  file(GENERATE OUTPUT "${recipes}/${model}.flags" CONTENT "${text}" CONDITION "$<COMPILE_LANGUAGE:CXX>")
endforeach()
list(REMOVE_DUPLICATES contents)

add_custom_command(OUTPUT "${kit}/digest"
  COMMAND "${CMAKE_COMMAND}" "-DKIT=${kit}" "-DCONTENTS=${contents};$<TARGET_FILE:weft_verilated_guest>"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/MakeKit.cmake"
  DEPENDS MakeKit.cmake ${contents} weft_verilated_guest weft_protocol_package
  COMMENT "Gathering the kit for other shapes" VERBATIM)
add_custom_target(weft_device_kit DEPENDS "${kit}/digest")

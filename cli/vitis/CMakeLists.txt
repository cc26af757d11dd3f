# `weft vitis`, and the folder that it gives as XILINX_VITIS. That holds the stand-ins, which are links to one program.
target_sources(weft_cli PRIVATE vitis.c)

add_executable(weft-stand-in main.c platform_tools.c stand_in.c vivado.c vpp.c vpp_options.c vpp_scripts.c)
target_link_libraries(weft-stand-in PRIVATE weft_cli_support weft_formats weft_text)
target_compile_definitions(weft-stand-in PRIVATE "WEFT_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(weft-stand-in PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
add_dependencies(weft_cli weft-stand-in)
install(TARGETS weft-stand-in DESTINATION libexec)

set(folder "${PROJECT_BINARY_DIR}/lib/weft/vitis")
file(MAKE_DIRECTORY "${folder}/bin")
foreach(tool v++ vivado emconfigutil platforminfo)
  file(CREATE_LINK ../../../../libexec/weft-stand-in "${folder}/bin/${tool}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../hls/include "${folder}/include" SYMBOLIC)
# Projects source the one, and look for the other, before they build.
file(CONFIGURE OUTPUT "${folder}/settings64.sh" CONTENT "# `weft vitis` has set all that a project needs.\n")
file(CONFIGURE OUTPUT "${folder}/platforms/weft/weft.xpfm" CONTENT "<platform vendor=\"Weft\" name=\"weft\"/>\n")

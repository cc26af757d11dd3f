# The linker, and the kit that it builds regions from.
find_package(LibXml2 REQUIRED)
find_library(WEFT_ZIP_LIBRARY zip REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/netlist_[a-z]*\\.c$")
add_library(weft_linker STATIC)
target_link_libraries(weft_linker PUBLIC weft_formats PRIVATE weft_text LibXml2::LibXml2 jansson "${WEFT_ZIP_LIBRARY}")
if(WEFT_VERILATOR_WRITES_XML)
  list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/tools/netlist_xml.c")
else()
  list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/tools/netlist_json.c")
endif()
target_sources(weft_linker PRIVATE ${sources})
target_compile_definitions(weft_linker PRIVATE "WEFT_VERILATOR=\"${VERILATOR}\""
                           "WEFT_VERILATOR_ROOT=\"${verilator_root}\"" "WEFT_CXX=\"${CMAKE_CXX_COMPILER}\""
                           "WEFT_VERILATOR_SPEED_OPTIONS=\"${WEFT_VERILATOR_SPEED_OPTIONS}\"")

# Verilator's library and most of the shim, compiled once for all images.
set(sim "${PROJECT_SOURCE_DIR}/sim")
add_library(weft_region_runtime STATIC "${verilator_root}/include/verilated.cpp"
            "${verilator_root}/include/verilated_threads.cpp" "${verilator_root}/include/verilated_vcd_c.cpp"
            "${verilator_root}/include/verilated_cov.cpp" "${verilator_root}/include/verilated_dpi.cpp"
            "${sim}/model/region_support.cpp")
target_include_directories(weft_region_runtime SYSTEM PRIVATE "${verilator_root}/include"
                           "${verilator_root}/include/vltstd")
target_compile_definitions(weft_region_runtime PRIVATE VL_USER_FINISH VL_USER_STOP VL_USER_FATAL
                           VL_PRINTF=weft_region_print)
target_compile_options(weft_region_runtime PRIVATE -include "${sim}/model/region_print.h" -ffunction-sections
                       "-fmacro-prefix-map=${verilator_root}=verilator")

set(rtl "${PROJECT_SOURCE_DIR}/rtl")
set(base ${WEFT_REGION_BASE_SOURCES})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${rtl}/slot/sources.txt")
file(STRINGS "${rtl}/slot/sources.txt" parts)
list(TRANSFORM parts PREPEND "${rtl}/slot/")
file(GLOB_RECURSE models CONFIGURE_DEPENDS vendor/models/*.sv vendor/models/*.v)
file(GLOB glue CONFIGURE_DEPENDS "${sim}/model/region_*" "${sim}/model/checked_strdup.h" "${sim}/model/tap.h")
list(FILTER glue EXCLUDE REGEX "/region_(support\\.cpp|print\\.h)$")

set(kit "${PROJECT_BINARY_DIR}/lib/weft/region")
add_custom_command(OUTPUT "${kit}/digest"
  COMMAND "${CMAKE_COMMAND}" "-DKIT=${kit}" "-DBASE=${base}" "-DPARTS=${parts}" "-DMODELS=${models}"
          "-DGLUE=${glue};$<TARGET_FILE:weft_region_runtime>" "-DLINKER=${sources}"
          "-DTOOLS=${CMAKE_CXX_COMPILER_VERSION} ${WEFT_VERILATOR_VERSION}" -P "${CMAKE_CURRENT_SOURCE_DIR}/MakeKit.cmake"
  DEPENDS MakeKit.cmake ${base} ${parts} ${models} ${glue} ${sources} weft_region_runtime weft_protocol_package
  COMMENT "Gathering the kit for slot regions" VERBATIM)
add_custom_target(weft_region_kit DEPENDS "${kit}/digest")

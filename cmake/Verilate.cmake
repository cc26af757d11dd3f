# Turns SystemVerilog into a static library of C++.
include("${CMAKE_CURRENT_LIST_DIR}/Verilator.cmake")

# The VL_USER_* macros let sim/ turn $finish, $stop and $fatal into a report instead of an exit.
foreach(library weft_verilated weft_verilated_guest)
  add_library(${library} STATIC EXCLUDE_FROM_ALL "${verilator_root}/include/verilated.cpp"
                                                 "${verilator_root}/include/verilated_threads.cpp")
  target_include_directories(${library} SYSTEM PUBLIC "${verilator_root}/include" "${verilator_root}/include/vltstd")
  target_link_libraries(${library} PUBLIC Threads::Threads)
endforeach()
target_compile_definitions(weft_verilated_guest PRIVATE VL_USER_FINISH VL_USER_STOP VL_USER_FATAL)

# weft_verilate(TARGET TOP module SOURCES file... [OPTIONS verilator-option...] [PREFIX class] [RUNTIME library])
# The model's class and header are named V<module> unless PREFIX says otherwise.
function(weft_verilate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP;PREFIX;RUNTIME" "SOURCES;OPTIONS")
  if(NOT arg_PREFIX)
    set(arg_PREFIX V${arg_TOP})
  endif()
  if(NOT arg_RUNTIME)
    set(arg_RUNTIME weft_verilated)
  endif()
  # Each release of Verilator finds more to warn of, which should stop only a build that asks for lint.
  if(NOT "-Wall" IN_LIST arg_OPTIONS)
    list(APPEND arg_OPTIONS -Wno-fatal)
  endif()
  # Relative names keep the checkout's path out of the model.
  file(REAL_PATH "${PROJECT_SOURCE_DIR}" checkout)
  set(names "")
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    file(RELATIVE_PATH name "${checkout}" "${source}")
    list(APPEND names "${name}")
  endforeach()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.verilated")
  set(options --cc -O3 --x-assign fast --x-initial fast --no-timing --no-assert ${WEFT_VERILATOR_SPEED_OPTIONS}
              --top-module ${arg_TOP} --prefix ${arg_PREFIX} ${arg_OPTIONS})
  add_custom_command(
    OUTPUT "${folder}/fast.cpp" "${folder}/slow.cpp" "${folder}/${arg_PREFIX}.h"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}"
    COMMAND "${VERILATOR}" --Mdir "${folder}" ${options} ${names}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" -P "${PROJECT_SOURCE_DIR}/cmake/JoinVerilated.cmake"
    DEPENDS ${arg_SOURCES} weft_protocol_package
    WORKING_DIRECTORY "${checkout}"
    COMMENT "Verilating ${target}" VERBATIM)
  add_library(${target} STATIC EXCLUDE_FROM_ALL "${folder}/fast.cpp" "${folder}/slow.cpp")
  set_target_properties(${target} PROPERTIES WEFT_VERILATOR_OPTIONS "${options}" WEFT_VERILOG "${arg_SOURCES}")
  set_source_files_properties("${folder}/slow.cpp" PROPERTIES COMPILE_OPTIONS
                              "-O0;-include;${PROJECT_SOURCE_DIR}/sim/model/checked_strdup.h")
  target_include_directories(${target} SYSTEM PUBLIC "${folder}")
  target_link_libraries(${target} PUBLIC ${arg_RUNTIME})
endfunction()

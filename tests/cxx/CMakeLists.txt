set(archives)
foreach(kernel language network tasks faulty send stamp receive)
  set(archive "${CMAKE_CURRENT_BINARY_DIR}/${kernel}.xo")
  add_custom_command(OUTPUT "${archive}" DEPENDS kernels.cpp kernels.h weft_cli weft-compiler VERBATIM
                     COMMAND weft_cli hls --kernel ${kernel} "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cpp" -o "${archive}"
                             > ${kernel}.txt)
  list(APPEND archives "${archive}")
endforeach()
set(image "${CMAKE_CURRENT_BINARY_DIR}/kernels.image")
add_custom_command(OUTPUT "${image}" DEPENDS ${archives} VERBATIM
                   COMMAND weft_cli link --quick -o "${image}" ${archives}
                           --connect send.to:stamp.input --connect stamp.output:receive.from)

set(environment "WEFT_DEVICES=sim:${image}" WEFT_MAX_CYCLES=1000000)
weft_add_cmocka_test(cxx_circuits SOURCES test_circuits.c kernels.cpp "${image}" LIBRARIES weft_test_support
                     ENVIRONMENT ${environment})
target_include_directories(test_cxx_circuits SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/compiler/cxx/include")
set_source_files_properties(kernels.cpp PROPERTIES COMPILE_OPTIONS -Wno-unknown-pragmas)

weft_add_cmocka_test(cxx_command SOURCES test_command.c LIBRARIES weft_test_support
                     ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:$ENV{PATH}" "VERILATOR=${VERILATOR}")

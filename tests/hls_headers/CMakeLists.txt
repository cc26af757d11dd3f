set(headers "${PROJECT_SOURCE_DIR}/compiler/cxx/include")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/operations.cpp")
set(flags -O0 -Wall -Wextra -Wno-psabi ${WEFT_WERROR_FLAG})

weft_add_cmocka_test(hls_headers_idioms SOURCES test_idioms.cpp)
set_target_properties(test_hls_headers_idioms PROPERTIES CXX_STANDARD 11)
target_include_directories(test_hls_headers_idioms PRIVATE "${headers}")
target_compile_options(test_hls_headers_idioms PRIVATE ${flags})

add_executable(hls_operations_host "${source}")
target_include_directories(hls_operations_host PRIVATE "${headers}")
target_compile_options(hls_operations_host PRIVATE ${flags})

# The code that becomes circuits, for the processor.
add_custom_command(OUTPUT circuit.o DEPENDS "${source}" DEPFILE circuit.d VERBATIM
                   COMMAND "${WEFT_CLANG}" -c -std=gnu++14 -fPIE ${flags} -D__SYNTHESIS__
                           -Xclang -fexperimental-max-bitint-width=65536 -I "${headers}" -I "${PROJECT_SOURCE_DIR}"
                           -MD -MF circuit.d -o circuit.o "${source}")
add_executable(hls_operations_circuit circuit.o)

foreach(form host circuit)
  set_target_properties(hls_operations_${form} PROPERTIES LINKER_LANGUAGE CXX
                                                          RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  weft_add_test(hls_headers_${form} COMMAND /usr/bin/python3 "${CMAKE_CURRENT_SOURCE_DIR}/check.py"
                                            "$<TARGET_FILE:hls_operations_${form}>")
endforeach()

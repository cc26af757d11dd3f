# One image holds the kernels of all these tests, as each link takes seconds.
set(image "${CMAKE_CURRENT_BINARY_DIR}/subjects.img")
set(sources subject.sv waits.sv start.sv)
add_custom_command(OUTPUT "${image}"
  COMMAND "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>
          link --quick -o "${image}" ${sources} --kernel subject --arg data:buffer --arg mode:uint --arg count:uint
          --kernel sink --connect subject.out:sink.in --kernel starter
  DEPENDS weft_cli "${PROJECT_BINARY_DIR}/lib/weft/region/digest" ${sources}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Linking the kernels that stall" VERBATIM)

add_executable(stalls_host host.c "${image}")
set_target_properties(stalls_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stalls_host PRIVATE weft_test_support weft_headers)
target_compile_definitions(stalls_host PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)

foreach(topic hangs start traffic)
  weft_add_cmocka_test(stalls_${topic} SOURCES test_${topic}.c LIBRARIES weft_test_support jansson
    ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:${CMAKE_CURRENT_BINARY_DIR}:$ENV{PATH}"
                "WEFT_DEVICES=sim:${image}" WEFT_MAX_CYCLES=1000000)
  add_dependencies(test_stalls_${topic} stalls_host weft weft_cli weft_watch)
endforeach()

# One image holds all the cores, as each link takes seconds. What the link printed is tested too.
set(image "${CMAKE_CURRENT_BINARY_DIR}/cores.img")
add_custom_command(OUTPUT "${image}"
  COMMAND "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>
          link --quick -o "${image}" cores.sv --core scale --core pairs --core cut -Gcut.whole_Bytes=4 -Gcut.part_Bytes=4
          --core copier --core lookup --map "avm=2 buffers" --core odd --map odd.map --map step=argument
          2> "${image}.log" || (cat "${image}.log" && false)
  DEPENDS weft_cli "${PROJECT_BINARY_DIR}/lib/weft/region/digest" "${PROJECT_BINARY_DIR}/lib/weft/core_parts.sv"
          cores.sv odd.map
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Linking the plain cores")
set(environment "WEFT=$<TARGET_FILE:weft_cli>" "WEFT_DEVICES=sim:${image}" "IMAGE=${image}"
                "SOURCES=${CMAKE_CURRENT_SOURCE_DIR}")
weft_add_cmocka_test(cores SOURCES test_cores.c "${image}" LIBRARIES weft_test_support weft_headers
                     ENVIRONMENT ${environment})
target_compile_definitions(test_cores PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_dependencies(test_cores weft)
weft_add_test(cores_under_stalls COMMAND test_cores ENVIRONMENT ${environment} WEFT_SIM_STALL_SEED=3)

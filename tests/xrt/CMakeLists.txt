# These are hosts of the slots' test kernels, built against the folder that users get.
set(xrt "${PROJECT_BINARY_DIR}/lib/weft/xrt")
set(image "${PROJECT_BINARY_DIR}/tests/slots/kernels.img")
set(tally "${CMAKE_CURRENT_BINARY_DIR}/tally.xclbin")
set(weft_cached "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>)
add_custom_command(OUTPUT "${tally}"
  COMMAND ${weft_cached} hls --kernel tally -weft-mailbox=both -weft-restart-counter -o tally.xo
          "${CMAKE_CURRENT_SOURCE_DIR}/tally.cpp" > tally.log
  COMMAND ${weft_cached} link --quick -o "${tally}" tally.xo
  DEPENDS weft_cli weft-compiler "${PROJECT_BINARY_DIR}/lib/weft/region/digest" tally.cpp
  COMMENT "Linking the kernel with a mailbox" VERBATIM)

set(environment "WEFT=$<TARGET_FILE:weft_cli>" "XRT=${xrt}" "IMAGE=${image}" "HOSTS=${CMAKE_CURRENT_SOURCE_DIR}/hosts"
                "CONTRACT=${PROJECT_BINARY_DIR}/tests/slots/contract.img" "TALLY=${tally}"
                WEFT_DEVICES=sim,sim)

foreach(source test_classes.cpp test_c_api.c test_opencl.c test_folder.c)
  string(REGEX REPLACE "test_(.*)\\..*" "xrt_\\1" name ${source})
  weft_add_cmocka_test(${name} SOURCES ${source} LIBRARIES weft_test_support weft_base weft
                       ENVIRONMENT ${environment})
  target_include_directories(test_${name} SYSTEM BEFORE PRIVATE "${xrt}/include")
  add_dependencies(test_${name} weft_test_image)
endforeach()
target_sources(test_xrt_classes PRIVATE "${tally}")
add_dependencies(test_xrt_classes test_slots_contract)
target_compile_options(test_xrt_classes PRIVATE -O0)

weft_add_test(xrt_python COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_pyxrt.py"
              ENVIRONMENT ${environment} "PYTHONPATH=${xrt}/python")

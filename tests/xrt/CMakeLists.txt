# These are hosts of the slots' test kernels, built against the folder that users get.
set(xrt "${PROJECT_BINARY_DIR}/lib/weft/xrt")
set(image "${PROJECT_BINARY_DIR}/tests/slots/kernels.img")
set(environment "WEFT=$<TARGET_FILE:weft_cli>" "XRT=${xrt}" "IMAGE=${image}" "HOSTS=${CMAKE_CURRENT_SOURCE_DIR}/hosts"
                WEFT_DEVICES=sim,sim WEFT_SLOT_IDLE_CYCLES=20000)

foreach(source test_classes.cpp test_c_api.c test_opencl.c test_folder.c)
  string(REGEX REPLACE "test_(.*)\\..*" "xrt_\\1" name ${source})
  weft_add_cmocka_test(${name} SOURCES ${source} LIBRARIES weft_test_support weft_base weft
                       ENVIRONMENT ${environment})
  target_include_directories(test_${name} SYSTEM BEFORE PRIVATE "${xrt}/include")
  add_dependencies(test_${name} weft_test_image)
endforeach()
target_compile_options(test_xrt_classes PRIVATE -O0)

weft_add_test(xrt_python COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_pyxrt.py"
              ENVIRONMENT ${environment} "PYTHONPATH=${xrt}/python")

# The RTL's blocks against references written in C, through the driver alone, with the RTL's assertions on.
weft_add_model(weft_checked_model ${WEFT_RTL_PARAMETERS} -GRegion=2 --assert)
target_compile_options(weft_checked_model PRIVATE -O1)

add_library(weft_rtl_bench STATIC assembler.c bench.c rig.c)
target_link_libraries(weft_rtl_bench PUBLIC weft_driver_core weft_checked_model)

foreach(name bar commands dma driver faults flow integer memory timing)
  weft_add_cmocka_test(rtl_${name} SOURCES test_${name}.c LIBRARIES weft_rtl_bench LABELS rtl)
endforeach()

# The slots' test kernels give it something to call.
weft_add_cmocka_test(rtl_noise SOURCES test_noise.c good_packets.c stream.c LIBRARIES weft_rtl_bench LABELS rtl)
target_compile_definitions(test_rtl_noise PRIVATE "IMAGE=\"${PROJECT_BINARY_DIR}/tests/slots/kernels.img\"")
add_dependencies(test_rtl_noise weft_test_image)

add_library(weft_test_support STATIC check.c messages.c opencl.c shell.c)
target_link_libraries(weft_test_support PUBLIC weft_headers OpenCL::OpenCL cmocka PRIVATE weft_base)

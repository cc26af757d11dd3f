# The rest of this folder needs a build of its own, and so is a stage of CI: see from-clone.
weft_add_cmocka_test(install_layout SOURCES test_layout.c LIBRARIES weft_test_support
                     ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}" "SOURCE=${PROJECT_SOURCE_DIR}" WEFT_DEVICES=sim)

# use-installation compiles this one as a user would; here it meets the warnings and the linter.
add_library(every_platform OBJECT every_platform.c)
target_link_libraries(every_platform PRIVATE OpenCL::OpenCL)

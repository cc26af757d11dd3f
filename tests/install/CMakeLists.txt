# The rest of this folder needs a build of its own, and so is a stage of CI: see from-clone.
weft_add_cmocka_test(install_layout SOURCES test_layout.c LIBRARIES weft_test_support
                     ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}" "SOURCE=${PROJECT_SOURCE_DIR}" WEFT_DEVICES=sim)

weft_add_cmocka_test(install_hosts SOURCES test_hosts.c LIBRARIES weft_test_support
                     ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}" "SOURCE=${PROJECT_SOURCE_DIR}")
add_dependencies(test_install_hosts weft weft_cli weft_watch weft_test_image)

weft_add_cmocka_test(install_packages SOURCES test_packages.c LIBRARIES weft_test_support
                     ENVIRONMENT "SOURCE=${PROJECT_SOURCE_DIR}")

# The tests compile this one as a user would; here it meets the warnings and the linter.
add_library(every_platform OBJECT every_platform.c)
target_link_libraries(every_platform PRIVATE OpenCL::OpenCL)

add_library(weft_test_support STATIC check.c messages.c opencl.c shell.c)
target_link_libraries(weft_test_support PUBLIC weft_headers OpenCL::OpenCL cmocka PRIVATE weft_base)

# Every cmocka test links this.
add_library(weft_test_skips STATIC skips.c)
target_compile_definitions(weft_test_skips PRIVATE SKIPPED_STATUS=${WEFT_SKIPPED_STATUS})
target_link_libraries(weft_test_skips PRIVATE cmocka)
target_link_options(weft_test_skips INTERFACE LINKER:--wrap=main,--wrap=_skip,--wrap=cmocka_set_skip_filter)

weft_add_cmocka_test(support_skips SOURCES test_skips.c LIBRARIES weft_test_support)

# Only WEFT_COVERAGE links this. Here it meets the warnings and the linter.
add_library(weft_coverage_checked OBJECT coverage.c)
target_compile_definitions(weft_coverage_checked PRIVATE "WEFT_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")

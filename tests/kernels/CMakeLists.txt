add_library(weft_kernel_generator STATIC generator/compare.c generator/generator.c generator/templates.c)
target_compile_definitions(weft_kernel_generator PRIVATE "WEFT_ROOT=\"${PROJECT_SOURCE_DIR}\""
                           "WEFT_HOST_COMPILER=\"${CMAKE_C_COMPILER}\"")
target_link_libraries(weft_kernel_generator PUBLIC weft_test_support)
# The tests compile this with each program. Here it meets the warnings and the linter.
add_library(weft_generator_host OBJECT generator/host.c)

# A kernel that never ends should fail its test at once, not at the test's timeout.
set(cycle_limit WEFT_MAX_CYCLES=50000000)

foreach(name algorithms atomics control doubles memory)
  weft_add_cmocka_test(kernels_${name} SOURCES test_${name}.c LIBRARIES weft_test_support LABELS scale
                       ENVIRONMENT ${cycle_limit})
endforeach()
foreach(name builtins conversions limits maths printf vectors)
  weft_add_cmocka_test(kernels_${name} SOURCES test_${name}.c LIBRARIES weft_test_support
                       ENVIRONMENT ${cycle_limit})
endforeach()

weft_add_cmocka_test(kernels_generated SOURCES test_generated.c LIBRARIES weft_kernel_generator ENVIRONMENT ${cycle_limit})

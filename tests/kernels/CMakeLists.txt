add_library(weft_kernel_generator STATIC generator/generator.c)

# A kernel that never ends should fail its test at once, not at the test's timeout.
set(cycle_limit WEFT_MAX_CYCLES=50000000)

foreach(name algorithms atomics control memory)
  weft_add_cmocka_test(kernels_${name} SOURCES test_${name}.c LIBRARIES weft_test_support LABELS scale
                       ENVIRONMENT ${cycle_limit})
endforeach()
foreach(name conversions limits maths printf)
  weft_add_cmocka_test(kernels_${name} SOURCES test_${name}.c LIBRARIES weft_test_support
                       ENVIRONMENT ${cycle_limit})
endforeach()

set(vendors "${CMAKE_CURRENT_BINARY_DIR}/weft-and-pocl")
# The reference is the system's PoCL. That of conda-forge, 7.1, gets some of these kernels wrong in every mode.
find_library(WEFT_REFERENCE_POCL libpocl.so.2 NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_SYSTEM_ENVIRONMENT_PATH
             PATHS "${WEFT_POCL_LIBRARY}/.." REQUIRED)
file(WRITE "${vendors}/pocl.icd" "${WEFT_REFERENCE_POCL}\n")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/icd/weft.icd" "${vendors}/weft.icd" SYMBOLIC)
weft_add_cmocka_test(kernels_generated SOURCES test_generated.c LIBRARIES weft_kernel_generator weft_test_support
                     ENVIRONMENT ${cycle_limit} "OCL_ICD_VENDORS=${vendors}"
                                 "POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache")

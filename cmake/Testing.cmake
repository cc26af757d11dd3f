# Declares tests. Each runs with the build tree's ICD as its only platform, and a compile cache of the tree's own.
enable_testing()

# The packages that the tests are compiled against, each with one of its headers.
set(packages libcmocka-dev libclblast-dev opencl-clhpp-headers)
set(headers cmocka.h clblast_c.h CL/opencl.hpp)
set(missing "")
foreach(package header IN ZIP_LISTS packages headers)
  find_path(WEFT_HEADERS_OF_${package} ${header})
  mark_as_advanced(WEFT_HEADERS_OF_${package})
  if(NOT WEFT_HEADERS_OF_${package})
    string(APPEND missing " ${package}")
  endif()
endforeach()
string(COMPARE EQUAL "${missing}" "" has_test_packages)
option(WEFT_TESTS "Build the tests. Default: if their packages are installed" ${has_test_packages})
if(missing AND WEFT_TESTS)
  message(FATAL_ERROR "WEFT_TESTS is on, but the tests need these packages:${missing}. Run scripts/test, which "
                      "installs them, or configure with -DWEFT_TESTS=OFF.")
elseif(missing)
  message(STATUS "Leaving out the tests, which need:${missing}. scripts/test installs them, and builds the tests.")
endif()

# A test that ends with this status had no failure, but did not run whole. CTest lists it as skipped.
set(WEFT_SKIPPED_STATUS 77)

# weft_add_test(NAME COMMAND word... [LABELS label...] [TIMEOUT seconds] [ENVIRONMENT name=value...])
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS;TIMEOUT;ENVIRONMENT")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 600)
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set(environment "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/icd/weft.icd"
                  "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${arg_TIMEOUT} LABELS "${arg_LABELS}"
                                          ENVIRONMENT "${environment}" SKIP_RETURN_CODE ${WEFT_SKIPPED_STATUS})
endfunction()

# weft_skip_test(NAME REASON) stands in for a test that cannot run in this build.
function(weft_skip_test name reason)
  weft_add_test(${name} COMMAND sh -c "echo \"Skipped $0: $1\" && exit $2" ${name} "${reason}" ${WEFT_SKIPPED_STATUS})
endfunction()

# weft_add_cmocka_test(NAME SOURCES file... [LIBRARIES target...] [further arguments of weft_add_test])
# builds the program test_NAME.
function(weft_add_cmocka_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS;TIMEOUT;ENVIRONMENT")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} weft_test_skips cmocka m)
  weft_add_test(${name} COMMAND test_${name} LABELS ${arg_LABELS} TIMEOUT ${arg_TIMEOUT}
                ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()

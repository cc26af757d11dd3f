weft_add_cmocka_test(clients_clinfo SOURCES test_clinfo.c LIBRARIES weft_test_support)
weft_add_cmocka_test(clients_clblast SOURCES test_clblast.c LIBRARIES weft_test_support clblast)
weft_add_cmocka_test(clients_bindings SOURCES test_bindings.cpp LIBRARIES OpenCL::OpenCL Threads::Threads)
target_compile_options(test_clients_bindings PRIVATE -O0)

# Debian's PyOpenCL is installed for Debian's Python, which may not be the first on the PATH.
weft_add_test(clients_pyopencl COMMAND /usr/bin/python3 "${CMAKE_CURRENT_SOURCE_DIR}/test_pyopencl.py"
              ENVIRONMENT PYOPENCL_NO_CACHE=1 "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

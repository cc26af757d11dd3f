# A project of its own: copy this folder, and point CMAKE_PREFIX_PATH at an installed Weft.
cmake_minimum_required(VERSION 3.20)
project(Crc LANGUAGES C)
find_package(Weft 0.1 REQUIRED)
enable_testing()

add_executable(host host.c)
target_link_libraries(host PRIVATE Weft::OpenCL)

set(core --core crc32 crc32.sv --lint)
weft_add_cosim_test(long_frame COMMAND host 100000 RTL ${core} COVERAGE)
weft_add_cosim_test(short_frames COMMAND host 1 2 31 32 33 RTL ${core} COVERAGE STALL_SEEDS 1 2)
weft_add_coverage_test(coverage FLOOR 100)

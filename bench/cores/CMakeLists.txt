# Two plain cores, each in an image of its own. Only `scripts/bench cores` builds them.
find_package(ZLIB REQUIRED)
add_executable(cores_linked EXCLUDE_FROM_ALL linked.c)
target_link_libraries(cores_linked PRIVATE weft_headers weft_workloads ZLIB::ZLIB)
set_target_properties(cores_linked PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

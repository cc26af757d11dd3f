# What keeps a kernel to its own arguments, and one context's data from another.
add_library(weft_isolation_rig STATIC rig.c)
target_link_libraries(weft_isolation_rig PUBLIC weft_test_support)

weft_add_cmocka_test(isolation_bounds SOURCES test_bounds.c LIBRARIES weft_isolation_rig LABELS scale)
weft_add_test(isolation_bounds_of_pipelines COMMAND test_isolation_bounds ENVIRONMENT WEFT_HLS=1)
foreach(name addresses leftovers)
  weft_add_cmocka_test(isolation_${name} SOURCES test_${name}.c LIBRARIES weft_isolation_rig LABELS scale
                       ENVIRONMENT WEFT_MAX_CYCLES=5000000)
endforeach()
weft_add_cmocka_test(isolation_windows LIBRARIES weft_base
                     SOURCES test_windows.c ../../runtime/core/memory/extents.c ../../runtime/core/memory/windows.c
                             ../../runtime/driver/job.c)

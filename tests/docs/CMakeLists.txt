# The manual itself is followed in a clone of its own, by tests/install/from-clone.
weft_add_cmocka_test(docs_run_page SOURCES test_run_page.c LIBRARIES weft_test_support
                     ENVIRONMENT "PATH=${CMAKE_CURRENT_SOURCE_DIR}:/usr/bin:/bin")

weft_add_test(layers_linter COMMAND /usr/bin/python3 "${CMAKE_CURRENT_SOURCE_DIR}/test_linter.py"
              ENVIRONMENT "CC=${CMAKE_C_COMPILER}")

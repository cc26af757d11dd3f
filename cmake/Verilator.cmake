# Finds Verilator, and learns what its version offers.
find_program(VERILATOR verilator REQUIRED)
execute_process(COMMAND "${VERILATOR}" --getenv VERILATOR_ROOT OUTPUT_VARIABLE verilator_root
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${VERILATOR}" --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9]+\\.[0-9]+" WEFT_VERILATOR_VERSION "${banner}")
message(STATUS "Verilator ${WEFT_VERILATOR_VERSION}: ${VERILATOR}")

if(WEFT_VERILATOR_VERSION VERSION_LESS 5.006)
  message(FATAL_ERROR "Weft needs Verilator 5.006 or later, but ${VERILATOR} is ${WEFT_VERILATOR_VERSION}. "
                      "Install a newer one, and set VERILATOR to it.")
elseif(NOT WEFT_VERILATOR_VERSION MATCHES "^5\\.(006|020|032|052)$")
  message(WARNING "Weft has run with Verilator 5.006, 5.020, 5.032 and 5.052, not ${WEFT_VERILATOR_VERSION}. "
                  "Run the tests before you rely on this build.")
endif()

# The simulator knows better than Verilator when an input has changed.
if(WEFT_VERILATOR_VERSION VERSION_GREATER_EQUAL 5.052)
  set(WEFT_VERILATOR_SPEED_OPTIONS -fno-ico-change-detect)
endif()

# Options are read in order, so one that is unknown fails before --version ends the run.
execute_process(COMMAND "${VERILATOR}" -Wno-fatal --xml-only --version RESULT_VARIABLE refusal OUTPUT_QUIET ERROR_QUIET)
string(COMPARE EQUAL "${refusal}" 0 WEFT_VERILATOR_WRITES_XML)
